//! How a run ends.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::decision::Decision;
use super::frame::{description_of, newest_pod};
use super::{queues, sentence, why};
use crate::cluster::{Cluster, Failure, PodId, Table, WorkloadId};
use crate::controllers::{ActionKind, StepDescription};
use crate::model::{keys, words};
use crate::simulation::{CommandRun, Ending, Run};
use crate::view::{RunOutcome, Why};

const MOST_LISTED_DOMAINS: usize = 8;

pub fn outcome(run: &Run, workload: Option<WorkloadId>) -> RunOutcome {
    let cluster = run.cluster();
    if let Some((command, stuck)) = stuck_step(run) {
        return RunOutcome { headline: stuck_headline(command, stuck), is_trouble: true };
    }
    let waiting = queues::headline(cluster);
    if let Some(headline) = waiting.filter(|_| pending_pod(cluster, None).is_none()) {
        return RunOutcome { headline, is_trouble: true };
    }
    let Some(workload) = workload else {
        return RunOutcome { headline: "No pod runs".into(), is_trouble: false };
    };
    let troubles = troubles(cluster, workload);
    let is_trouble = !troubles.is_empty();
    let clauses: Vec<_> = [running(cluster, workload)].into_iter().chain(troubles).collect();
    let headline = match cluster.workloads.len() {
        1 => words::capitalised(&clauses.join("; ")),
        _ => format!("{}: {}", cluster.workloads[workload].spec.name, clauses.join("; ")),
    };
    RunOutcome { headline, is_trouble }
}

/// A pod that is left without a node, of this workload if it has one.
pub fn pending_pod(cluster: &Cluster, workload: Option<WorkloadId>) -> Option<PodId> {
    let all = cluster.workloads.iter().map(|(id, _)| id);
    let with_pending =
        workload.into_iter().chain(all).filter(|id| cluster.workloads[*id].counts.unplaced > 0);
    let mut pods = with_pending.flat_map(|id| &cluster.workloads[id].pods).copied();
    pods.find(|pod| cluster.pods[*pod].status.awaits_node() && !cluster.is_held_by_kueue(*pod))
}

/// `decision` is about the Pending pod if there is one, and otherwise about one more pod.
pub fn explanation(
    run: &Run,
    outcome: &RunOutcome,
    workload: Option<WorkloadId>,
    decision: Option<&Decision>,
    all_rows: bool,
) -> Why {
    let mut why = match decision {
        Some(pending) if pending.pod.is_some() => of_pending(run, pending, all_rows),
        _ => queues::explanation(run).unwrap_or_else(|| Why {
            sentence: decision
                .map(sentence::of_spread)
                .or_else(|| queues::all_admitted(run.cluster()))
                .or_else(|| sentence::of_groups(run.cluster(), workload?))
                .unwrap_or_default(),
            ..Why::default()
        }),
    };
    if let Some((_, stuck)) = stuck_step(run) {
        why.sentence = stuck_sentence(stuck);
        why.chain = stuck.chain.clone();
        why.output = stuck.output.iter().map(|line| crate::kubectl::output::inline(line)).collect();
    } else if let Some((_, CommandRun { ending: Ending::Failed(reason), .. })) = last_command(run) {
        why.sentence = format!("The last command was refused: {reason}");
    } else if decision.is_none_or(|decision| decision.pod.is_none())
        && let Some(Failure::PodsRefused(sentence) | Failure::JobFailed(sentence)) =
            run.cluster().workloads.iter().find_map(|(_, live)| live.failure.as_ref())
    {
        why.sentence = sentence.to_string();
    }
    if let Some(report) = last_command(run).and_then(|(_, command)| run.upgrade_report(command)) {
        let cause = if outcome.is_trouble { why.sentence.as_str() } else { "" };
        why.sentence = format!("{report} {cause}").trim_end().into();
    }
    Why { title: outcome.headline.clone(), ..why }
}

/// The pod may belong to another workload than the one that the headline is about.
fn of_pending(run: &Run, pending: &Decision, all_rows: bool) -> Why {
    let (why, workloads) = (why::of_decision(run, pending, all_rows), &pending.cluster.workloads);
    if workloads.len() == 1 {
        return why;
    }
    let name = &workloads[pending.plan.class.workload].spec.name;
    Why { sentence: format!("{name}: {}", why.sentence), ..why }
}

/// A rollout's first cause only says how far it came. The next two say why it stopped.
fn stuck_sentence(stuck: &StepDescription) -> String {
    match &stuck.chain[..] {
        [] => stuck.summary.clone(),
        [_, causes @ ..] if stuck.workload.is_some() && !causes.is_empty() => {
            causes[..causes.len().min(2)].join(" ")
        }
        [first, ..] => first.clone(),
    }
}

/// The last one that is not a query, with its text.
fn last_command(run: &Run) -> Option<(&String, &CommandRun)> {
    run.scenario.commands.iter().zip(&run.commands).rfind(|(_, command)| !command.is_query)
}

