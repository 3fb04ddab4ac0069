//! Rejections and Pending pods in plain words.

use super::{Explanation, Plan, Rejection, SpreadConstraint, Verdict};
use crate::cluster::{Cluster, NodeId};
use crate::model::{Text, amount_text, keys, words};

/// Why a pod fits nowhere.
pub struct PendingCause {
    /// A sentence or two.
    pub summary: String,
    pub blockers: Vec<Blocker>,
}

/// A domain that holds a hard constraint's minimum down although the pod cannot go there.
pub struct Blocker {
    pub constraint: usize,
    pub domain: u32,
    pub text: String,
}

const MOST_BLOCKERS: usize = 4;

fn resource_word(name: &str) -> &str {
    match name {
        keys::GPU => "GPUs",
        keys::CPU => "CPU",
        keys::PODS => "pod slots",
        _ => name,
    }
}

impl Rejection {
    /// A few words: "zone skew".
    pub fn short(&self, plan: &Plan) -> String {
        match self {
            Self::Skew(constraint) => format!("{} skew", plan.spread.hard[*constraint].level()),
            Self::MissingLabel(constraint) => {
                format!("no {} label", plan.spread.hard[*constraint].level())
            }
            Self::Insufficient { resources, .. } => format!(
                "short of {}",
                words::list(resources.iter().map(|name| resource_word(name)))
            ),
            Self::Cordoned => "cordoned".into(),
            Self::Tainted => "tainted".into(),
            Self::NotNamed | Self::Unselected | Self::UnselectedByProfile => "not selected".into(),
            Self::PortTaken => "port taken".into(),
            Self::VolumeElsewhere | Self::VolumeZone | Self::VolumeCannotBeMade => {
                "volume elsewhere".into()
            }
            Self::Affinity => "pod affinity".into(),
            Self::AntiAffinity | Self::OthersAntiAffinity => "anti-affinity".into(),
        }
    }

    /// What follows the node's name in a sentence: "is cordoned".
    pub fn predicate(&self, cluster: &Cluster, plan: &Plan, id: NodeId) -> String {
        let (live, spec) = (&cluster.nodes[id], &plan.class.spec);
        match self {
            Self::Skew(index) => {
                let constraint = &plan.spread.hard[*index];
                let (level, most) = (constraint.level(), constraint.spec.max_skew);
                let place = if constraint.spec.key == keys::HOSTNAME {
                    String::new()
                } else {
                    format!(" in {}", constraint.domain_name(id))
                };
                format!(
                    "would take the {level} skew{place} to {}, above maxSkew {most}",
                    constraint.skew_with_pod(constraint.tally.at(id))
                )
            }
            Self::MissingLabel(constraint) => {
                format!("has no label {}", plan.spread.hard[*constraint].spec.key)
            }
            Self::Insufficient { resources, .. } => {
                let shortage = |name: &Text| {
                    let total = live.node.allocatable.get(name);
                    let free = total.saturating_sub(live.load.requested.get(name)).max(0);
                    match name.as_str() {
                        keys::PODS => format!("is at its limit of {}", words::count(total, "pod")),
                        _ if total == 0 => format!("has no {}", resource_word(name)),
                        _ => format!(
                            "is short of {} ({} free, {} asked for)",
                            resource_word(name),
                            amount_text(name, free),
                            amount_text(name, spec.requests.real.get(name)),
                        ),
                    }
                };
                words::list(resources.iter().map(shortage))
            }
            Self::Tainted => match live.node.barring_taint(&spec.tolerations) {
                Some(taint) if taint.key == keys::UNREACHABLE || taint.key == keys::NOT_READY => {
                    "is down".into()
                }
                Some(taint) => format!("has the taint {taint}, which the pod does not tolerate"),
                None => "is tainted".into(),
            },
            Self::Cordoned => "is cordoned".into(),
            Self::NotNamed => "is not among the nodes that the pod's affinity names".into(),
            Self::Unselected => "does not match the pod's node selector or affinity".into(),
            Self::UnselectedByProfile => {
                "does not match the scheduler profile's added affinity".into()
            }
            Self::PortTaken => "already has a pod on the same host port".into(),
            Self::VolumeElsewhere | Self::VolumeZone => "cannot reach the pod's volume".into(),
            Self::VolumeCannotBeMade => {
                "is outside the places where the storage class makes volumes".into()
            }
            Self::Affinity => "is not near the pods that this pod must join".into(),
            Self::AntiAffinity => "is too near a pod that this pod must avoid".into(),
            Self::OthersAntiAffinity => {
                "is too near a pod whose anti-affinity keeps this one away".into()
            }
        }
    }
}

impl PendingCause {
    pub fn new(cluster: &Cluster, plan: &Plan, explanation: &Explanation) -> Self {
        if let Some((_, Verdict::Untried(reason))) = explanation.verdicts.first() {
            return Self {
                summary: format!("No node was even tried: {reason}."),
                blockers: Vec::new(),
            };
        }
        let binding = |(index, _): &(usize, &SpreadConstraint)| {
            explanation.rejected().any(|(_, why)| *why == Rejection::Skew(*index))
        };
        let constraints: Vec<_> = plan.spread.hard.iter().enumerate().filter(binding).collect();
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
                "The {} rule asks for {} domains and finds {}, so the minimum is taken as 0 and no {0} may hold more than {}.",
                constraint.level(),
                constraint.spec.min_domains,
                constraint.domains.len(),
                words::count(constraint.spec.max_skew, "pod"),
            ),
            (None, Some(first)) => {
                let constraint = &plan.spread.hard[first.constraint];
                let lowest: Vec<_> = constraint
                    .lowest_domains()
                    .map(|domain| &constraint.tally.topology.names[domain as usize])
                    .collect();
                format!(
                    "{} still {} for the {} rule, with {}, but cannot take the pod. Anywhere else the skew would pass maxSkew {}.",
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
        Self { summary, blockers }
    }
}

fn blockers(
    cluster: &Cluster,
    plan: &Plan,
    index: usize,
    constraint: &SpreadConstraint,
) -> Vec<Blocker> {
    let blocker = |domain: u32| {
        let nodes = cluster.live_nodes().filter(|(id, _)| {
            constraint.tally.counted[*id] && constraint.tally.topology.domain_of[*id] == domain
        });
        let objections = nodes.filter_map(|(id, live)| {
            Some((id, plan.rejections(id, &live.node, &live.load).next()?))
        });
        let name = &constraint.tally.topology.names[domain as usize];
        let text = format!(
            "{name} holds the {} minimum at {}, but {}.",
            constraint.level(),
            constraint.minimum,
            grouped(cluster, plan, objections)
        );
        Blocker { constraint: index, domain, text }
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
