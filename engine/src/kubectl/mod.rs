//! Commands in kubectl's words: split into words, resolved against the cluster, then performed.

mod apply;
mod label_query;
mod line;
pub mod output;
mod perform;
mod resolve;
mod suggest;
mod targets;

pub use apply::apply;
pub use label_query::parse as parse_selector;
pub use line::{Line, first_line, with_manifests};
pub use perform::perform;
pub use resolve::{is_query, resolve};
pub use suggest::suggest;
pub use targets::Resource;

use crate::cluster::{NodeId, PodId, RevisionId, WorkloadId};
use crate::controllers::DrainFlags;
use crate::model::{Labels, Taint, Template};
use crate::simulation::{Run, Scenario};

#[derive(Clone, Debug, PartialEq)]
pub struct CommandError {
    pub message: String,
    /// Whole lines to run instead.
    pub suggestions: Vec<String>,
}

impl CommandError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), suggestions: Vec::new() }
    }
}

/// A command whose names have all been found.
pub enum Action {
    Scale(Vec<WorkloadId>, u32),
    Restart(Vec<WorkloadId>),
    Undo(Vec<(WorkloadId, RevisionId)>),
    Pause(Vec<WorkloadId>, bool),
    SetImage(Vec<(WorkloadId, Template)>),
    Cordon(Vec<NodeId>, bool),
    Drain(Vec<NodeId>, DrainFlags),
    /// Each node with the taints that it is to have.
    Taint(Vec<(NodeId, Vec<Taint>)>),
    LabelNodes(Vec<(NodeId, Labels)>),
    LabelPods(Vec<(PodId, Labels)>),
    DeletePods {
        pods: Vec<PodId>,
        force: bool,
    },
    DeleteNodes(Vec<NodeId>),
    Fail(Vec<NodeId>),
    Recover(Vec<NodeId>),
    Deschedule,
    Apply(String),
    Query(Query),
}

/// A command that only reads.
pub struct Query {
    pub line: Line,
    pub view: View,
}

pub enum View {
    Pods(Vec<PodId>),
    Nodes(Vec<NodeId>),
    Workloads(Vec<WorkloadId>),
    ReplicaSets(Vec<RevisionId>),
    /// Indexes into the cluster's budgets.
    Budgets(Vec<usize>),
    Events,
    DescribePods(Vec<PodId>),
    RolloutStatus(Vec<WorkloadId>),
}

/// Starts a run whose commands are in kubectl's words.
pub fn start_run(scenario: Scenario) -> Run {
    Run::start(scenario)
}

/// Runs such a scenario to its end.
pub fn run(scenario: Scenario) -> Run {
    Run::finished(scenario)
}
