//! Advice as plain data, for the page and the command line.

use serde::{Deserialize, Serialize};

use super::diff::DiffLine;
use crate::model::{Diagnostic, Location, Source, Workload};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AdviceList {
    pub items: Vec<Advice>,
    /// The run's own errors and warnings, where no item says the same.
    pub of_run: Vec<Diagnostic<Location>>,
    /// The notes and fixes that the limits on work left out, in sentences.
    pub left_out: Vec<String>,
    /// False while fixes are still being tried.
    pub is_whole: bool,
}

/// A diagnosis or a lint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// Its message is a title, without a capital or a full stop, as a compiler writes it. It always
    /// has a location, which is the lines to change.
    pub diagnostic: Diagnostic<Location>,
    pub reason: String,
    pub workload: u32,
    pub subject: WorkloadName,
    /// Other lines that have a part in it.
    pub related: Vec<Location>,
    /// The same constraint in the workload's other Pod objects.
    pub(super) copies: Vec<Location>,
    pub nodes: Vec<String>,
    /// `namespace/name` of the pods that it keeps Pending.
    pub pending: Vec<String>,
    /// The step that shows it, or the commands that would.
    pub step: Option<u32>,
    pub commands: Vec<String>,
    /// The seed on which the commands show it, if the scenario's own does not.
    pub seed: Option<u64>,
    pub fixes: Vec<Fix>,
}

/// What tells a workload from the others, in any version of the manifests.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WorkloadName {
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

impl WorkloadName {
    pub fn of(workload: &Workload) -> Self {
        Self {
            kind: workload.kind.name().into(),
            namespace: workload.namespace.to_string(),
            name: workload.name.to_string(),
        }
    }
}

/// A change whose re-run helped.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fix {
    pub id: u32,
    pub title: String,
    pub gains: Vec<String>,
    pub costs: Vec<String>,
    pub source: Source,
    /// Empty for a fix that is only a command.
    pub diff: Vec<DiffLine>,
    /// The kubectl lines that make the change in a running cluster. Empty for a manifest.
    pub commands: Vec<String>,
}

impl Advice {
    /// The lines to change, then the related ones.
    pub fn lines(&self) -> impl Iterator<Item = Location> {
        self.diagnostic.location.iter().chain(&self.related).copied()
    }

    /// Whether it says, with more knowledge, what the reader has said of the same lines.
    pub fn supersedes(&self, diagnostic: &Diagnostic<Location>) -> bool {
        let overlaps = |own: Location| {
            diagnostic.location.is_some_and(|other| {
                other.source == own.source && (own.line..=own.end_line).contains(&other.line)
            })
        };
        self.diagnostic.code == diagnostic.code
            && self.lines().chain(self.copies.iter().copied()).any(overlaps)
    }
}
