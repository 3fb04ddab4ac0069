//! The "why" panel: a few sentences, then the working.

use std::collections::BTreeSet;

use super::decision::Decision;
use super::sentence;
use super::tables::{filter, plugin_words, scores, tie};
use super::working::{answers, working};
use crate::cluster::{Cluster, LivePod, NodeId, PodId, PodOrigin};
use crate::controllers::StepDescription;
use crate::kubectl::output::output_of_step;
use crate::model::{Phase, Plugin, Span, words};
use crate::scheduler::{PendingCause, Rejection, grouped, reported};
use crate::simulation::Run;
use crate::view::{Blocker, DomainId, Recorded, Why};

const MOST_OUTPUT_LINES: usize = 400;
const HOLDS_ROOM: &str = "It holds its room on the node, and counts for spread like any other pod.";

pub fn of_start(cluster: &Cluster) -> Why {
    let unplaced = cluster.present_pods().filter(|(_, pod)| pod.status.awaits_node());
    let waiting = unplaced.filter(|(id, _)| !cluster.is_held_by_kueue(*id)).count();
    let placed = cluster.present_pods().filter(|(_, pod)| pod.status.presence().is_some()).count();
    let is_idle = |(id, pod): &(PodId, &LivePod)| {
        pod.status.presence().is_some()
            && (pod.status.phase == Phase::Pending || cluster.cannot_start(*id))
    };
    let idle = cluster.present_pods().filter(is_idle).count();
    let running = match placed {
        0 => String::new(),
        _ if idle > 0 => format!(
            "{} already {}, and {idle} of them {} not run. ",
            words::count(placed, "pod"),
            words::agree(placed, "has a node", "have nodes"),
            words::agree(idle, "does", "do")
        ),
        _ => format!(
            "{} already {}. ",
            words::count(placed, "pod"),
            words::agree(placed, "runs", "run")
        ),
    };
    let summary = match waiting {
        0 => format!("{running}No pod is waiting for a node."),
        _ => format!(
            "{running}{} for the scheduler. It takes one at a time, filters out the nodes that cannot take it, and scores the rest.",
            words::count(waiting, "pod") + words::agree(waiting, " waits", " wait"),
        ),
    };
    let jobs = cluster.waiting_jobs().len();
    let (title, sentence) = match waiting {
        0 if jobs > 0 => (
            words::count(jobs, "job") + words::agree(jobs, " waits", " wait") + " for Kueue",
            "A job has no pods until there is quota and room for all of them.".into(),
        ),
        0 => ("Before the first step".into(), format!("{running}No pod waits for a node.")),
        _ => (
            words::count(waiting, "pod") + words::agree(waiting, " waits", " wait") + " for a node",
            "The scheduler places one pod at a time.".into(),
        ),
    };
    Why { title, sentence, summary, ..Why::default() }
}

pub fn of_description(
    run: &Run,
    cluster: &Cluster,
    step: u32,
    description: &StepDescription,
) -> Why {
    let mut output = output_of_step(run, cluster, step, description);
    // Pods that are treated alike get the same event.
    let records = description.records.chunk_by(|one, next| one.message == next.message);
    output.extend(records.map(|same| format!("{}: {}", same[0].reason, same[0].message)));
    if output.len() > MOST_OUTPUT_LINES {
        let rest = output.split_off(MOST_OUTPUT_LINES).len();
        output.push(format!("… and {}", words::count(rest, "more line")));
    }
    Why {
        title: description.title.clone(),
        pod: description
            .pods
            .first()
            .filter(|pod| description.pods.len() == 1 && !cluster.pods[**pod].status.gone)
            .map(|pod| cluster.pod_key(*pod)),
        sentence: sentence::first_of(&description.summary),
        summary: description.summary.clone(),
        chain: description.chain.clone(),
        working: working(cluster, description),
        output,
        location: description.span.map(|span| run.input.locator.locate(span)),
        ..Why::default()
    }
}

