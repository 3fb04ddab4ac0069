//! What the player steps through.

use crate::cluster::{Autoscaler, NodeId, PodId, WorkloadId};
use crate::model::{Span, Text};

pub const MOST_TABLE_ROWS: usize = 24;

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
    Autoscale,
    #[default]
    Command,
    Admit,
    Create,
    Delete,
    Drain,
    Evict,
    Launch,
    Node,
    Preempt,
    Queue,
    Ready,
    Refuse,
    Remove,
    Scale,
    Stop,
    Stuck,
    /// The report at the end of a node pool's upgrade.
    Upgrade,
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
    pub working: Vec<StepWorking>,
    /// What kubectl prints.
    pub output: Vec<String>,
    pub records: Vec<KubernetesEvent>,
    pub span: Option<Span>,
}

/// One part of how a step was decided.
#[derive(Clone, Debug)]
pub enum StepWorking {
    Sentence(String),
    Table(StepTable),
    /// The scheduler's own counts are set beside these when the step is shown.
    Domains(DomainsSeen),
}

#[derive(Clone, Debug)]
pub struct StepTable {
    pub title: String,
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl StepTable {
    /// Takes only as many rows as are shown.
    pub fn new(
        title: impl Into<String>,
        head: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self {
            title: title.into(),
            head: head.iter().map(ToString::to_string).collect(),
            rows: rows.into_iter().take(MOST_TABLE_ROWS).collect(),
        }
    }
}

/// How an autoscaler counts for a pod's spread constraint on `key`.
#[derive(Clone, Debug)]
pub struct DomainsSeen {
    pub by: Autoscaler,
    pub pod: PodId,
    pub key: Text,
    pub domains: Vec<DomainSeen>,
}

#[derive(Clone, Debug)]
pub struct DomainSeen {
    pub name: Text,
    pub count: i32,
    /// A few words, or none: "no such instance type".
    pub note: String,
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

    pub fn sentence(self, text: impl Into<String>) -> Self {
        self.with(StepWorking::Sentence(text.into()))
    }

    /// A table without rows is left out.
    pub fn table(
        self,
        title: impl Into<String>,
        head: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let table = StepTable::new(title, head, rows);
        if table.rows.is_empty() { self } else { self.with(StepWorking::Table(table)) }
    }

    pub fn domains(self, seen: DomainsSeen) -> Self {
        self.with(StepWorking::Domains(seen))
    }

    pub fn with(mut self, part: StepWorking) -> Self {
        self.working.push(part);
        self
    }
}

impl KubernetesEvent {
    pub fn normal(reason: &'static str, about: InvolvedObject, message: String) -> Self {
        Self { warning: false, reason, about, message }
    }
}
