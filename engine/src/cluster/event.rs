use std::rc::Rc;

use super::{
    Cluster, Counts, Failure, FleetEvent, GangWait, JobKey, LiveClaim, LiveNode, LivePod,
    LivePodClass, LiveRevision, LiveWorkload, Load, NodeId, NodeStage, PodClass, PodFacts, PodId,
    PodOnNode, QueuedJob, Revision, RevisionId, Status, WorkloadId,
};
use crate::model::{Budget, Namespaced, Node, ReferencedObjects, Workload};

/// An id one past the end of its table adds a row.
#[derive(Clone, Debug)]
pub enum Event {
    Clock(i64),
    NodeSet(NodeId, Rc<Node>),
    NodeDeleted(NodeId),
    NodeDown(NodeId, bool),
    Fleet(Box<FleetEvent>),
    PodClassAdded(Rc<PodClass>),
    PodCreated(Rc<PodFacts>, Status),
    PodChanged(PodId, Status),
    /// Sets or clears a waiting pod's nominated node.
    Nominated(PodId, Option<NodeId>),
    Preempted(PodId),
    WorkloadSet(WorkloadId, Rc<Workload>),
    /// In thousandths of a pod.
    LoadSet(WorkloadId, i64),
    PastDeadline(WorkloadId, bool),
    WorkloadFailed(WorkloadId, Option<Box<Failure>>),
    /// `None` ends the wait.
    GangWaits(Box<(Namespaced, Option<GangWait>)>),
    RevisionAdded(Rc<Revision>, u32),
    RevisionResized(RevisionId, u32),
    /// Makes it the workload's current one, under this number.
    RolledTo(RevisionId, u32),
    /// It is past `revisionHistoryLimit`.
    RevisionPruned(RevisionId),
    /// `None` takes it out of its queue.
    QueuedJobSet(Box<(JobKey, Option<Rc<QueuedJob>>)>),
    BudgetSet(Rc<Budget>),
    ReferencedObjectsSet(Rc<ReferencedObjects>),
    /// `None` deletes it.
    ClaimSet(Box<(Namespaced, Option<LiveClaim>)>),
}

/// What an event means to those who keep counts of the cluster.
#[derive(Clone, Copy, Debug)]
pub enum ClusterChange {
    /// The sign is 1 for a pod that came and -1 for one that went.
    Pod(PodOnNode, i32),
    /// Its taints, its cordon or its room.
    Node(NodeId),
    /// It holds room for another pod, or for one that has changed.
    Nominee(NodeId),
    /// A node came, went or was relabelled, or the objects around pods changed.
    Topology,
    Claim,
}

impl ClusterChange {
    /// The one node that it is about.
    pub fn node(&self) -> Option<NodeId> {
        match self {
            Self::Pod(presence, _) => Some(presence.node),
            Self::Node(node) | Self::Nominee(node) => Some(*node),
            Self::Topology | Self::Claim => None,
        }
    }

    pub fn is_of_claim(&self) -> bool {
        matches!(self, Self::Claim)
    }
}

