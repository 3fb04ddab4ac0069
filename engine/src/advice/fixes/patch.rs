//! A candidate fix as a change to a scenario: to its texts, its commands, or both.

use super::candidates::{CandidateFix, Change};
use super::live_patch;
use super::text_edit::TextEdit;
use crate::advice::diff::DiffLine;
use crate::cluster::WorkloadId;
use crate::model::Source;
use crate::simulation::{Run, Scenario};

pub struct Patch {
    edit: Option<TextEdit>,
    /// They make the change in a running cluster.
    commands: Vec<String>,
    method: Method,
    /// The old and the new name of each pod that a command names and that the change renames.
    pub(super) renamed: Vec<(String, String)>,
}

/// How the change gets into the scenario.
#[derive(Clone, Copy)]
enum Method {
    EditText,
    /// The commands run before those of the scenario.
    RunFirst,
    RunLast,
}

impl Patch {
    /// `None` if the text has no place for the change.
    pub fn new(run: &Run, workload: WorkloadId, candidate: &CandidateFix) -> Option<Self> {
        let cluster = run.cluster();
        let (edit, commands, method) = match &candidate.change {
            Change::Commands(commands) => (None, commands.clone(), Method::RunLast),
            Change::NewNodes(nodes) => {
                (Some(TextEdit::adding_nodes(run, nodes)?), Vec::new(), Method::EditText)
            }
            Change::Number(span, number) => (
                Some(TextEdit::replacing(run, *span, number.to_string())?),
                Vec::new(),
                Method::EditText,
            ),
            Change::Fields(fields) => {
                let edit = TextEdit::of_fields(run, workload, fields)?;
                let commands = live_patch::commands(cluster, workload, fields);
                let edit_suffices = commands.is_empty()
                    || edit.source != Source::Manifests
                    || live_patch::edit_rolls_out(cluster, workload);
                let method = if edit_suffices { Method::EditText } else { Method::RunFirst };
                (Some(edit), commands, method)
            }
        };
        Some(Self { edit, commands, method, renamed: Vec::new() })
    }

    pub fn source(&self) -> Source {
        self.edit.as_ref().map_or(Source::Manifests, |edit| edit.source)
    }

    pub fn diff(&self, run: &Run) -> Vec<DiffLine> {
        self.edit.as_ref().map(|edit| edit.diff(run)).unwrap_or_default()
    }

    pub fn kubectl_lines(&self) -> Vec<String> {
        self.commands.iter().map(|command| format!("kubectl {command}")).collect()
    }

    /// `scenario` is the one that `run` was made from.
    pub fn apply(&self, run: &Run, scenario: &mut Scenario) {
        for command in &mut scenario.commands {
            *command = super::pod_names::replaced(command, &self.renamed);
        }
        match self.method {
            Method::EditText => self.edit.iter().for_each(|edit| edit.apply(run, scenario)),
            Method::RunFirst => drop(scenario.commands.splice(..0, self.commands.clone())),
            Method::RunLast => scenario.commands.extend_from_slice(&self.commands),
        }
    }
}