/// A pod that has a node, or has ended, without the scheduler's doing.
pub fn of_unscheduled(run: &Run, cluster: &Cluster, pod: PodId) -> Why {
    let (live, heading) = (&cluster.pods[pod], cluster.pods_heading(&[pod]));
    let is_unstarted = live.facts.origin == PodOrigin::Input && live.status.phase == Phase::Pending;
    let summary: String = match cluster.obstacle_to_start(pod) {
        _ if live.status.phase.is_finished() => {
            "It has finished, so the scheduler no longer sees it.".into()
        }
        _ if live.status.pinned => {
            "It is pinned there in the starting state, so the scheduler was not asked. It counts like any other pod.".into()
        }
        Some(obstacle) => format!("It is scheduled but does not run, because {obstacle}. {HOLDS_ROOM}"),
        None if live.status.attempts > 0 && cluster.is_placed_by_kueue(cluster.class_of(pod)) => {
            "Kueue chose its place when it admitted the job, and gave it a node selector. The scheduler then bound it.".into()
        }
        None if live.status.attempts > 0 && cluster.is_queued(live.facts.workload) => {
            "The scheduler chose its node once Kueue had admitted the job.".into()
        }
        None if is_unstarted => {
            format!("It is scheduled, and is Pending only because its containers have not started. {HOLDS_ROOM}")
        }
        None => {
            "Its manifest names the node, so the scheduler was not asked. Kubernetes never moves a pod that has a node.".into()
        }
    };
    Why {
        title: live
            .status
            .node
            .map_or(heading.clone(), |node| format!("{heading} is on {}", cluster.node_name(node))),
        pod: Some(cluster.pod_key(pod)),
        sentence: sentence::first_of(&summary),
        summary,
        location: Some(run.input.locator.locate(live.facts.lines.spec)),
        ..Why::default()
    }
}

pub fn of_decision(run: &Run, decision: &Decision, all_rows: bool) -> Why {
    let Decision { cluster, plan, explanation, sample: pod, .. } = decision;
    let (heading, facts) = (cluster.pods_heading(&[*pod]), &cluster.pods[*pod].facts);
    let event = explanation.failure.as_ref().map(|failure| failure.message.clone());
    let recorded = facts
        .recorded_message
        .as_ref()
        .filter(|_| cluster.pods[*pod].status.attempts == 0 || !decision.is_attempt);
    let mut why = Why {
        pod: Some(cluster.pod_key(*pod)),
        workload: Some(facts.workload.0),
        recorded: recorded.map(|message| Recorded {
            message: message.to_string(),
            agrees: reported::agrees(message, event.as_deref()),
        }),
        filter: Some(filter(run, decision, all_rows)),
        scores: scores(decision, all_rows),
        location: deciding_lines(decision).map(|span| run.input.locator.locate(span)),
        ..Why::default()
    };
    if !plan.class.spec.gates.is_empty() {
        let summary = format!(
            "It stays out of the queue, waiting for scheduling gates: [{}].",
            plan.class.spec.gates.join(" ")
        );
        return Why {
            title: format!("{heading} is gated"),
            sentence: summary.clone(),
            summary,
            pod: why.pod,
            ..Why::default()
        };
    }
    if event.is_some() {
        let cause = PendingCause::new(cluster, plan, explanation);
        let blockers = cause.blockers.into_iter().map(|each| Blocker {
            domain: DomainId { constraint: each.constraint as u32, domain: each.domain },
            text: each.text,
        });
        let is_tried = decision.is_attempt || cluster.pods[*pod].status.attempts > 0;
        let title =
            format!("{heading} {}", if is_tried { "is Pending" } else { "would be Pending" });
        // With an autoscaler, the question is why no node comes.
        let (refusals, working) = answers(run, cluster, *pod);
        let sentence = refusals.into_iter().next();
        return Why {
            title,
            sentence: sentence.unwrap_or_else(|| sentence::first_of(&cause.summary)),
            working,
            summary: cause.summary,
            blockers: blockers.collect(),
            event,
            ..why
        };
    }
    why.title = decision.chosen.map_or(format!("{heading} waits in the queue"), |node| {
        format!("{heading} goes to {}", cluster.node_name(node))
    });
    let choice = choice_sentence(decision);
    why.sentence = sentence::of_skew(decision).unwrap_or_else(|| sentence::first_of(&choice));
    why.summary = filter_sentence(decision) + &choice;
    why.tie = decision
        .chosen
        .filter(|_| explanation.best.len() > 1)
        .map(|chosen| tie(run, decision, chosen));
    why
}

