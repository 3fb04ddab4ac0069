//! Creating, changing and deleting pods, as the API server does it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Context, Notification, RunPhase};
use crate::cluster::{
    Event, NodeId, PodClass, PodClassId, PodFacts, PodId, PodOrigin, RevisionId, Status,
    WorkloadId, replica_pin_name,
};
use crate::controllers::{ActionKind, StepDescription};
use crate::manifest::limits;
use crate::model::{
    Code, Diagnostic, Labels, Node, Phase, Plugin, PodSpec, StableHash, Text, Workload, words,
};
use crate::scheduler::Rejection;

/// The API server cuts a generated name's prefix to this.
const LONGEST_PREFIX: usize = 58;

/// What `generateName` gives the owner's pod with this serial number.
pub fn generated_name(owner: &str, serial: u32) -> String {
    let (whole, suffix) = ([owner, "-"].concat(), StableHash::of(owner).nth_suffix(serial));
    [&whole[..whole.floor_char_boundary(LONGEST_PREFIX)], &suffix].concat()
}

#[derive(Clone, Default)]
pub struct PodRegistry {
    /// How many pods exist.
    present: usize,
    /// Nodes that only a pod's `nodeName` knows.
    absent_nodes: FxHashMap<Text, NodeId>,
}

impl Context {
    /// A StatefulSet gives the `ordinal`; other pods get a generated name.
    pub fn create_replica(
        &mut self,
        id: RevisionId,
        class: PodClassId,
        ordinal: Option<u32>,
    ) -> Option<PodId> {
        let revision = &self.cluster.revisions[id].revision;
        let live = &self.cluster.workloads[revision.workload];
        let (workload, serial) = (&live.spec, live.pods.len() as u32 + 1);
        let name = match ordinal {
            Some(ordinal) => format!("{}-{ordinal}", workload.name),
            None if workload.kind.is_one_per_node() => generated_name(&workload.name, serial),
            None => generated_name(&revision.name, serial),
        };
        self.create_named_replica(id, class, name, ordinal.unwrap_or(serial))
    }

    pub fn create_named_replica(
        &mut self,
        id: RevisionId,
        class: PodClassId,
        name: String,
        number: u32,
    ) -> Option<PodId> {
        let revision = self.cluster.revisions[id].revision.clone();
        let (template, live) = (&revision.template, &self.cluster.workloads[revision.workload]);
        let (workload, serial) = (live.spec.clone(), live.pods.len() as u32 + 1);
        if template.refusal.is_some() || self.cluster.is_suspended(revision.workload) {
            return None;
        }
        let facts = PodFacts {
            name: name.into(),
            workload: revision.workload,
            revision: Some(id),
            number,
            hash: StableHash::of(&workload.namespace).and(&workload.name).with(serial.into()),
            lines: template.lines.clone(),
            created: self.cluster.now,
            deletion_cost: template.deletion_cost,
            restarts: 0,
            recorded_message: None,
            container_fault: None,
            is_stored: false,
            origin: if self.phase == RunPhase::Commands {
                PodOrigin::Later
            } else {
                PodOrigin::Start
            },
        };
        let mut status = Status::new(class).started_at(self.cluster.now);
        status.node = template.node.as_ref().map(|name| self.node_or_absent(name));
        let status = self.pinned(|| replica_pin_name(&workload, number), status);
        if !self.admits_replica(&revision, class, status.node.filter(|_| !status.pinned)) {
            return None;
        }
        let pod = self.create_pod(facts, status)?;
        if let Some(node) = self.cluster.pods[pod].status.node {
            self.notify(Notification::PodBound(pod, node));
        }
        Some(pod)
    }

    /// A pinned pod starts out running on its node, unless the kubelet would find no room for it.
    pub fn pinned(&mut self, pin_name: impl FnOnce() -> String, status: Status) -> Status {
        let applies =
            self.phase == RunPhase::Installing && !self.pins.is_empty() && status.is_active();
        let pin = applies.then(pin_name).and_then(|name| self.pins.get(&name));
        let Some(node) = pin.and_then(|name| self.cluster.node_named(name)) else { return status };
        if let Some(lack) = self.lack_of_room(status.class, node) {
            let name = self.cluster.node_name(node);
            let message = format!("{name} has no room for a pod that is pinned to it: {lack}.");
            let warning = Diagnostic::warning(Code::PinDoesNotFit, message);
            self.diagnostics.add(warning.hint("The pod is placed as if it were not pinned."));
            return status;
        }
        let (node, phase) = (Some(node), Phase::Running);
        Status { node, phase, ready_since: Some(0), available: true, pinned: true, ..status }
    }

    fn lack_of_room(&mut self, class: PodClassId, id: NodeId) -> Option<String> {
        let live = &self.cluster.nodes[id];
        let plan = self.scheduler.plan(&self.cluster, class);
        let is_room =
            |why: &Rejection| matches!(why.plugin(), Plugin::NodeResourcesFit | Plugin::NodePorts);
        let why = plan.rejections(id, &live.node, &live.load).find(is_room)?;
        Some(why.reasons().join(", "))
    }

