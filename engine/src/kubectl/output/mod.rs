//! kubectl's read-only commands, in its layout.

mod describe;
mod events;
mod get;
mod json;
mod objects;
mod pipe;
pub mod table;

use crate::cluster::Cluster;
use crate::controllers::StepDescription;
use crate::kubectl::{self, Action, CommandError, Query, View};
use crate::simulation::Run;

/// A run, and its cluster at one step.
#[derive(Clone, Copy)]
pub struct Moment<'a> {
    pub run: &'a Run,
    pub cluster: &'a Cluster,
    pub step: u32,
}

pub struct Output {
    pub text: String,
    /// What was left out, or where to look instead.
    pub note: Option<String>,
}

pub fn answer(moment: Moment, Query { line, view }: &Query) -> Result<Output, CommandError> {
    let text = match view {
        View::DescribePods(pods) => pods
            .iter()
            .take(describe::MOST_PODS)
            .map(|pod| describe::pod(moment, *pod))
            .collect::<Vec<_>>()
            .join("\n\n"),
        View::RolloutStatus(workloads) => {
            workloads.iter().map(|id| get::rollout_status(moment.cluster, *id)).collect()
        }
        _ => get::get(moment, view, line)?,
    };
    let mut output = pipe::through(text, &line.pipe);
    if output.text.is_empty() && line.pipe.is_empty() {
        output.text = line.namespace().map_or("No resources found\n".into(), |namespace| {
            format!("No resources found in {namespace} namespace.\n")
        });
        let has_others = moment
            .cluster
            .classes
            .iter()
            .any(|(_, live)| Some(&live.class.namespace) != line.namespace().as_ref());
        output.note = (has_others && line.namespace().is_some())
            .then(|| "Other namespaces have pods: add -A or -n NAMESPACE.".into());
    }
    Ok(output)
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
    let Some(Ok(Action::Query(query))) =
        index.map(|index| kubectl::resolve(&run.scenario.commands[index], cluster))
    else {
        return description.output.clone();
    };
    match answer(Moment { run, cluster, step }, &query) {
        Ok(Output { text, note }) => text.lines().map(str::to_owned).chain(note).collect(),
        Err(problem) => vec![problem.message],
    }
}

impl Moment<'_> {
    fn age(self, since: i64) -> String {
        crate::model::words::duration((self.cluster.now - since).max(0) as u64)
    }
}
