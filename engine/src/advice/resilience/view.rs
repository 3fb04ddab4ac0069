//! What an analysis found, as tables for the page.

use serde::{Deserialize, Serialize};

use crate::cluster::{Cluster, WorkloadId};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResilienceSection {
    /// The finding, as a sentence without its full stop.
    pub headline: String,
    pub explanation: String,
    pub head: Vec<String>,
    pub rows: Vec<ResilienceRow>,
    /// What was assumed or left out.
    pub notes: Vec<String>,
    /// A button's label, and what it plays.
    pub offer: Option<(String, ScenarioChange)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResilienceRow {
    pub name: String,
    /// What the cells do not tell. May be empty.
    pub remark: String,
    /// The length of its bar, in percent.
    pub share: Option<u32>,
    pub cells: Vec<Cell>,
    pub replay: Option<ScenarioChange>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    pub is_bad: bool,
}

/// The change to the scenario that shows a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ScenarioChange {
    Command(String),
    Seed(u64),
}

impl Cell {
    pub(super) fn new(text: impl ToString, is_bad: bool) -> Self {
        Self { text: text.to_string(), is_bad }
    }
}

impl ResilienceSection {
    pub(super) fn new(headline: impl Into<String>, explanation: impl Into<String>) -> Self {
        Self { headline: headline.into(), explanation: explanation.into(), ..Self::default() }
    }

    /// Names the workload, or all of them, in the headline if there are several.
    pub(super) fn about(self, cluster: &Cluster, workload: Option<WorkloadId>) -> Self {
        if cluster.workloads.len() == 1 {
            return self;
        }
        let name = workload.map_or("All workloads together", |id| &cluster.workloads[id].spec.name);
        Self { headline: format!("{name}: {}", self.headline), ..self }
    }

    pub(super) fn with_head(self, head: &[&str]) -> Self {
        Self { head: head.iter().map(|cell| (*cell).into()).collect(), ..self }
    }
}
