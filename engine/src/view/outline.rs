//! What holds for a whole run, whatever the step.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::model::{Diagnostic, Location, Price};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    pub diagnostics: Vec<Diagnostic<Location>>,
    /// Absent when the input cannot be simulated. Frames then come from the last run that could.
    pub timeline: Option<Timeline>,
    /// Present when the text was completed or repaired, or could be multiplied.
    pub completion: Option<Completion>,
    /// Present when the manifests need labels or resources that no node has: "Add example.com/cell
    /// to the nodes". `Edit::FitCluster` does it.
    pub fit: Option<String>,
    /// The keys that were probably meant, where some that no node has look misspelt.
    /// `Edit::CorrectKeys` writes them.
    pub meant_keys: Option<String>,
    /// The manifests hold Nodes, which `Edit::AdoptNodes` moves to the cluster.
    pub has_pasted_nodes: bool,
    /// No cluster is chosen, and none stands in, since an autoscaler launches the nodes.
    pub starts_empty: bool,
    /// The cluster as Node manifests, unless they are in a large text of the scenario.
    pub nodes_yaml: String,
    pub node_label_keys: Vec<String>,
    pub pod_label_keys: Vec<String>,
}

/// `Edit::Complete` writes the full, valid manifests.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub assumptions: Vec<String>,
    /// The replica count of the first fragment, if `Scenario::assume` applies to any.
    pub fragment_replicas: Option<u32>,
    /// The input is one Pod, which `Assume::replicas` multiplies.
    pub lone_pod: bool,
    /// The run is of a repaired manifest: Kubernetes would refuse the text as it stands.
    pub repaired: bool,
    /// Prose or a diagram came along, and completing leaves only the YAML.
    pub has_prose: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    /// The number of the last step.
    pub steps: u32,
    /// The last step before the first command.
    pub placement_steps: u32,
    pub end_ms: u64,
    /// Time matters even without commands, since nodes take time to come and go.
    pub has_autoscaler: bool,
    /// One for each command of the scenario.
    pub commands: Vec<CommandMark>,
    /// In the order of their steps.
    pub waits: Vec<Wait>,
    /// The steps that place one group pod by pod, and are played as one. In order.
    pub group_moves: Vec<RangeInclusive<u32>>,
    /// The `WorkloadView::target` of each workload that can roll out.
    pub rollable: Vec<String>,
    /// For a dump with a Pending pod: the step and the `PodView::id` to open on.
    pub opens_on: Option<(u32, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CommandMark {
    /// Its first line.
    pub text: String,
    pub first_step: u32,
    pub last_step: u32,
    pub time_ms: u64,
    pub outcome: CommandOutcome,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum CommandOutcome {
    Done,
    /// It cannot finish, for this reason.
    Stuck(String),
    /// It was refused with this message, and the run went on.
    Failed(String),
}

/// A long time between one step and the next.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wait {
    pub after_step: u32,
    pub from_ms: u64,
    pub to_ms: u64,
    pub kind: WaitKind,
}

impl Wait {
    /// A wait is longer than this.
    pub const THRESHOLD_MS: u64 = 15_000;

    pub fn duration_ms(self) -> u64 {
        self.to_ms - self.from_ms
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WaitKind {
    NoHeartbeat,
    Toleration,
    PodStarting,
    PodStopping,
    DrainRetrying,
    NodeStarting,
    BeforeRemoval,
    ProgressDeadline,
    ReplicaAutoscaler,
    Other,
}

impl WaitKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::NoHeartbeat => "no heartbeat",
            Self::Toleration => "toleration",
            Self::PodStarting => "pod starting",
            Self::PodStopping => "pod stopping",
            Self::DrainRetrying => "drain retrying",
            Self::NodeStarting => "node starting",
            Self::BeforeRemoval => "before removal",
            Self::ProgressDeadline => "progress deadline",
            Self::ReplicaAutoscaler => "autoscaler waiting",
            Self::Other => "waiting",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chart {
    /// "zone skew", "available". With several workloads, "web available".
    pub label: String,
    /// "maxSkew", "budget". Absent when no threshold applies.
    pub limit_label: Option<String>,
    /// The value should stay at or above the limit, not at or below it.
    pub limit_is_floor: bool,
    /// What stands beside a chart without a limit: "example prices".
    pub note: Option<String>,
    /// The values are thousandths of a dollar an hour.
    pub is_cost: bool,
    /// Each holds until the next.
    pub points: Vec<ChartPoint>,
}

impl Chart {
    pub(crate) const COST_UNIT: Price = Price(1000);

    pub fn value_text(&self, value: u32) -> String {
        match self.is_cost {
            true => Price(u64::from(value) * Self::COST_UNIT.0).to_string(),
            false => value.to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChartPoint {
    pub step: u32,
    pub value: u32,
    pub limit: u32,
}
