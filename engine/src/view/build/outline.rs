//! What holds for a whole run.

use std::collections::BTreeSet;

use super::group_moves::group_moves;
use super::waits::waits;
use crate::cluster::{PodId, PodOrigin};
use crate::controllers::StepKind;
use crate::kubectl;
use crate::model::{Code, Labels, Source, words};
use crate::simulation::{ClusterSource, Ending, Run, SharedText};
use crate::view::{CommandMark, CommandOutcome, Completion, Outline, Timeline};

const MOST_KEYS: usize = 200;

pub fn outline(run: &Run) -> Outline {
    let cluster = run.cluster();
    let unmet = &run.input.unmet;
    Outline {
        diagnostics: run.diagnostics(),
        timeline: run.is_simulated().then(|| timeline(run)),
        completion: completion(run),
        fit: (!unmet.is_empty()).then(|| {
            format!("Add {} to the nodes", words::list(unmet.iter().map(|need| need.name())))
        }),
        meant_keys: Some(words::list(run.input.corrections.values())).filter(|it| !it.is_empty()),
        has_pasted_nodes: run.input.has_pasted_nodes,
        starts_empty: run.input.starts_empty,
        nodes_yaml: nodes_yaml(run),
        node_label_keys: keys_of(cluster.nodes.iter().map(|(_, live)| &live.node.labels)),
        pod_label_keys: keys_of(cluster.classes.iter().map(|(_, live)| &live.class.labels)),
    }
}

fn nodes_yaml(run: &Run) -> String {
    let is_pasted = run.input.has_pasted_nodes && run.scenario.cluster == ClusterSource::Unchosen;
    let is_large = match &run.scenario.cluster {
        ClusterSource::Nodes(text) => text.is_large(),
        _ => is_pasted && run.input.locator.text(Source::Manifests).len() > SharedText::LARGE_BYTES,
    };
    if is_large { String::new() } else { crate::editing::nodes_yaml(run) }
}

fn keys_of<'a>(label_sets: impl Iterator<Item = &'a Labels>) -> Vec<String> {
    let keys: BTreeSet<_> = label_sets.flat_map(Labels::iter).map(|(key, _)| key).collect();
    keys.into_iter().take(MOST_KEYS).map(ToString::to_string).collect()
}

/// The pod that a dump opens on: the first that was Pending in the dumped cluster.
pub fn opening_pod(run: &Run) -> Option<PodId> {
    first_pending_of_dump(run).map(|(_, pod)| pod)
}

fn first_pending_of_dump(run: &Run) -> Option<(u32, PodId)> {
    let cluster = run.cluster();
    let attempts =
        (1..).zip(&run.steps()[..run.placement_steps as usize]).filter_map(|(number, step)| {
            match step.what {
                StepKind::Scheduled { pod, node } => Some((number, pod, node)),
                StepKind::Described(_) => None,
            }
        });
    let is_dumped = |pod: PodId| {
        let facts = &cluster.pods[pod].facts;
        facts.origin == PodOrigin::Input
            && (facts.recorded_message.is_some() || facts.created < 0 || facts.revision.is_some())
    };
    attempts
        .filter(|(_, pod, _)| is_dumped(*pod))
        .min_by_key(|(_, _, node)| node.is_some())
        .map(|(number, pod, _)| (number, pod))
}

fn timeline(run: &Run) -> Timeline {
    let mark = |(done, text): (&crate::simulation::CommandRun, &String)| CommandMark {
        text: kubectl::first_line(text),
        first_step: done.first_step,
        last_step: done.last_step,
        time_ms: run.step(done.first_step).map_or(0, |step| step.time as u64),
        outcome: match done.ending.clone() {
            Ending::Done => CommandOutcome::Done,
            Ending::Stuck(why) => CommandOutcome::Stuck(why),
            Ending::Failed(why) => CommandOutcome::Failed(why),
        },
    };
    Timeline {
        steps: run.last_step(),
        placement_steps: run.placement_steps,
        end_ms: run.cluster().now as u64,
        has_autoscaler: run.cluster().fleet.is_used(),
        commands: run.commands.iter().zip(&run.scenario.commands).map(mark).collect(),
        waits: waits(run),
        group_moves: group_moves(run).into_iter().map(|own| own.steps).collect(),
        rollable: (run.cluster().workloads.iter())
            .filter(|(_, live)| live.spec.kind.can_roll())
            .map(|(_, live)| live.spec.target())
            .collect(),
        opens_on: first_pending_of_dump(run).map(|(step, pod)| (step, run.cluster().pod_key(pod))),
    }
}

fn completion(run: &Run) -> Option<Completion> {
    let (reading, diagnostics) = (&run.input.reading, &run.input.diagnostics);
    let own = diagnostics.iter().filter(|diagnostic| {
        diagnostic.location.is_some_and(|span| span.source == Source::Manifests)
    });
    let completion = Completion {
        assumptions: own
            .clone()
            .filter_map(|diagnostic| {
                if diagnostic.code == Code::Assumed {
                    Some(diagnostic.message.clone())
                } else {
                    diagnostic.repair.clone()
                }
            })
            .collect(),
        fragment_replicas: reading.fragment_replicas,
        lone_pod: reading.lone_pod,
        repaired: own.clone().any(|diagnostic| diagnostic.repair.is_some()),
        has_prose: own.clone().any(|diagnostic| diagnostic.code == Code::Prose)
            && !reading.documents.is_empty(),
    };
    let is_useful = !reading.rewrites.is_empty()
        || !reading.additions.is_empty()
        || completion.lone_pod
        || completion.has_prose;
    // A count that stops the run must stay within reach.
    let is_open = run.is_simulated() || run.scenario.assume.replicas.is_some();
    (is_useful && is_open).then_some(completion)
}
