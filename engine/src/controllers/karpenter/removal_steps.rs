//! Says why Karpenter removes a node, and why it keeps the others.

use super::candidates::{Allowance, Blocker, Candidate};
use super::consolidation::{Shortfall, plan_without};
use super::planner::{Plan, Planner, movable_pods};
use super::{Context, Karpenter, working};
use crate::cluster::{Cluster, NodeId, PodId};
use crate::controllers::{ActionKind, InvolvedObject, KubernetesEvent, StepDescription};
use crate::model::karpenter::DO_NOT_DISRUPT;
use crate::model::karpenter::DisruptionReason::{self, Drifted, Empty, Underutilized};
use crate::model::{Price, keys, words};

/// Each kept node costs a plan to explain.
const MOST_KEPT: usize = 24;
/// By then every wait is over.
pub const END_OF_TIME: i64 = i64::MAX / 2;

/// A launch gives the step another title. There is no plan for empty nodes.
pub fn decision(
    karpenter: &Karpenter,
    cluster: &Cluster,
    reason: DisruptionReason,
    nodes: &[NodeId],
    plan: Option<&Plan>,
) -> StepDescription {
    let replacement = plan.filter(|plan| !plan.claims.is_empty());
    let they = |one, many| words::agree(nodes.len(), one, many);
    let cost: Price = nodes.iter().filter_map(|node| price_of(cluster, *node)).sum();
    let saving =
        if cost > Price::default() { format!(", which saves {cost}") } else { String::new() };
    let drift = karpenter.records[&nodes[0]].drift.as_ref().map_or("", |(_, how)| how);
    let mut summary = match (reason, replacement) {
        (Empty, _) => {
            format!("{} no pod that would have to move{saving}.", they("It runs", "They run"))
        }
        (Drifted, None) => format!("It has drifted: {drift}. Its pods fit on other nodes."),
        (Drifted, Some(plan)) => {
            format!("It has drifted: {drift}. Karpenter buys {}.", working::purchase(plan))
        }
        (Underutilized, None) => {
            format!("{} pods fit on other nodes{saving}.", they("Its", "Their"))
        }
        (Underutilized, Some(plan)) => {
            format!("The pods fit with {}, in place of {cost}.", working::purchase(plan))
        }
    };
    if replacement.is_some() {
        summary += " Nothing is evicted until the replacement is Ready.";
    }
    let kind = if replacement.is_some() { ActionKind::Launch } else { ActionKind::Remove };
    let title = format!("Karpenter removes {}", cluster.nodes_heading(nodes));
    let description =
        with_nodes(StepDescription::new(kind, title, summary), cluster, nodes, reason.into());
    match plan {
        Some(plan) => with_moves(description, plan, nodes),
        None => description,
    }
}

pub fn expiry(cluster: &Cluster, nodes: &[NodeId]) -> StepDescription {
    let title = format!(
        "{} {}",
        cluster.nodes_heading(nodes),
        words::agree(nodes.len(), "expires", "expire")
    );
    let summary = "At expireAfter a node is drained at once, with no replacement ready. The pool's disruption budgets do not apply.";
    with_nodes(StepDescription::new(ActionKind::Remove, title, summary), cluster, nodes, "Expired")
}

fn price_of(cluster: &Cluster, node: NodeId) -> Option<Price> {
    cluster.nodes[node].machine.as_ref()?.price
}

fn with_nodes(
    mut description: StepDescription,
    cluster: &Cluster,
    nodes: &[NodeId],
    reason: &str,
) -> StepDescription {
    let event = |node: &NodeId| {
        let message = format!("Disrupting Node: {reason}");
        KubernetesEvent::normal("DisruptionTerminating", InvolvedObject::Node(*node), message)
    };
    description.records = nodes.iter().map(event).collect();
    let row = |id: &NodeId| {
        let label = |key| cluster.nodes[*id].node.labels.get(key).map_or("", |own| own).to_owned();
        vec![
            cluster.node_name(*id).to_string(),
            label(keys::INSTANCE_TYPE),
            label(keys::ZONE),
            movable_pods(cluster, *id).count().to_string(),
            price_of(cluster, *id).map_or("unknown".into(), |price| price.to_string()),
        ]
    };
    description.table(
        "Nodes that go",
        &["Node", "Type", "Zone", "Pods to move", "Price"],
        nodes.iter().map(row),
    )
}

fn with_moves(description: StepDescription, plan: &Plan, nodes: &[NodeId]) -> StepDescription {
    let cluster = plan.planner.cluster;
    let pods: Vec<_> = nodes.iter().flat_map(|node| movable_pods(cluster, *node)).collect();
    let is_moved =
        |pod: PodId| cluster.pods[pod].status.node.is_some_and(|node| nodes.contains(&node));
    let mut moves = plan.nominations().filter(|(pod, ..)| is_moved(*pod)).peekable();
    let row = |(pod, node, _)| vec![cluster.pod_title(pod), cluster.node_name(node).to_string()];
    let description = match moves.peek() {
        Some(_) => description.table(
            "Where Karpenter expects them to go",
            &["Pod", "Node"],
            moves.map(row),
        ),
        None => description,
    };
    working::of_plan(description, plan, &pods)
}

