//! Why placed pods are further apart than maxSkew. The scheduler's view of the last pod to join the
//! fullest domain tells.

use crate::advice::concern::Concern;
use crate::advice::fixes::remedy;
use crate::advice::subject::{Kin, Subject, domain_names, domain_of};
use crate::cluster::{NodeId, PodId};
use crate::model::{Gather, Plugin, words};
use crate::scheduler::{SpreadRule, grouped};
use crate::simulation::{Replay, Run};

const REBALANCE: &str =
    "Once there is room, a rollout restart or the descheduler spreads them again.";

pub fn diagnose(run: &Run, subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    let spread = subject.spread(rule);
    // Beside another workload's pods, it is the selector that is at fault, if anything is.
    if spread.skew() <= rule.constraint.max_skew
        || !subject.counted_by(rule, Kin::Foreign).is_empty()
    {
        return None;
    }
    let (fullest, emptiest) =
        (spread.domains_with(spread.most()), spread.domains_with(spread.fewest()));
    let status = |pod: &PodId| subject.cluster.pods[*pod].status;
    let is_crowded =
        |pod: &PodId| status(pod).node.is_some_and(|node| fullest.contains(&domain_of(rule, node)));
    let crowded = subject.pods_under(rule).into_iter().filter(is_crowded);
    let last = crowded.max_by_key(|pod| status(pod).decided_at)?;
    let decided = run.step(status(&last).decided_at).map(|step| {
        let mut replay = Replay::default();
        replay.seek(run, step.begin as usize);
        decision(&Subject::about(&replay.cluster, last), subject, rule, last)
    });
    let concern = match decided {
        Some(Some(concern)) => Concern { step: Some(status(&last).decided_at), ..concern },
        Some(None) => {
            drifted("Each pod went to a fit place, but pods have left or nodes have come since.")
        }
        None => drifted("The input has them placed so."),
    };
    let title =
        format!("{} is spread {spread} by {}: {}", subject.name(), rule.level(), concern.title);
    let nodes = subject.nodes_in(rule, &[fullest, emptiest].concat());
    Some(Concern { title, ..concern }.on(subject, rule).nodes(nodes))
}

fn drifted(history: &str) -> Concern {
    let reason = format!("{history} A rule is checked only when a pod is scheduled.");
    Concern::note("never-rebalanced", "placed pods never move", reason).hint(REBALANCE)
}

/// `then` is the subject as it stood just before `pod` was placed. `None` if it was placed evenly.
fn decision(then: &Subject, now: &Subject, rule_now: &SpreadRule, pod: PodId) -> Option<Concern> {
    let rule = then.rules().find(|rule| rule.position == rule_now.position)?;
    let chosen = now.cluster.pods[pod].status.node?;
    let (spread, title) = (then.spread(rule), now.cluster.pod_title(pod));
    let count_at = |node: NodeId| {
        let held = spread.counts.iter().find(|(domain, _)| *domain == domain_of(rule, node));
        held.map_or(0, |(_, count)| *count)
    };
    if count_at(chosen) + 1 - spread.fewest() <= rule.constraint.max_skew {
        // It was even among the domains open to it, so the gap is to one that has opened since.
        let spread = now.spread(rule_now);
        let closed = now.nodes_in(rule_now, &spread.domains_with(spread.fewest()));
        return unavailable(then, &closed, &title)
            .filter(|_| !closed.iter().any(|node| then.open.contains(node)));
    }
    let emptiest = spread.domains_with(spread.fewest());
    let (names, place) = (domain_names(rule, &emptiest), rule.domain_name(chosen));
    let spare = then.nodes_in(rule, &emptiest);
    let hides_the_gap = spare.iter().all(|node| rule.tally.at(*node) > spread.fewest());
    if hides_the_gap && !then.counted_by(rule, Kin::OtherRevision).is_empty() {
        let reason = format!(
            "The selector also matches the previous revision. Its pods made {names} look no emptier, so {title} went to {place}, and stays there when they leave."
        );
        let concern = Concern::warning("old-revision-counted", "old pods were counted", reason);
        return Some(concern.propose(remedy::count_by_revision(now)));
    }
    let feasible = then.explanation.feasible();
    let rivals = feasible.clone().filter(|(node, _)| spare.contains(node));
    let Some((rival, scores)) = rivals.max_by_key(|(_, scores)| scores.iter().sum::<i64>()) else {
        return unavailable(then, &spare, &title);
    };
    let (_, winning) = feasible.clone().find(|(node, _)| *node == chosen)?;
    let leads = then.explanation.scorers.iter().zip(winning.iter().zip(scores));
    let leads: Vec<_> = leads.map(|((plugin, _), (won, lost))| (*plugin, won - lost)).gather();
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
        false => format!("added to the other soft rules, it did not put {rival} ahead of {chosen}"),
    };
    let reason = format!("ScheduleAnyway is only one score among several. For {title} {contest}.");
    let concern = Concern::warning("soft-rule-outscored", "the soft rule was outscored", reason);
    Some(concern.harmful_if(preference > 0).propose(remedy::harden(rule_now)))
}

/// `None` if none of the nodes existed then.
fn unavailable(then: &Subject, nodes: &[NodeId], title: &str) -> Option<Concern> {
    let rejected = then.explanation.rejected().filter(|(node, _)| nodes.contains(node));
    let why = grouped(then.cluster, &then.plan, rejected.map(|(node, why)| (node, why.clone())));
    let reason = format!("As things stood when {title} was placed: {why}. Placed pods never move.");
    let concern = Concern::note("domain-unavailable", "the emptiest could not be used", reason);
    (!why.is_empty()).then(|| concern.hint(REBALANCE))
}