impl Cluster {
    pub fn apply(&mut self, event: &Event, notify: &mut impl FnMut(ClusterChange)) {
        match event {
            Event::Clock(now) => self.now = *now,
            Event::NodeSet(id, node) => notify(self.set_node(*id, node.clone())),
            Event::NodeDeleted(id) => {
                self.nodes[*id].exists = false;
                self.node_order.retain(|listed| listed != id);
                self.fleet.arriving.remove(id);
                notify(ClusterChange::Topology);
            }
            Event::NodeDown(id, down) => self.nodes[*id].down = *down,
            Event::Fleet(event) => self.change_fleet(event).into_iter().for_each(notify),
            Event::PodClassAdded(class) => {
                let covering =
                    self.budgets.iter().filter(|own| own.covers(&class.namespace, &class.labels));
                self.classes.push(LivePodClass {
                    budgets: covering.cloned().collect(),
                    class: class.clone(),
                    members: Default::default(),
                    counts: Counts::default(),
                });
            }
            Event::PodCreated(facts, status) => self.create_pod(facts.clone(), *status, notify),
            Event::PodChanged(id, status) => self.change_pod(*id, *status, notify),
            Event::Nominated(pod, node) => self.nominate(*pod, *node, notify),
            Event::Preempted(pod) => drop(self.nominations.victims.insert(*pod)),
            Event::WorkloadSet(id, spec) if *id == self.workloads.next_id() => {
                let (revisions, pods, counts) = Default::default();
                self.workloads.push(LiveWorkload {
                    spec: spec.clone(),
                    revisions,
                    current: None,
                    pods,
                    long_gone: 0,
                    counts,
                    past_deadline: false,
                    failure: None,
                    load: None,
                });
            }
            Event::WorkloadSet(id, spec) => self.workloads[*id].spec = spec.clone(),
            Event::LoadSet(id, millis) => {
                self.workloads[*id].load = Some(crate::model::Quantity::from_millis(*millis))
            }
            Event::PastDeadline(id, past) => self.workloads[*id].past_deadline = *past,
            Event::WorkloadFailed(id, failure) => {
                self.workloads[*id].failure = failure.as_deref().cloned()
            }
            Event::GangWaits(set) => match &set.1 {
                Some(wait) => drop(self.gang_waits.insert(set.0.clone(), wait.clone())),
                None => drop(self.gang_waits.remove(&set.0)),
            },
            Event::RevisionAdded(revision, number) => {
                let live = LiveRevision {
                    revision: revision.clone(),
                    number: *number,
                    size: 0,
                    is_pruned: false,
                    pods: Vec::new(),
                    counts: Counts::default(),
                };
                self.workloads[revision.workload].revisions.push(self.revisions.push(live));
            }
            Event::RevisionResized(id, size) => self.revisions[*id].size = *size,
            Event::RevisionPruned(id) => self.revisions[*id].is_pruned = true,
            Event::RolledTo(id, number) => {
                self.revisions[*id].is_pruned = false;
                self.revisions[*id].number = *number;
                self.workloads[self.revisions[*id].revision.workload].current = Some(*id);
            }
            Event::QueuedJobSet(set) => match &set.1 {
                Some(job) => drop(self.queued_jobs.insert(set.0, job.clone())),
                None => drop(self.queued_jobs.remove(&set.0)),
            },
            Event::BudgetSet(budget) => self.set_budget(budget),
            Event::ReferencedObjectsSet(referenced) => {
                self.storage.absorb(&self.referenced, referenced);
                self.referenced = referenced.clone();
                let used: Vec<_> = self.claim_uses.keys().cloned().collect();
                used.iter().for_each(|key| self.refresh_driver(key));
                notify(ClusterChange::Topology);
            }
            Event::ClaimSet(set) => {
                self.storage.set(&set.0, set.1.clone());
                self.refresh_driver(&set.0);
                notify(ClusterChange::Claim);
            }
        }
    }

    fn set_node(&mut self, id: NodeId, node: Rc<Node>) -> ClusterChange {
        if id == self.nodes.next_id() {
            self.nodes.push(LiveNode {
                down: !node.ready,
                node,
                exists: true,
                pods: Vec::new(),
                load: Load::default(),
                machine: None,
                stage: NodeStage::default(),
            });
            self.list_node(id);
            return ClusterChange::Topology;
        }
        let old = std::mem::replace(&mut self.nodes[id].node, node);
        let new = &self.nodes[id].node;
        if old.labels == new.labels && old.images == new.images {
            ClusterChange::Node(id)
        } else {
            ClusterChange::Topology
        }
    }

    pub(super) fn list_node(&mut self, id: NodeId) {
        let name = self.node_name(id);
        let place = self.node_order.partition_point(|listed| self.node_name(*listed) < name);
        self.node_order.insert(place, id);
    }

