//! Why placed pods are further apart than maxSkew. The scheduler's view of the last pod to join the
//! fullest domain tells.

use crate::advice::context::{LintContext, Relation, domain_names, domain_of};
use crate::advice::finding::Finding;
use crate::advice::fixes::candidates;
use crate::cluster::{NodeId, PodId};
use crate::model::{Code, Plugin, words};
use crate::scheduler::{SpreadConstraint, grouped};
use crate::simulation::{Replay, Run};

const REBALANCE: &str =
    "Once there is room, a rollout restart or the descheduler spreads them again.";

pub fn diagnose(
    run: &Run,
    context: &LintContext,
    constraint: &SpreadConstraint,
) -> Option<Finding> {
    let spread = context.spread(constraint);
    // Beside another workload's pods, it is the selector that is at fault, if anything is.
    if spread.skew() <= constraint.spec.max_skew
        || !context.counted_by(constraint, Relation::Foreign).is_empty()
    {
        return None;
    }
    let (fullest, emptiest) =
        (spread.domains_with(spread.most()), spread.domains_with(spread.fewest()));
    let status = |pod: &PodId| context.cluster.pods[*pod].status;
    let is_crowded = |pod: &PodId| {
        status(pod).node.is_some_and(|node| fullest.contains(&domain_of(constraint, node)))
    };
    let crowded = context.pods_under(constraint).into_iter().filter(is_crowded);
    let last = crowded.max_by_key(|pod| status(pod).decided_at)?;
    let decided = run.step(status(&last).decided_at).map(|step| {
        let mut replay = Replay::default();
        replay.seek(run, step.begin as usize);
        decision(&LintContext::about(&replay.cluster, last), context, constraint, last)
    });
    let mut finding = match decided {
        Some(Some(finding)) => Finding { step: Some(status(&last).decided_at), ..finding },
        Some(None) => drifted(
            "Each pod went to an allowed node, but pods have left or nodes have come since.",
        ),
        None => drifted("The input has them placed so."),
    };
    finding.introduce(&format!("{} is spread {spread} by {}", context.name(), constraint.level()));
    let nodes = context.nodes_in(constraint, &[fullest, emptiest].concat());
    Some(finding.on(context, constraint).nodes(nodes))
}

fn drifted(history: &str) -> Finding {
    let reason = format!("{history} A constraint is checked only when a pod is scheduled.");
    Finding::note(Code::NeverRebalanced, "placed pods never move", reason).hint(REBALANCE)
}

/// `then` is the workload as it stood just before `pod` was placed. `None` if it was placed evenly.
fn decision(
    then: &LintContext,
    now: &LintContext,
    constraint_now: &SpreadConstraint,
    pod: PodId,
) -> Option<Finding> {
    let constraint =
        then.constraints().find(|constraint| constraint.position == constraint_now.position)?;
    let chosen = now.cluster.pods[pod].status.node?;
    let (spread, title) = (then.spread(constraint), now.cluster.pod_title(pod));
    let count_at = |node: NodeId| {
        let held = spread.counts.iter().find(|(domain, _)| *domain == domain_of(constraint, node));
        held.map_or(0, |(_, count)| *count)
    };
    if count_at(chosen) + 1 - spread.fewest() <= constraint.spec.max_skew {
        // It was even among the domains open to it, so the gap is to one that has opened since.
        let spread = now.spread(constraint_now);
        let closed = now.nodes_in(constraint_now, &spread.domains_with(spread.fewest()));
        return unavailable(then, &closed, &title)
            .filter(|_| !closed.iter().any(|node| then.open.contains(node)));
    }
    let emptiest = spread.domains_with(spread.fewest());
    let (names, place) = (domain_names(constraint, &emptiest), constraint.domain_name(chosen));
    let spare = then.nodes_in(constraint, &emptiest);
    let hides_the_gap =
        spare.iter().all(|node| constraint.domain_counts.at(*node) > spread.fewest());
    if hides_the_gap && !then.counted_by(constraint, Relation::OtherRevision).is_empty() {
        let reason = format!(
            "The selector also matches the previous revision. Its pods made {names} look no emptier, so {title} went to {place}, and stays there when they leave."
        );
        let finding = Finding::warning(Code::OldRevisionCounted, "old pods were counted", reason);
        return Some(finding.propose(candidates::count_by_revision(now)));
    }
    let feasible = then.explanation.feasible();
    let rivals = feasible.clone().filter(|(node, _)| spare.contains(node));
    let Some((rival, scores)) = rivals.max_by_key(|(_, scores)| scores.iter().sum::<i64>()) else {
        return unavailable(then, &spare, &title);
    };
    let (_, winning) = feasible.clone().find(|(node, _)| *node == chosen)?;
    let leads = then.explanation.scorers.iter().zip(winning.iter().zip(scores));
    let leads: Vec<_> = leads.map(|((plugin, _), (won, lost))| (*plugin, won - lost)).collect();
    let (strongest, lead) = leads.iter().copied().max_by_key(|(_, lead)| *lead)?;
    let spread_lead = leads.iter().find(|(plugin, _)| *plugin == Plugin::PodTopologySpread);
    let preference = spread_lead.map_or(0, |(_, lead)| -lead);
    let [rival, chosen] = [rival, chosen].map(|node| then.cluster.node_name(node));
    let contest = match preference > 0 {
        true => format!(
            "it favoured {rival} by {}, but {} favoured {chosen} by {lead}",
            words::count(preference, "point"),
            strongest.name()
        ),
        false => {
            format!("added to the other soft constraints, it did not put {rival} ahead of {chosen}")
        }
    };
    let reason = format!("ScheduleAnyway is only one score among several. For {title} {contest}.");
    let finding =
        Finding::warning(Code::SoftRuleOutscored, "the soft constraint was outscored", reason);
    Some(finding.harmful_if(preference > 0).propose(candidates::harden(constraint_now)))
}

/// `None` if none of the nodes existed then.
fn unavailable(then: &LintContext, nodes: &[NodeId], title: &str) -> Option<Finding> {
    let rejected = then.explanation.rejected().filter(|(node, _)| nodes.contains(node));
    let why = grouped(then.cluster, &then.plan, rejected.map(|(node, why)| (node, why.clone())));
    let reason = format!("When {title} was placed: {why}. Placed pods never move.");
    let finding = Finding::note(Code::DomainUnavailable, "the emptiest could not be used", reason);
    (!why.is_empty()).then(|| finding.hint(REBALANCE))
}