impl Karpenter {
    /// Makes a step for the nodes that could be disrupted but stay, unless nothing of that is new.
    pub(super) fn report_kept_nodes(&mut self, context: &mut Context) -> bool {
        if !std::mem::take(&mut self.disrupter.is_account_due) {
            return false;
        }
        let cluster = &context.cluster;
        let candidates = self.candidates(cluster, END_OF_TIME, context.seed);
        let due = candidates.iter().filter_map(|own| {
            Some((
                own,
                [Drifted, Empty, Underutilized]
                    .into_iter()
                    .find(|reason| own.is_due_for(*reason))?,
            ))
        });
        let mut due: Vec<_> = due.collect();
        due.sort_by_key(|(own, reason)| (*reason == Underutilized, own.id));
        let mut planner = Planner::new(cluster, context.seed);
        let explained = due
            .iter()
            .take(MOST_KEPT)
            .filter_map(|(own, reason)| why_kept(&mut planner, own, *reason));
        let (rows, records): (Vec<_>, Vec<_>) = explained.unzip();
        let is_new = std::mem::replace(&mut self.disrupter.account, rows.clone()) != rows;
        let Some([name, why]) = rows.first().map(Vec::as_slice).filter(|_| is_new) else {
            return false;
        };
        let nodes: Vec<_> = due.iter().map(|(own, _)| own.id).collect();
        let title = format!("Karpenter keeps {}", cluster.nodes_heading(&nodes));
        let description =
            match rows.len() {
                1 => StepDescription::new(ActionKind::Refuse, title, why),
                _ => StepDescription::new(ActionKind::Refuse, title, format!("{name}: {why}"))
                    .table("Why each stays", &["Node", "Why"], rows),
            };
        context.record_step(StepDescription { records, ..description });
        true
    }
}

/// A row of the table, and upstream's event.
fn why_kept(
    planner: &mut Planner,
    own: &Candidate,
    reason: DisruptionReason,
) -> Option<(Vec<String>, KubernetesEvent)> {
    let cluster = planner.cluster;
    let (why, event, message) =
        match (own.blocker_of(reason), plan_without(planner, &[own.id], reason)) {
            (Some(blocker), _) => {
                (blocker.sentence(cluster), "DisruptionBlocked", blocker.upstream_text())
            }
            (None, Err(shortfall)) => {
                (shortfall.sentence(cluster), "Unconsolidatable", shortfall.upstream_text())
            }
            (None, Ok(_)) if Allowance::new(cluster, reason).allows(own.pool) => return None,
            (None, Ok(_)) => {
                let reason: &str = reason.into();
                let message = format!(
                    "No allowed disruptions for disruption reason {reason} due to blocking budget"
                );
                (no_budget_left(&own.pool.name), "DisruptionBlocked", message)
            }
        };
    let drifted = if reason == Drifted { "It has drifted. " } else { "" };
    let row = vec![cluster.node_name(own.id).to_string(), format!("{drifted}{why}")];
    Some((row, KubernetesEvent::normal(event, InvolvedObject::Node(own.id), message)))
}

pub fn no_budget_left(pool: &str) -> String {
    format!("The disruption budgets of the NodePool {pool} let no node go.")
}

impl Blocker<'_> {
    pub fn sentence(self, cluster: &Cluster) -> String {
        let heading = |pod| cluster.pods_heading(&[pod]);
        match self {
            Self::NodeAnnotation => format!("The node has the annotation {DO_NOT_DISRUPT}."),
            Self::PodAnnotation(pod) => {
                format!("{} has the annotation {DO_NOT_DISRUPT}.", heading(pod))
            }
            Self::Budget(pod, budget) => {
                format!(
                    "The PodDisruptionBudget {} does not let {} be evicted.",
                    budget.name,
                    cluster.pod_title(pod)
                )
            }
            Self::SeveralBudgets(pod) => {
                format!(
                    "{} has several PodDisruptionBudgets, so it cannot be evicted.",
                    heading(pod)
                )
            }
        }
    }

    fn upstream_text(self) -> String {
        match self {
            Self::NodeAnnotation => {
                format!("Disruption is blocked through the {DO_NOT_DISRUPT:?} annotation")
            }
            Self::PodAnnotation(_) => format!("Pod has {DO_NOT_DISRUPT:?} annotation"),
            Self::Budget(..) | Self::SeveralBudgets(_) => "Pdb prevents pod evictions".into(),
        }
    }
}

impl Shortfall {
    pub fn sentence(self, cluster: &Cluster) -> String {
        match self {
            Self::NoPlaceFor(pod) => {
                format!("{} would fit nowhere else.", cluster.pods_heading(&[pod]))
            }
            Self::NeedsNodes(count) => format!(
                "Its pods would need {count} new nodes, and consolidation launches one at most."
            ),
            Self::NoneCheaper => "Its pods would need a new node, and none is cheaper.".into(),
            Self::SpotToSpot => {
                "Its pods would need a new node, and Spot is not replaced with Spot.".into()
            }
            Self::NoRealPrice => {
                "Its pods would need a new node, and no InstanceType gives the real prices.".into()
            }
        }
    }

    fn upstream_text(self) -> String {
        match self {
            Self::NoPlaceFor(_) => "Not all pods would schedule".into(),
            Self::NeedsNodes(count) => format!("Can't remove without creating {count} candidates"),
            Self::NoneCheaper | Self::NoRealPrice => "Can't replace with a cheaper node".into(),
            Self::SpotToSpot => {
                "SpotToSpotConsolidation is disabled, can't replace a spot node with a spot node"
                    .into()
            }
        }
    }
}
