//! A decision with all its working.

use super::cycle::{Cycle, ScoreColumn};
use super::fit_error::FitError;
use super::{Plan, Rejection};
use crate::cluster::{Cluster, NodeId};
use crate::model::Plugin;

pub struct Explanation {
    /// Every node, in name order.
    pub verdicts: Vec<(NodeId, NodeResult)>,
    /// The plugins that scored, with their weights.
    pub scorers: Vec<(Plugin, i64)>,
    /// The nodes with the highest total.
    pub best: Vec<NodeId>,
    /// Present when no node is feasible.
    pub failure: Option<FitError>,
    /// The pod's nominated node passed the filters, so no other was tried.
    pub is_on_nominated_node: bool,
}

pub enum NodeResult {
    /// Weighted scores in the order of `scorers`.
    Feasible(Vec<i64>),
    Rejected(Rejection),
    /// The decision was made, for this reason, before the node was tried.
    Untried(String),
}

impl Explanation {
    pub(super) fn new(cluster: &Cluster, plan: &mut Plan, cycle: &mut Cycle) -> Self {
        if let Some(wait) = cluster.gang_wait(&plan.class) {
            return Self::of_waiting_gang(cluster, &wait.reason);
        }
        if let Some(node) = plan.open_nominated_node(cluster) {
            return Self::on_nominated_node(cluster, node);
        }
        let (mut scorers, mut columns) = (Vec::new(), Vec::new());
        let mut observe = |plugin, weight, scores: ScoreColumn| {
            scorers.push((plugin, weight));
            columns.push(match scores {
                ScoreColumn::Same(score) => vec![score; cluster.node_order.len()],
                ScoreColumn::Each(column) => column.to_vec(),
            });
        };
        plan.without_held_nodes(cluster, |plan| cycle.weigh_all(cluster, plan, &mut observe));
        let mut feasible = cycle.feasible.iter().enumerate().peekable();
        let verdicts: Vec<_> = cluster
            .live_nodes()
            .map(|(id, _)| {
                let verdict = match feasible.next_if(|(_, node)| **node == id) {
                    Some((row, _)) => {
                        let weighted = columns
                            .iter()
                            .zip(&scorers)
                            .map(|(column, (_, weight))| weight * i64::from(column[row]));
                        NodeResult::Feasible(weighted.collect())
                    }
                    None => match plan.verdict(cluster, id).filter(|_| plan.refusal.is_none()) {
                        Some(rejection) => NodeResult::Rejected(rejection),
                        None => NodeResult::Untried(plan.refusal.clone().unwrap_or_default()),
                    },
                };
                (id, verdict)
            })
            .collect();
        let failure = cycle.feasible.is_empty().then(|| FitError::new(cluster, plan, &verdicts));
        Self {
            verdicts,
            scorers,
            best: cycle.best().collect(),
            failure,
            is_on_nominated_node: false,
        }
    }

    fn on_nominated_node(cluster: &Cluster, node: NodeId) -> Self {
        let verdict = |&id: &NodeId| match id == node {
            true => (id, NodeResult::Feasible(Vec::new())),
            false => {
                (id, NodeResult::Untried("the pod's nominated node passes the filters".into()))
            }
        };
        Self {
            verdicts: cluster.node_order.iter().map(verdict).collect(),
            scorers: Vec::new(),
            best: vec![node],
            failure: None,
            is_on_nominated_node: true,
        }
    }

    /// The pod may fit, but too few of its gang do.
    fn of_waiting_gang(cluster: &Cluster, reason: &str) -> Self {
        let nodes = &cluster.node_order;
        let verdicts = nodes.iter().map(|id| (*id, NodeResult::Untried(reason.into()))).collect();
        let message = format!("0/{} nodes are available: {reason}.", nodes.len());
        let failure = Some(FitError { message, would_preempt: false });
        Self {
            verdicts,
            scorers: Vec::new(),
            best: Vec::new(),
            failure,
            is_on_nominated_node: false,
        }
    }

    pub fn feasible(&self) -> impl Iterator<Item = (NodeId, &[i64])> + Clone {
        self.verdicts.iter().filter_map(|(node, verdict)| match verdict {
            NodeResult::Feasible(scores) => Some((*node, &scores[..])),
            _ => None,
        })
    }

    pub fn rejected(&self) -> impl Iterator<Item = (NodeId, &Rejection)> + Clone {
        self.verdicts.iter().filter_map(|(node, verdict)| match verdict {
            NodeResult::Rejected(rejection) => Some((*node, rejection)),
            _ => None,
        })
    }
}

impl NodeResult {
    /// In the scheduler's words.
    pub fn reasons(&self) -> Vec<String> {
        match self {
            Self::Feasible(_) => Vec::new(),
            Self::Rejected(rejection) => rejection.reasons(),
            Self::Untried(reason) => vec![reason.clone()],
        }
    }
}
