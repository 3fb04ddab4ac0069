//! What the player steps through.

use crate::cluster::{NodeId, PodId, WorkloadId};
use crate::model::Span;

#[derive(Clone, Debug)]
pub struct Step {
    /// How many events had happened when the scheduler looked, and when the step was over.
    pub begin: u32,
    pub end: u32,
    pub time: i64,
    pub what: StepKind,
}

#[derive(Clone, Debug)]
pub enum StepKind {
    /// Explained only on request, from the state at `begin`.
    Scheduled {
        pod: PodId,
        node: Option<NodeId>,
    },
    Described(Box<StepDescription>),
}

/// What a controller or a command did. In kebab-case it is the step's `kind` in JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum ActionKind {
    #[default]
    Command,
    Create,
    Delete,
    Drain,
    Evict,
    Node,
    Ready,
    Scale,
    Stop,
    Stuck,
}

/// A controller's or a command's own account of a step.
#[derive(Clone, Debug, Default)]
pub struct StepDescription {
    pub kind: ActionKind,
    pub title: String,
    pub summary: String,
    pub pods: Vec<PodId>,
    pub workload: Option<WorkloadId>,
    /// Causes, each following from the next.
    pub chain: Vec<String>,
    pub working: Option<StepTable>,
    /// What kubectl prints.
    pub output: Vec<String>,
    pub records: Vec<KubernetesEvent>,
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct StepTable {
    pub title: &'static str,
    pub head: &'static [&'static str],
    pub rows: Vec<Vec<String>>,
}

/// A Kubernetes Event.
#[derive(Clone, Debug)]
pub struct KubernetesEvent {
    pub warning: bool,
    pub reason: &'static str,
    pub about: InvolvedObject,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InvolvedObject {
    Pod(PodId),
    Node(NodeId),
    Workload(WorkloadId),
}

impl StepDescription {
    pub fn new(kind: ActionKind, title: impl Into<String>, summary: impl Into<String>) -> Self {
        Self { kind, title: title.into(), summary: summary.into(), ..Self::default() }
    }

    pub fn of(self, workload: WorkloadId) -> Self {
        Self { workload: Some(workload), ..self }
    }

    pub fn about(self, pods: Vec<PodId>) -> Self {
        Self { pods, ..self }
    }
}

impl KubernetesEvent {
    pub fn normal(reason: &'static str, about: InvolvedObject, message: String) -> Self {
        Self { warning: false, reason, about, message }
    }
}
