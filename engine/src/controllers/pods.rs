//! Creating, changing and deleting pods, as the API server does it.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{ActionKind, ControlPlane, Stage, StepDescription};
use crate::cluster::{
    Event, NodeId, PodClass, PodClassId, PodFacts, PodId, PodOrigin, RevisionId, Status,
    WorkloadId, replica_pin_name,
};
use crate::manifest::limits;
use crate::model::{
    Diagnostic, Kind, Labels, Node, Phase, PodSpec, Pool, Selector, StableHash, Text, words,
};

/// The API server cuts a generated name's prefix to this.
const LONGEST_PREFIX: usize = 58;

#[derive(Clone, Default)]
pub struct Factory {
    classes: FxHashMap<Rc<PodClass>, PodClassId>,
    specs: Pool<PodSpec>,
    /// How many pods exist.
    present: usize,
    /// Nodes that only a pod's `nodeName` knows.
    absent_nodes: FxHashMap<Text, NodeId>,
    pub lowest_priority: i32,
}

impl ControlPlane {
    /// Runs admission, and returns the pod class that results.
    pub(super) fn admit(
        &mut self,
        workload: WorkloadId,
        labels: Labels,
        mut spec: PodSpec,
        own_claims: Vec<Text>,
        owner_selector: Option<Selector>,
    ) -> PodClassId {
        let namespace = self.cluster.workloads[workload].spec.namespace.clone();
        spec.admit(&namespace, &labels);
        let class =
            self.cluster.referenced.priority_class(&spec.priority_class).unwrap_or_default();
        spec.never_preempts |= class.never_preempts;
        let priority = spec.priority.unwrap_or(class.value);
        let spec = self.factory.specs.share(spec);
        self.intern(PodClass {
            workload,
            namespace,
            labels,
            spec,
            own_claims,
            priority,
            owner_selector,
        })
    }

    pub(super) fn intern(&mut self, class: PodClass) -> PodClassId {
        if let Some(id) = self.factory.classes.get(&class) {
            return *id;
        }
        self.factory.lowest_priority = self.factory.lowest_priority.min(class.priority);
        let (id, class) = (self.cluster.classes.next_id(), Rc::new(class));
        self.factory.classes.insert(class.clone(), id);
        self.emit(Event::PodClassAdded(class));
        id
    }

    /// The pod class of a revision's pods, after `customise` has made them one pod's own.
    pub(super) fn class_from(
        &mut self,
        revision: RevisionId,
        own_claims: Vec<Text>,
        customise: &dyn Fn(&mut Labels, &mut PodSpec),
    ) -> PodClassId {
        let revision = self.cluster.revisions[revision].revision.clone();
        let (mut labels, mut spec) =
            (revision.template.labels.clone(), (*revision.template.spec).clone());
        let workload = &self.cluster.workloads[revision.workload].spec;
        let selector = workload.kind.can_scale().then(|| revision.selector.clone());
        super::revisions::add_controller_labels(workload, &revision, &mut labels);
        customise(&mut labels, &mut spec);
        self.admit(revision.workload, labels, spec, own_claims, selector)
    }

    /// Creates `count` equal pods, unless the API server refuses them.
    pub(super) fn create_replicas(&mut self, revision: RevisionId, count: u32) -> Vec<PodId> {
        let class = self.class_from(revision, Vec::new(), &|_, _| {});
        (0..count).map_while(|_| self.create_replica(revision, class, None)).collect()
    }

