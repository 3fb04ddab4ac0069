//! kubectl's read-only commands, in its layout.

pub(super) mod describe;
pub(super) mod describe_node;
mod events;
pub(super) mod get;
mod group_columns;
mod inline;
pub(super) mod json;
pub(super) mod objects;
mod pipe;
mod replica_autoscalers;
mod rows;
pub mod table;
mod workload_columns;

pub use inline::inline;

use crate::cluster::Cluster;
use crate::controllers::StepDescription;
use crate::kubectl::{self, CommandLine};
use crate::simulation::Run;

/// A run, and its cluster at one step.
#[derive(Clone, Copy)]
pub struct RunAtStep<'a> {
    pub run: &'a Run,
    pub cluster: &'a Cluster,
    pub step: u32,
}

pub struct QueryOutput {
    pub text: String,
    /// What was left out, or where to look instead.
    pub note: Option<String>,
}

/// Sends a query's text through its pipe, and says so if nothing was found.
pub(super) fn finish(text: String, line: &CommandLine, cluster: &Cluster) -> QueryOutput {
    let mut output = pipe::through(text, &line.pipe);
    if output.text.is_empty() && line.pipe.is_empty() {
        output.text = line.namespace().map_or("No resources found\n".into(), |namespace| {
            format!("No resources found in {} namespace.\n", inline(&namespace))
        });
        let has_others = cluster
            .classes
            .iter()
            .any(|(_, live)| Some(&live.class.namespace) != line.namespace().as_ref());
        output.note = (has_others && line.namespace().is_some())
            .then(|| "Other namespaces have pods: add -A or -n NAMESPACE.".into());
    }
    output
}

/// What a step prints. A read-only command's output is made only now.
pub fn output_of_step(
    run: &Run,
    cluster: &Cluster,
    step: u32,
    description: &StepDescription,
) -> Vec<String> {
    let index =
        run.commands.iter().position(|command| command.is_query && command.first_step == step);
    let at = RunAtStep { run, cluster, step };
    match index.and_then(|index| kubectl::answer(&run.scenario.commands[index], at)) {
        Some(Ok(QueryOutput { text, note })) => {
            text.lines().map(str::to_owned).chain(note).collect()
        }
        Some(Err(error)) => vec![inline(&error.message)],
        None => description.output.iter().map(|line| inline(line)).collect(),
    }
}

impl RunAtStep<'_> {
    fn age(self, since: i64) -> String {
        crate::model::words::duration((self.cluster.now - since).max(0) as u64)
    }
}
