//! Command lines in kubectl's words, and kubectl's output.

mod field_query;
mod flags;
mod label_query;
mod line;
mod live;
mod merge;
pub mod output;
mod private_patch;
mod suggest;
mod targets;
mod text;
mod verbs;

pub use label_query::parse as parse_selector;
pub use line::{CommandLine, first_line, with_manifests};
pub use live::{strategy_field, template_path, workload as live_manifest};
pub use private_patch::PatchTexts;
pub use suggest::suggest;
pub use text::{is_known, replace_arguments, split_at_manifests};
pub use verbs::drain_command;

use crate::cluster::Cluster;
pub use crate::simulation::CommandError;
use crate::simulation::{Interpreter, PreparedCommand, Run, Scenario};
use output::{QueryOutput, RunAtStep};
use verbs::VerbFunction;

pub const INTERPRETER: Interpreter = Interpreter { title: first_line, prepare };

/// Starts a run whose commands are in kubectl's words.
pub fn start_run(scenario: Scenario) -> Run {
    Run::start(scenario, INTERPRETER)
}

/// Runs such a scenario to its end.
pub fn run(scenario: Scenario) -> Run {
    Run::finished(scenario, INTERPRETER)
}

/// Checks a command against a cluster, without running it.
pub fn prepare(text: &str, cluster: &Cluster) -> Result<PreparedCommand, CommandError> {
    check(text, cluster).map_err(on_one_line)
}

fn on_one_line(error: CommandError) -> CommandError {
    CommandError { message: output::inline(&error.message), ..error }
}

fn check(text: &str, cluster: &Cluster) -> Result<PreparedCommand, CommandError> {
    let line = CommandLine::parse(text)?;
    let (verb, words) = verbs::find(&line)?;
    match verb.function {
        VerbFunction::Reads(read) => read(&words, &line, cluster).map(|_| PreparedCommand::Query),
        VerbFunction::Updates(update) => {
            update(&words, &line, cluster).map(PreparedCommand::Update)
        }
    }
}

/// Whether a command only reads, whatever its names.
pub fn is_query(text: &str) -> bool {
    CommandLine::parse(text).is_ok_and(|line| {
        verbs::find(&line).is_ok_and(|(verb, _)| matches!(verb.function, VerbFunction::Reads(_)))
    })
}

/// What a command prints at a step. `None` if the line is not a query.
pub fn answer(text: &str, at: RunAtStep) -> Option<Result<QueryOutput, CommandError>> {
    let line = CommandLine::parse(text).ok()?;
    let (verb, words) = verbs::find(&line).ok()?;
    let VerbFunction::Reads(read) = verb.function else { return None };
    let printed = read(&words, &line, at.cluster).and_then(|print| print(at, &line));
    Some(printed.map(|text| output::finish(text, &line, at.cluster)).map_err(on_one_line))
}
