//! The explanation of a step or a pod.

use serde::{Deserialize, Serialize};

use super::DomainId;
use crate::model::Location;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Why {
    /// "Pod 5 goes to gpu-b2".
    pub title: String,
    /// The `PodView::id` of the pod that this is about.
    pub pod: Option<String>,
    /// Its `WorkloadView::id`, if the tables below count for a pod.
    pub workload: Option<u32>,
    /// What stands under the title.
    pub sentence: String,
    /// The same in full, in a few sentences.
    pub summary: String,
    /// Set when this explains an earlier step than the picture shows.
    pub earlier_step: Option<u32>,
    /// Causes, each following from the next.
    pub chain: Vec<String>,
    /// The FailedScheduling text.
    pub event: Option<String>,
    /// What the dumped cluster itself said of this pod.
    pub recorded: Option<Recorded>,
    /// The domains that hold the minimum down.
    pub blockers: Vec<Blocker>,
    pub filter: Option<FilterTable>,
    pub scores: Option<Scores>,
    pub tie: Option<Tie>,
    /// A controller's working, such as the order of scale-down victims.
    pub working: Vec<WorkingPart>,
    /// What kubectl prints, or the events that Kubernetes records.
    pub output: Vec<String>,
    /// The manifest lines that decided it.
    pub location: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    pub message: String,
    pub agrees: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Blocker {
    pub domain: DomainId,
    /// "zone-c holds the minimum at 0 but cannot take the pod: gpu-c1 is cordoned."
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FilterTable {
    pub passed: u32,
    pub total: u32,
    /// The hard constraints as the pod saw them.
    pub constraints: Vec<super::ConstraintView>,
    pub rejected: Vec<Rejected>,
}

/// Nodes that one filter rejected for the same reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rejected {
    pub plugin: String,
    /// A few plain words: "zone skew".
    pub short: String,
    /// The scheduler's own words.
    pub reason: String,
    pub nodes: Vec<String>,
    pub more_nodes: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub plugins: Vec<ScorePlugin>,
    /// Best first.
    pub rows: Vec<ScoreRow>,
    pub more_rows: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScorePlugin {
    /// Upstream's name.
    pub name: String,
    /// A column head: "Spread".
    pub short: String,
    pub weight: i64,
    /// False when every node has the same score, so that it decides nothing.
    pub differs: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScoreRow {
    pub node: String,
    /// Weighted, in the order of `Scores::plugins`.
    pub scores: Vec<i64>,
    pub total: i64,
    pub chosen: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tie {
    pub nodes: Vec<String>,
    pub more_nodes: u32,
    pub chosen: String,
    pub seed: u64,
    /// The next seed whose lot falls on another of these nodes.
    pub reroll_seed: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkingPart {
    Heading(String),
    Sentence(String),
    Table(WorkingTable),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkingTable {
    pub title: String,
    pub head: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

impl WorkingPart {
    /// As lines of plain text.
    pub fn lines(&self) -> Vec<String> {
        match self {
            Self::Heading(_) => Vec::new(),
            Self::Sentence(text) => vec![text.clone()],
            Self::Table(WorkingTable { title, head, rows }) => {
                let rows =
                    rows.iter().map(|row| format!("- {}", row.join(", ").trim_end_matches(", ")));
                [format!("{title} ({}):", head.join(", "))].into_iter().chain(rows).collect()
            }
        }
    }
}