    /// A StatefulSet gives the `ordinal`; other pods get a generated name.
    pub(super) fn create_replica(
        &mut self,
        id: RevisionId,
        class: PodClassId,
        ordinal: Option<u32>,
    ) -> Option<PodId> {
        let revision = self.cluster.revisions[id].revision.clone();
        let (template, live) = (&revision.template, &self.cluster.workloads[revision.workload]);
        let (workload, serial) = (live.spec.clone(), live.pods.len() as u32 + 1);
        if template.refusal.is_some() {
            return None;
        }
        let name = match ordinal {
            Some(ordinal) => format!("{}-{ordinal}", workload.name),
            None => {
                let owner =
                    if workload.kind == Kind::DaemonSet { &workload.name } else { &revision.name };
                let prefix: String = owner.chars().chain(['-']).take(LONGEST_PREFIX).collect();
                prefix + &StableHash::of(owner).nth_suffix(serial)
            }
        };
        let number = ordinal.unwrap_or(serial);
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
            origin: if self.stage == Stage::Commands { PodOrigin::Later } else { PodOrigin::Start },
        };
        let mut status = Status::new(class);
        status.node = template.node.as_ref().map(|name| self.node_or_absent(name));
        let pod =
            self.create_pod(facts, self.pinned(|| replica_pin_name(&workload, number), status))?;
        if let Some(node) = self.cluster.pods[pod].status.node {
            self.begin_starting(pod);
            self.review_toleration_of_newcomer(pod, node);
        }
        Some(pod)
    }

    /// A pinned pod starts out running on its node.
    pub(super) fn pinned(&self, pin_name: impl FnOnce() -> String, status: Status) -> Status {
        let applies =
            self.stage == Stage::Installing && !self.pins.is_empty() && status.is_active();
        match applies.then(pin_name).and_then(|name| self.cluster.node_named(self.pins.get(&name)?))
        {
            Some(node) => Status {
                node: Some(node),
                phase: Phase::Running,
                ready_since: Some(0),
                available: true,
                pinned: true,
                ..status
            },
            None => status,
        }
    }

    pub(super) fn create_pod(&mut self, facts: PodFacts, status: Status) -> Option<PodId> {
        if self.factory.present >= limits::PODS + limits::PODS / 2
            || self.cluster.pods.len() >= limits::STEPS
        {
            self.diagnostics.add(Diagnostic::past_limit("pods", limits::PODS));
            return None;
        }
        self.factory.present += 1;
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

    /// A pod can name a node that does not exist. It then counts for nothing.
    pub(super) fn node_or_absent(&mut self, name: &Text) -> NodeId {
        if let Some(id) =
            self.cluster.node_named(name).or_else(|| self.factory.absent_nodes.get(name).copied())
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
                ready: false,
                is_live: false,
                images,
            }),
        ));
        self.emit(Event::NodeDeleted(id));
        self.factory.absent_nodes.insert(name.clone(), id);
        id
    }

    pub(super) fn change_pod(&mut self, pod: PodId, change: impl FnOnce(&mut Status)) {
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
            self.begin_stopping(pod);
        }
    }

    pub fn remove_pod(&mut self, pod: PodId) {
        if !self.cluster.pods[pod].status.gone {
            self.factory.present -= 1;
            self.change_pod(pod, |status| status.gone = true);
        }
    }

    /// Whether the pod's controller would no longer select it with these labels.
    pub fn would_disown(&self, pod: PodId, labels: &Labels) -> bool {
        let revision =
            self.cluster.pods[pod].facts.revision.map(|id| &self.cluster.revisions[id].revision);
        revision.is_some_and(|own| {
            own.selector.matches(&self.cluster.class_of(pod).labels)
                && !own.selector.matches(labels)
        })
    }

    pub fn relabel_pod(&mut self, pod: PodId, labels: Labels) {
        let old = self.cluster.class_of(pod);
        let class = self.intern(PodClass { labels, ..(**old).clone() });
        self.change_pod(pod, |status| status.class = class);
        if self.cluster.pods[pod].status.awaits_node() {
            self.enqueue(pod);
        }
    }

    /// Tells of pods that a controller made because too few were left.
    pub(super) fn tell_of_creation(
        &mut self,
        workload: WorkloadId,
        pods: Vec<PodId>,
        summary: String,
    ) {
        if !pods.is_empty() && self.stage != Stage::Installing {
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

    pub(super) fn delete_and_tell(
        &mut self,
        workload: WorkloadId,
        pods: Vec<PodId>,
        summary: &str,
    ) {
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