    pub fn create_pod(&mut self, facts: PodFacts, status: Status) -> Option<PodId> {
        for (count, limit, what) in [
            (self.registry.present, limits::PODS_AT_ONCE, "pods at once"),
            (self.cluster.pods.len(), limits::STEPS, "pods in a run"),
        ] {
            if count >= limit {
                self.diagnostics.add(Diagnostic::past_limit(what, limit));
                return None;
            }
        }
        self.registry.present += 1;
        let status = Status { class: self.add_ephemeral_claims(&facts, status.class), ..status };
        let pod = self.cluster.pods.next_id();
        self.dirty.insert(facts.workload);
        self.emit(Event::PodCreated(Rc::new(facts), status));
        match status.node {
            Some(node) => self.provision_claims(pod, node),
            None if status.awaits_node() => self.enqueue(pod),
            None => {}
        }
        Some(pod)
    }

    pub(super) fn enqueue(&mut self, pod: PodId) {
        let class = self.cluster.class_of(pod);
        if class.spec.gates.is_empty() {
            let place = if self.phase == RunPhase::Installing {
                self.cluster.pods[pod].facts.lines.spec.start
            } else {
                u32::MAX
            };
            self.queue.push(pod, class.priority, place);
        }
    }

    /// Whether a pin says where this replica starts.
    pub fn is_pinned(&self, workload: &Workload, number: u32) -> bool {
        self.phase == RunPhase::Installing
            && !self.pins.is_empty()
            && self.pins.contains_key(&replica_pin_name(workload, number))
    }

    /// A pod can name a node that does not exist. It then counts for nothing.
    pub fn node_or_absent(&mut self, name: &Text) -> NodeId {
        if let Some(id) =
            self.cluster.node_named(name).or_else(|| self.registry.absent_nodes.get(name).copied())
        {
            return id;
        }
        let id = self.cluster.nodes.next_id();
        let (labels, taints, allocatable, images) = Default::default();
        self.emit(Event::NodeSet(
            id,
            Rc::new(Node {
                name: name.clone(),
                labels,
                taints,
                unschedulable: false,
                allocatable,
                scale_down_disabled: false,
                ready: false,
                is_live: false,
                do_not_disrupt: false,
                images,
            }),
        ));
        self.emit(Event::NodeDeleted(id));
        self.registry.absent_nodes.insert(name.clone(), id);
        id
    }

    pub fn change_pod(&mut self, pod: PodId, change: impl FnOnce(&mut Status)) {
        let mut status = self.cluster.pods[pod].status;
        change(&mut status);
        self.dirty.insert(self.cluster.pods[pod].facts.workload);
        self.emit(Event::PodChanged(pod, status));
    }

    /// A graceful deletion. A pod that no kubelet runs vanishes at once.
    pub fn delete_pod(&mut self, pod: PodId) {
        let status = self.cluster.pods[pod].status;
        if status.presence().is_none() || self.cluster.class_of(pod).spec.grace_seconds == 0 {
            self.remove_pod(pod);
        } else if !status.terminating {
            self.change_pod(pod, |status| status.terminating = true);
            self.notify(Notification::PodTerminating(pod));
        }
    }

    /// Readies a pod for a deletion that names its own grace period.
    pub fn set_grace_period(&mut self, pod: PodId, grace_seconds: i64) {
        let (old, status) = (self.cluster.class_of(pod), self.cluster.pods[pod].status);
        // Once a pod is terminating, its grace period can only get shorter.
        let is_longer = grace_seconds > old.spec.grace_seconds;
        if grace_seconds != old.spec.grace_seconds && !(is_longer && status.terminating) {
            let spec = self.classes.specs.share(PodSpec { grace_seconds, ..(*old.spec).clone() });
            let class = self.intern(PodClass { spec, ..(**old).clone() });
            self.change_pod(pod, |status| status.class = class);
        }
    }

    pub fn remove_pod(&mut self, pod: PodId) {
        if !self.cluster.pods[pod].status.gone {
            self.registry.present -= 1;
            self.change_pod(pod, |status| status.gone = true);
        }
    }

    pub fn relabel_pod(&mut self, pod: PodId, labels: Labels) {
        let old = self.cluster.class_of(pod);
        let class = self.intern(PodClass { labels, ..(**old).clone() });
        self.change_pod(pod, |status| status.class = class);
        if self.cluster.pods[pod].status.awaits_node() {
            self.enqueue(pod);
        }
    }

    /// Makes a step of pods that a controller made because too few were left.
    pub fn record_creation(&mut self, workload: WorkloadId, pods: Vec<PodId>, summary: String) {
        if !pods.is_empty() && self.phase != RunPhase::Installing {
            let title = format!(
                "{} {} created",
                self.cluster.pods_heading(&pods),
                words::agree(pods.len(), "is", "are")
            );
            self.record_step(
                StepDescription::new(ActionKind::Create, title, summary).of(workload).about(pods),
            );
        }
    }

    pub fn delete_and_record(&mut self, workload: WorkloadId, pods: Vec<PodId>, summary: &str) {
        if !pods.is_empty() {
            pods.iter().for_each(|pod| self.delete_pod(*pod));
            let title = format!(
                "{} {} deleted",
                self.cluster.pods_heading(&pods),
                words::agree(pods.len(), "is", "are")
            );
            self.record_step(
                StepDescription::new(ActionKind::Delete, title, summary).of(workload).about(pods),
            );
        }
    }
}