/// The hard constraint that rejected a node, or else the first soft constraint.
fn deciding_lines(decision: &Decision) -> Option<Span> {
    let (lines, spread) =
        (&decision.cluster.pods[decision.sample].facts.lines, &decision.plan.plugins.spread);
    let of_constraint = |constraint: &crate::scheduler::SpreadConstraint| {
        lines.constraints.get(constraint.position?).copied()
    };
    let mut rejections = decision.explanation.rejected().map(|(_, why)| why);
    let by_constraint = rejections.clone().find_map(|why| match why {
        Rejection::Skew(constraint) | Rejection::MissingLabel(constraint) => {
            of_constraint(&spread.hard[*constraint])
        }
        _ => None,
    });
    let by_other = rejections.find_map(|why| match why.plugin() {
        Plugin::NodeAffinity => lines.node_choice,
        Plugin::InterPodAffinity => lines.pod_affinity,
        Plugin::NodeResourcesFit => lines.resources,
        _ => None,
    });
    by_constraint
        .or(by_other)
        .or_else(|| spread.soft.iter().chain(&spread.hard).find_map(of_constraint))
}

fn filter_sentence(Decision { cluster, plan, explanation, .. }: &Decision) -> String {
    let mut sentences = String::new();
    for (index, constraint) in plan.plugins.spread.hard.iter().enumerate() {
        let full = explanation.rejected().filter(|(_, why)| **why == Rejection::Skew(index));
        let names: BTreeSet<_> = full.map(|(node, _)| constraint.domain_name(node)).collect();
        if !names.is_empty() {
            let (most, level) = (words::count(constraint.spec.max_skew, "pod"), constraint.level());
            let limit = if constraint.lacks_domains() {
                "in it while minDomains is not met".into()
            } else {
                format!("ahead of the emptiest {level}")
            };
            let verb = words::agree(names.len(), "is", "are");
            sentences += &format!(
                "{} {verb} not allowed, because no {level} may have more than {most} {limit}. ",
                words::list(names.iter())
            );
        }
    }
    let others = explanation
        .rejected()
        .filter(|(_, why)| !matches!(why, Rejection::Skew(_)))
        .map(|(node, why)| (node, why.clone()));
    let others = grouped(cluster, plan, others);
    if !others.is_empty() {
        sentences += &format!(
            "{}. ",
            others.strip_prefix("each of").map_or(others.clone(), |rest| format!("Each of{rest}"))
        );
    }
    sentences
}

fn choice_sentence(Decision { cluster, explanation, chosen, .. }: &Decision) -> String {
    if explanation.is_on_nominated_node {
        return "Its nominated node now passes the filters, so no other node is tried.".into();
    }
    let (left, best) = (explanation.feasible().count(), &explanation.best);
    let names = words::list(best.iter().map(|node| cluster.node_name(*node)));
    let among = if left == explanation.verdicts.len() {
        format!("All {left} nodes pass the filters")
    } else {
        format!("{left} of {} nodes pass the filters", explanation.verdicts.len())
    };
    let verdict = match best.len() {
        _ if left == 1 => {
            return format!(
                "{names} is the only node that passes the filters, so nothing is scored."
            );
        }
        tied if tied == left => {
            return format!(
                "{among}, and they score the same, so the scheduler picks one at random."
            );
        }
        1 => format!("{among}, and {names} scores highest"),
        _ => format!("{among}, and {names} tie for the best score"),
    };
    let scores_of = |wanted: NodeId| {
        explanation
            .feasible()
            .find(|(node, _)| *node == wanted)
            .map_or(&[][..], |(_, scores)| scores)
    };
    let winner = scores_of(chosen.unwrap_or(best[0]));
    let spread =
        explanation.scorers.iter().position(|(plugin, _)| *plugin == Plugin::PodTopologySpread);
    let better_spread = spread.and_then(|column| {
        explanation
            .feasible()
            .filter(|(_, scores)| scores[column] > winner[column])
            .max_by_key(|(_, scores)| scores[column])
    });
    let top: i64 = winner.iter().sum();
    let runner_up = explanation
        .feasible()
        .filter(|(_, scores)| scores.iter().sum::<i64>() < top)
        .max_by_key(|(_, scores)| scores.iter().sum::<i64>());
    let rival = better_spread.or(runner_up).map_or(winner, |(_, scores)| scores);
    let lead = (0..winner.len())
        .max_by_key(|column| winner[*column] - rival[*column])
        .map_or("", |column| plugin_words(explanation.scorers[column].0).1);
    let hash = if best.len() > 1 { " The scheduler picks one at random." } else { "" };
    match better_spread {
        Some((node, _)) => format!(
            "{verdict}: the soft constraint prefers {}, but {lead} outweighs it.{hash}",
            cluster.node_name(node)
        ),
        None => format!("{verdict}, because of {lead}.{hash}"),
    }
}
