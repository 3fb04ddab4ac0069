use std::rc::Rc;

use smallvec::SmallVec;

use super::{NodeId, PodClassId, PodId, PodOnNode, RevisionId, WorkloadId};
use crate::model::{
    Budget, Labels, Namespaced, Phase, PodSpec, Selector, SpecLines, StableHash, Text,
};

/// What makes pods alike to the scheduler. The replicas of a revision share one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PodClass {
    pub workload: WorkloadId,
    pub namespace: Text,
    pub labels: Labels,
    /// After admission.
    pub spec: Rc<PodSpec>,
    /// From a StatefulSet's templates and ephemeral volumes. They are kept apart, so that pods share the spec.
    pub own_claims: Vec<Text>,
    pub priority: i32,
    /// Of its ReplicaSet or StatefulSet, which default constraints count by.
    pub owner_selector: Option<Selector>,
}

impl PodClass {
    /// Whether one of its spread constraints selects it.
    pub fn counts_itself(&self) -> bool {
        let mut selectors = self.spec.spread.iter().filter_map(|own| own.selector.as_ref());
        selectors.any(|own| own.matches(&self.labels))
    }

    pub fn claim_keys(&self) -> impl Iterator<Item = Namespaced> {
        let names = self.spec.claims.iter().chain(&self.own_claims);
        names.map(|name| (self.namespace.clone(), name.clone()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LivePodClass {
    pub class: Rc<PodClass>,
    /// Every pod that has it, and some that are gone or have another by now.
    pub members: SmallVec<[PodId; 4]>,
    /// Those that cover its pods, in the order of `Cluster::budgets`.
    pub budgets: Vec<Rc<Budget>>,
    pub counts: Counts,
}

#[derive(Clone, Debug, PartialEq)]
pub struct LivePod {
    pub facts: Rc<PodFacts>,
    pub status: Status,
}

/// What never changes about a pod.
#[derive(Debug, PartialEq)]
pub struct PodFacts {
    pub name: Text,
    pub workload: WorkloadId,
    pub revision: Option<RevisionId>,
    /// A StatefulSet's ordinal; otherwise counts the workload's pods from 1.
    pub number: u32,
    /// Stands in for its UID. It ignores the template, so an edit does not reroll every tie.
    pub hash: StableHash,
    pub lines: Rc<SpecLines>,
    /// Negative for a pod that the input shows as older than the run.
    pub created: i64,
    pub deletion_cost: i32,
    pub restarts: u32,
    pub recorded_message: Option<Text>,
    /// What the input says is wrong with its containers, such as CrashLoopBackOff.
    pub container_fault: Option<Text>,
    pub origin: PodOrigin,
    /// It was read back from a cluster.
    pub is_stored: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PodOrigin {
    Input,
    /// Made by a controller before the first command.
    Start,
    Later,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Status {
    pub class: PodClassId,
    pub node: Option<NodeId>,
    pub phase: Phase,
    /// Its `status.startTime` on the run's clock, once it has a node.
    pub started_seconds: i32,
    pub ready_since: Option<i64>,
    /// Ready for `minReadySeconds`.
    pub available: bool,
    pub terminating: bool,
    pub gone: bool,
    pub pinned: bool,
    /// The step of the scheduler's latest attempt, or 0.
    pub decided_at: u32,
    pub attempts: u32,
}

impl Status {
    pub fn new(class: PodClassId) -> Self {
        Self {
            class,
            node: None,
            phase: Phase::Pending,
            started_seconds: 0,
            ready_since: None,
            available: false,
            terminating: false,
            gone: false,
            pinned: false,
            decided_at: 0,
            attempts: 0,
        }
    }

    /// Kubernetes keeps start times in whole seconds.
    pub fn started_at(self, ms: i64) -> Self {
        let seconds = ms.div_euclid(1000).clamp(i32::MIN.into(), i32::MAX.into());
        Self { started_seconds: seconds as i32, ..self }
    }

    pub fn is_active(&self) -> bool {
        !self.gone && !self.terminating && !self.phase.is_finished()
    }

    pub fn is_ready(&self) -> bool {
        self.ready_since.is_some()
    }

    pub fn is_serving(&self) -> bool {
        self.is_active() && self.available
    }

    pub fn awaits_node(&self) -> bool {
        self.is_active() && self.node.is_none()
    }

    pub fn presence(&self) -> Option<PodOnNode> {
        let node = self.node.filter(|_| !self.gone && !self.phase.is_finished())?;
        Some(PodOnNode { node, class: self.class, terminating: self.terminating })
    }
}

/// How many pods of a set are in each state.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Counts {
    pub present: u32,
    pub terminating: u32,
    pub active: u32,
    pub ready: u32,
    pub available: u32,
    pub unplaced: u32,
}

impl Counts {
    /// Of the set that holds just this pod.
    pub fn of(status: &Status) -> Self {
        let active = status.is_active();
        Self {
            present: (!status.gone).into(),
            terminating: (!status.gone && status.terminating).into(),
            active: active.into(),
            ready: (active && status.is_ready()).into(),
            available: (active && status.available).into(),
            unplaced: (active && status.node.is_none()).into(),
        }
    }

    /// `old` must be part of the set.
    pub fn replace(&mut self, old: &Self, new: &Self) {
        self.present = self.present - old.present + new.present;
        self.terminating = self.terminating - old.terminating + new.terminating;
        self.active = self.active - old.active + new.active;
        self.ready = self.ready - old.ready + new.ready;
        self.available = self.available - old.available + new.available;
        self.unplaced = self.unplaced - old.unplaced + new.unplaced;
    }
}
