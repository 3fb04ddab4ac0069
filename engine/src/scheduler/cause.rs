//! Pending pods in plain words.

use super::{Explanation, NodeResult, Plan, Rejection, SpreadConstraint};
use crate::cluster::{Cluster, NodeId};
use crate::model::{Text, words};

/// Why a pod fits nowhere.
pub struct PendingCause {
    /// A sentence or two.
    pub summary: String,
    pub blockers: Vec<BlockingDomain>,
}

/// A domain that holds a hard constraint's minimum down although the pod cannot go there.
pub struct BlockingDomain {
    pub constraint: usize,
    pub domain: u32,
    pub text: String,
}

const MOST_BLOCKERS: usize = 4;

impl PendingCause {
    pub fn new(cluster: &Cluster, plan: &Plan, explanation: &Explanation) -> Self {
        if let Some((_, NodeResult::Untried(reason))) = explanation.verdicts.first() {
            return Self {
                summary: format!("No node was even tried: {reason}."),
                blockers: Vec::new(),
            };
        }
        let binding = |(index, _): &(usize, &SpreadConstraint)| {
            explanation.rejected().any(|(_, why)| *why == Rejection::Skew(*index))
        };
        let constraints: Vec<_> =
            plan.plugins.spread.hard.iter().enumerate().filter(binding).collect();
        let blockers: Vec<_> = constraints
            .iter()
            .flat_map(|(index, constraint)| blockers(cluster, plan, *index, constraint))
            .take(MOST_BLOCKERS)
            .collect();
        let summary = match (
            constraints.iter().find(|(_, constraint)| constraint.lacks_domains()),
            blockers.first(),
        ) {
            (Some((_, constraint)), _) => format!(
                "The {} constraint asks for {} domains and finds {}, so the minimum is taken as 0 and no {0} may hold more than {}.",
                constraint.level(),
                constraint.spec.min_domains,
                constraint.domains.len(),
                words::count(constraint.spec.max_skew, "pod"),
            ),
            (None, Some(first)) => {
                let constraint = &plan.plugins.spread.hard[first.constraint];
                let lowest: Vec<_> = constraint
                    .lowest_domains()
                    .map(|domain| &constraint.domain_counts.topology.names[domain as usize])
                    .collect();
                format!(
                    "{} still {} for the {} constraint, with {}, but cannot take the pod, and anywhere else the skew would exceed maxSkew {}.",
                    words::list(&lowest),
                    words::agree(lowest.len(), "counts", "count"),
                    constraint.level(),
                    words::count(constraint.minimum, "pod"),
                    constraint.spec.max_skew,
                )
            }
            (None, None) if explanation.verdicts.is_empty() => "The cluster has no nodes.".into(),
            (None, None) => format!(
                "No node passes the filters: {}.",
                grouped(cluster, plan, explanation.rejected().map(|(id, why)| (id, why.clone())))
            ),
        };
        Self { summary: with_preemption(summary, cluster, plan, explanation), blockers }
    }
}

/// Adds what preemption does, or is doing, for the pod.
fn with_preemption(
    cause: String,
    cluster: &Cluster,
    plan: &Plan,
    explanation: &Explanation,
) -> String {
    let awaited = plan.incoming.into_iter().flat_map(|pod| cluster.victims_awaited_by(pod));
    let victims: Vec<_> = awaited.map(|victim| cluster.pod_title(victim)).collect();
    match plan.incoming.and_then(|pod| cluster.nominations.node_of(pod)) {
        Some(node) if !victims.is_empty() => format!(
            "{} holds room for it, and it waits for {} to stop. {cause}",
            cluster.node_name(node),
            words::list(victims)
        ),
        _ if explanation.failure.as_ref().is_some_and(|failure| failure.would_preempt) => {
            format!("{cause} Preempting pods of lower priority can make room.")
        }
        _ => cause,
    }
}

fn blockers(
    cluster: &Cluster,
    plan: &Plan,
    index: usize,
    constraint: &SpreadConstraint,
) -> Vec<BlockingDomain> {
    let blocker = |domain: u32| {
        let nodes = cluster.live_nodes().filter(|(id, _)| {
            constraint.domain_counts.counted[*id]
                && constraint.domain_counts.topology.domain_of[*id] == domain
        });
        let objections = nodes.filter_map(|(id, live)| {
            Some((id, plan.rejections(id, &live.node, &live.load).next()?))
        });
        let name = &constraint.domain_counts.topology.names[domain as usize];
        let text = format!(
            "{name} holds the {} minimum at {}, but {}.",
            constraint.level(),
            constraint.minimum,
            grouped(cluster, plan, objections)
        );
        BlockingDomain { constraint: index, domain, text }
    };
    if constraint.lacks_domains() {
        Vec::new()
    } else {
        constraint.lowest_domains().take(MOST_BLOCKERS).map(blocker).collect()
    }
}

/// "a is cordoned; each of b and c is down"
pub fn grouped(
    cluster: &Cluster,
    plan: &Plan,
    objections: impl Iterator<Item = (NodeId, Rejection)>,
) -> String {
    const MOST_CLAUSES: usize = 3;
    let mut groups: Vec<(String, Vec<&Text>)> = Vec::new();
    let mut others = 0;
    for (id, rejection) in objections {
        let predicate = rejection.predicate(cluster, plan, id);
        match groups.iter().position(|(held, _)| *held == predicate) {
            Some(index) => groups[index].1.push(cluster.node_name(id)),
            None if groups.len() < MOST_CLAUSES => {
                groups.push((predicate, vec![cluster.node_name(id)]))
            }
            None => others += 1,
        }
    }
    let clause = |(predicate, names): &(String, Vec<&Text>)| match names.len() {
        1 => format!("{} {predicate}", names[0]),
        count if count == cluster.node_order.len() => format!("every node {predicate}"),
        _ => format!("each of {} {predicate}", words::list(names)),
    };
    let rest = (others > 0).then(|| {
        format!(
            "{} for other reasons",
            words::count(others, "more node") + words::agree(others, " fails", " fail")
        )
    });
    groups.iter().map(clause).chain(rest).collect::<Vec<_>>().join("; ")
}
