//! The sentence and the working of each part of a scale-down.

use super::scale_down::{Moves, Unremovable, Verdict, utilization};
use crate::cluster::{Cluster, NodeId};
use crate::controllers::{ActionKind, InvolvedObject, KubernetesEvent, StepDescription};
use crate::model::{keys, words};

const HEAD: &[&str] = &["Node", "Result"];
const TABLE: &str = "The nodes that are little used";

impl Unremovable {
    /// What follows "because".
    pub fn clause(&self, cluster: &Cluster) -> String {
        match self {
            Self::Disabled => "it has the annotation scale-down-disabled".into(),
            Self::Blocked(pod, why) => format!("{} {}", cluster.pod_title(*pod), why.predicate()),
            Self::NoPlace(pod) => {
                format!("{} fits no other node that stays", cluster.pod_title(*pod))
            }
        }
    }
}

/// "23% of CPU".
fn requested(cluster: &Cluster, node: NodeId) -> String {
    let used = utilization(cluster, node, &cluster.referenced.cluster_autoscaler.options());
    let resource = match used.resource {
        keys::CPU => "CPU",
        keys::GPU => "GPUs",
        other => other,
    };
    format!("{:.0}% of {resource}", (used.share * 100.0).floor())
}

fn destinations(cluster: &Cluster, moves: &Moves) -> String {
    let mut nodes: Vec<_> = moves.iter().map(|(_, node)| *node).collect();
    nodes.sort();
    nodes.dedup();
    match moves.len() {
        0 => "it has no pod to move".into(),
        count => {
            format!("{} would fit {}", words::count(count, "pod"), cluster.nodes_heading(&nodes))
        }
    }
}

fn with_table(step: StepDescription, cluster: &Cluster, verdicts: &[Verdict]) -> StepDescription {
    let row = |Verdict { node, removal }: &Verdict| {
        let result = match removal {
            Ok(moves) => format!("Unneeded: {}", destinations(cluster, moves)),
            Err(why) => format!("Stays: {}", why.clause(cluster)),
        };
        let result = format!("{} requested. {result}", requested(cluster, *node));
        vec![cluster.node_name(*node).to_string(), result]
    };
    step.table(TABLE, HEAD, verdicts.iter().map(row))
}

fn subject(cluster: &Cluster, nodes: &[NodeId], one: &str, many: &str) -> String {
    format!("{} {}", cluster.nodes_heading(nodes), words::agree(nodes.len(), one, many))
}

pub fn unneeded(
    cluster: &Cluster,
    nodes: &[NodeId],
    wait_ms: i64,
    verdicts: &[Verdict],
) -> StepDescription {
    let summary = format!(
        "{} little used, and other nodes have room for the pods. The Cluster Autoscaler adds a \
         PreferNoSchedule taint, and waits {} before a removal.",
        words::agree(nodes.len(), "It is", "They are"),
        words::duration(wait_ms.max(0) as u64),
    );
    let title = subject(cluster, nodes, "is unneeded", "are unneeded");
    with_table(StepDescription::new(ActionKind::Node, title, summary), cluster, verdicts)
}

pub fn needed_again(cluster: &Cluster, nodes: &[NodeId], verdicts: &[Verdict]) -> StepDescription {
    let title = subject(cluster, nodes, "is needed again", "are needed again");
    let summary = "The Cluster Autoscaler takes its taint off a node that is now well used, whose \
                   pods cannot move, or whose group is at minSize.";
    with_table(StepDescription::new(ActionKind::Node, title, summary), cluster, verdicts)
}

/// Each verdict is for a removal.
pub fn removal(cluster: &Cluster, verdicts: &[Verdict]) -> StepDescription {
    let nodes: Vec<_> = verdicts.iter().map(|verdict| verdict.node).collect();
    let title = format!("The Cluster Autoscaler removes {}", cluster.nodes_heading(&nodes));
    let moves: Moves = verdicts.iter().flat_map(|own| own.removal.clone()).flatten().collect();
    let summary = match moves.is_empty() {
        true => "The wait is over, and no pod needs another node.".into(),
        false => format!(
            "The wait is over, and {}. The scheduler may choose otherwise, since it knows nothing \
             of this plan.",
            destinations(cluster, &moves)
        ),
    };
    let event = |node: &NodeId| {
        let message = "marked the node as toBeDeleted/unschedulable".into();
        KubernetesEvent::normal("ScaleDown", InvolvedObject::Node(*node), message)
    };
    let step = StepDescription {
        records: nodes.iter().map(event).collect(),
        pods: moves.iter().map(|(pod, _)| *pod).collect(),
        ..StepDescription::new(ActionKind::Remove, title, summary)
    };
    with_table(step, cluster, verdicts)
}

/// `None` unless a verdict is against a removal.
pub fn kept(cluster: &Cluster, verdicts: &[Verdict]) -> Option<StepDescription> {
    let (first, why) =
        verdicts.iter().find_map(|it| Some((it.node, it.removal.as_ref().err()?)))?;
    let nodes: Vec<_> = verdicts.iter().map(|verdict| verdict.node).collect();
    let title = format!("The Cluster Autoscaler keeps {}", cluster.nodes_heading(&nodes));
    let (name, used) = (cluster.node_name(first), requested(cluster, first));
    let summary = format!("{name} has only {used} requested, but {}.", why.clause(cluster));
    Some(with_table(StepDescription::new(ActionKind::Refuse, title, summary), cluster, verdicts))
}