/// A command that was stuck earlier may have been freed since, so only the last one counts.
/// Without commands, only autoscaling in a cycle does.
fn stuck_step(run: &Run) -> Option<(&str, &StepDescription)> {
    let stuck_among = |steps: RangeInclusive<u32>| {
        let described = steps.filter_map(|step| description_of(run, step));
        described.filter(|step| step.kind == ActionKind::Stuck)
    };
    match last_command(run) {
        Some((text, CommandRun { first_step, last_step, ending: Ending::Stuck(_), .. })) => {
            Some((text, stuck_among(*first_step..=*last_step).next()?))
        }
        None if run.cluster().fleet.is_used() => {
            Some(("", stuck_among(1..=run.placement_steps).find(|it| it.workload.is_none())?))
        }
        _ => None,
    }
}

/// A drain stops at one node, but the user may have asked for a zone.
fn stuck_headline(command: &str, stuck: &StepDescription) -> String {
    let is_drain = stuck.workload.is_none() && !stuck.chain.is_empty();
    match selected_domain(command) {
        Some(domain) if is_drain => format!("The drain of {domain} is stuck"),
        _ => stuck.title.clone(),
    }
}

/// The value in a command's selector, if that is one `key=value`.
fn selected_domain(command: &str) -> Option<&str> {
    let (_, rest) = command.split_once(" --selector").or_else(|| command.split_once(" -l"))?;
    let selector = rest.trim_start_matches('=').split_whitespace().next()?;
    let (_, value) = selector.trim_matches(['"', '\'']).rsplit_once('=')?;
    (!value.is_empty() && !selector.contains(['!', ','])).then_some(value)
}

/// "6 pods run, 2-2-2"
fn running(cluster: &Cluster, workload: WorkloadId) -> String {
    let ready = cluster.workloads[workload].counts.ready;
    let key = spread_key(cluster, workload);
    let counts = ready_pods_by(cluster, workload, key);
    let (fewest, most) = (counts.iter().min().unwrap_or(&0), counts.iter().max().unwrap_or(&0));
    let spread = match counts.len() {
        _ if ready == 0 => return "no pod runs".into(),
        0 | 1 => String::new(),
        2..=MOST_LISTED_DOMAINS => {
            format!(", {}", counts.iter().map(u32::to_string).collect::<Vec<_>>().join("-"))
        }
        _ if fewest == most => format!(", {most} per {}", keys::level(key)),
        _ => format!(", {fewest} to {most} per {}", keys::level(key)),
    };
    format!(
        "{} {}{spread}",
        words::count(ready, "pod"),
        words::agree(ready as usize, "runs", "run")
    )
}

/// The key of the constraint that the picture opens on, or else the zone.
fn spread_key(cluster: &Cluster, workload: WorkloadId) -> &str {
    let own =
        newest_pod(cluster, workload).map_or(&[][..], |pod| &cluster.class_of(pod).spec.spread);
    let first =
        own.iter().min_by_key(|constraint| (!constraint.hard, constraint.key == keys::HOSTNAME));
    first.map_or(keys::ZONE, |constraint| &constraint.key)
}

/// In the picture's order. Empty if a pod is on a node without the label, since the sum would be wrong.
fn ready_pods_by(cluster: &Cluster, workload: WorkloadId, key: &str) -> Vec<u32> {
    let mut on_node = Table::filled(cluster.nodes.len(), 0);
    for pod in &cluster.workloads[workload].pods {
        let status = &cluster.pods[*pod].status;
        if let Some(node) = status.node.filter(|_| status.is_active() && status.is_ready()) {
            on_node[node] += 1;
        }
    }
    let mut counts = BTreeMap::new();
    for (node, live) in cluster.live_nodes() {
        let pods = on_node[node];
        match live.node.labels.get(key) {
            Some(domain) => *counts.entry(domain).or_default() += pods,
            None if pods > 0 => return Vec::new(),
            None => {}
        }
    }
    counts.into_values().collect()
}

/// "2 are Pending", and the same of other workloads.
fn troubles(cluster: &Cluster, workload: WorkloadId) -> Vec<String> {
    let clause = |pods: u32, state: &str| {
        (pods > 0).then(|| format!("{pods} {} {state}", words::agree(pods as usize, "is", "are")))
    };
    let counts = cluster.workloads[workload].counts;
    let others =
        cluster.workloads.iter().filter(|(id, live)| *id != workload && live.counts.unplaced > 0);
    let names: Vec<_> = others.map(|(_, live)| &live.spec.name).collect();
    let of_others = (!names.is_empty()).then(|| {
        format!("{} {} Pending pods", words::list(&names), words::agree(names.len(), "has", "have"))
    });
    let failure = cluster.workloads[workload].failure.as_ref().map(|failure| match failure {
        Failure::PodsRefused(_) => "new pods are refused".into(),
        Failure::JobFailed(_) => "the Job has failed".into(),
    });
    [
        failure,
        clause(counts.unplaced, "Pending"),
        clause(counts.active - counts.unplaced - counts.ready, "not Ready"),
        clause(counts.terminating, "Terminating"),
        clause(counts.ready - cluster.serving_pods(workload), "not in a whole group"),
        of_others,
    ]
    .into_iter()
    .flatten()
    .collect()
}
