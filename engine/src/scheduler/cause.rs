//! Pending pods in plain words.

use std::collections::BTreeMap;

use super::{Explanation, NodeResult, Plan, Rejection, SpreadConstraint};
use crate::cluster::{Cluster, NodeId};
use crate::model::{Text, amount_text, keys, words};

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
        if let Some(wait) = cluster.gang_wait(&plan.class) {
            let summary = format!("{}. {}", wait.reason, wait.cause).trim_end().into();
            return Self { summary, blockers: Vec::new() };
        }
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
    match plan.nominated_node {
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

/// Nodes that fail for one reason.
struct AlikeNodes {
    /// What they have in common.
    reason: String,
    /// That of the first node.
    predicate: String,
    rejection: Rejection,
    nodes: Vec<NodeId>,
    /// Their predicates differ, as in an amount or a domain.
    is_mixed: bool,
}

/// "a is cordoned; each of b and c is down"
pub fn grouped(
    cluster: &Cluster,
    plan: &Plan,
    objections: impl Iterator<Item = (NodeId, Rejection)>,
) -> String {
    const MOST_CLAUSES: usize = 3;
    let told: Vec<_> =
        objections.map(|(id, why)| (id, why.predicate(cluster, plan, id), why)).collect();
    let is_shortage = |node: NodeId, why: &Rejection| {
        let has_some = |name: &Text| cluster.nodes[node].node.allocatable.get(name) > 0;
        matches!(why, Rejection::Insufficient { resources, .. } if resources.iter().all(has_some))
    };
    // Only where there would be too many clauses do other nodes with unequal details share one.
    let mut groups = group_by(&told, plan, is_shortage);
    if groups.len() > MOST_CLAUSES {
        groups = group_by(&told, plan, |_, _| true);
    }
    let (shown, rest) = groups.split_at(groups.len().min(MOST_CLAUSES));
    let others: usize = rest.iter().map(|group| group.nodes.len()).sum();
    let rest = (others > 0).then(|| {
        let (nodes, verb) =
            (words::count(others, "more node"), words::agree(others, "fails", "fail"));
        format!("{nodes} {verb} otherwise ({})", words::list(rest.iter().map(|own| &own.reason)))
    });
    let clauses = shown.iter().map(|group| group.clause(cluster, plan));
    clauses.chain(rest).collect::<Vec<_>>().join("; ")
}

/// Nodes that are `merged` share a group by their reason alone, and the others by their predicate.
fn group_by(
    told: &[(NodeId, String, Rejection)],
    plan: &Plan,
    merged: impl Fn(NodeId, &Rejection) -> bool,
) -> Vec<AlikeNodes> {
    let (mut groups, mut places) = (Vec::new(), BTreeMap::new());
    for (node, predicate, rejection) in told {
        let reason =
            if merged(*node, rejection) { rejection.short(plan) } else { predicate.clone() };
        let place = *places.entry(reason.clone()).or_insert(groups.len());
        if place == groups.len() {
            let (predicate, rejection) = (predicate.clone(), rejection.clone());
            groups.push(AlikeNodes {
                reason,
                predicate,
                rejection,
                nodes: Vec::new(),
                is_mixed: false,
            });
        }
        let group: &mut AlikeNodes = &mut groups[place];
        group.is_mixed |= group.predicate != *predicate;
        group.nodes.push(*node);
    }
    groups
}

impl AlikeNodes {
    fn clause(&self, cluster: &Cluster, plan: &Plan) -> String {
        let subject = match self.nodes.len() {
            1 => cluster.node_name(self.nodes[0]).to_string(),
            count if count == cluster.node_order.len() => "every node".into(),
            _ => format!("each of {}", cluster.nodes_heading(&self.nodes)),
        };
        let Self { reason, predicate, .. } = self;
        match &self.rejection {
            _ if !self.is_mixed => format!("{subject} {predicate}"),
            Rejection::Insufficient { resources, .. } => {
                let amounts = resources.iter().map(|name| self.most_free(cluster, plan, name));
                format!("{subject} is {reason} ({})", amounts.collect::<Vec<_>>().join("; "))
            }
            _ => {
                let first = cluster.node_name(self.nodes[0]);
                format!("{subject} fails for one reason ({first}, for example, {predicate})")
            }
        }
    }

    fn most_free(&self, cluster: &Cluster, plan: &Plan, name: &str) -> String {
        if name == keys::PODS {
            return "no slot free".into();
        }
        let free = self.nodes.iter().map(|node| &cluster.nodes[*node]).map(|live| {
            live.node.allocatable.get(name).saturating_sub(live.load.requested.get(name))
        });
        let [free, asked] = [free.fold(0, i64::max), plan.class.spec.requests.real.get(name)]
            .map(|amount| amount_text(name, amount));
        format!("at most {free} free, {asked} asked for")
    }
}