    fn create_pod(
        &mut self,
        facts: Rc<PodFacts>,
        status: Status,
        notify: &mut impl FnMut(ClusterChange),
    ) {
        let id = self.pods.next_id();
        self.workloads[facts.workload].pods.push(id);
        if let Some(revision) = facts.revision {
            self.revisions[revision].pods.push(id);
        }
        self.classes[status.class].members.push(id);
        self.pods.push(LivePod { facts, status });
        self.recount(id, &Counts::default());
        self.update_node_load(id, status.presence(), 1, notify);
        if let Some(at) = status.presence() {
            self.begin_using_claims(id, at.node);
        }
    }

    /// The node that the pod had before no longer holds room for it.
    fn nominate(
        &mut self,
        pod: PodId,
        node: Option<NodeId>,
        notify: &mut impl FnMut(ClusterChange),
    ) {
        if let Some(freed) = self.nominations.set(pod, node) {
            notify(ClusterChange::Node(freed));
        }
        node.into_iter().map(ClusterChange::Nominee).for_each(notify);
    }

    fn change_pod(&mut self, id: PodId, new: Status, notify: &mut impl FnMut(ClusterChange)) {
        if !self.nominations.is_empty() && !new.awaits_node() {
            self.nominate(id, None, notify);
        }
        let old = std::mem::replace(&mut self.pods[id].status, new);
        let counted = Counts::of(&old);
        if old.class != new.class {
            if let Some(node) = self.nominations.node_of(id) {
                notify(ClusterChange::Nominee(node));
            }
            self.classes[old.class].counts.replace(&counted, &Counts::default());
            let joined = &mut self.classes[new.class];
            joined.counts.replace(&Counts::default(), &counted);
            if !joined.members.contains(&id) {
                joined.members.push(id);
            }
        }
        self.recount(id, &counted);
        if new.gone {
            self.pass_over_gone_pods(id);
        }
        if old.presence() != new.presence() {
            self.update_node_load(id, old.presence(), -1, notify);
            self.update_node_load(id, new.presence(), 1, notify);
            match (old.presence(), new.presence()) {
                (None, Some(at)) => self.begin_using_claims(id, at.node),
                (Some(at), None) => self.stop_using_claims(id, at.node),
                _ => {}
            }
        }
    }

    /// Keeps short the lists in which this pod, which is gone, would still be looked at.
    fn pass_over_gone_pods(&mut self, id: PodId) {
        let (pods, class) = (&self.pods, self.pods[id].status.class);
        let owner = &mut self.workloads[pods[id].facts.workload];
        let is_gone = |pod: &&PodId| pods[**pod].status.gone;
        owner.long_gone += owner.recent_pods().iter().take_while(is_gone).count();
        let LivePodClass { members, counts, .. } = &mut self.classes[class];
        if members.len() > 2 * counts.present as usize {
            members.retain(|pod| !pods[*pod].status.gone && pods[*pod].status.class == class);
        }
    }

    /// In all that the pod now belongs to.
    fn recount(&mut self, id: PodId, old: &Counts) {
        let LivePod { facts, status } = &self.pods[id];
        let new = Counts::of(status);
        self.classes[status.class].counts.replace(old, &new);
        self.workloads[facts.workload].counts.replace(old, &new);
        if let Some(revision) = facts.revision {
            self.revisions[revision].counts.replace(old, &new);
        }
    }

    fn update_node_load(
        &mut self,
        id: PodId,
        presence: Option<PodOnNode>,
        sign: i32,
        notify: &mut impl FnMut(ClusterChange),
    ) {
        let Some(presence) = presence else { return };
        let node = &mut self.nodes[presence.node];
        node.load.add(&self.classes[presence.class].class.spec, sign.into());
        // Most often the pod is the newest.
        let is_last = node.pods.last().is_none_or(|last| last.0 < id.0);
        match if is_last { Err(node.pods.len()) } else { node.pods.binary_search(&id) } {
            Ok(index) => drop(node.pods.remove(index)),
            Err(index) => node.pods.insert(index, id),
        }
        notify(ClusterChange::Pod(presence, sign));
    }
}
