//! What advice asks Karpenter about a quiet cluster.

use super::candidates::{Blocker, Blockers};
use super::consolidation::plan_without;
use super::objects::broken_requirement;
use super::planner::{Misfit, Plan, Planner, movable_pods};
use super::refusal;
use super::removal_steps::{END_OF_TIME, no_budget_left};
use crate::cluster::{Cluster, NodeId, NodeStage, PodId, WorkloadId};
use crate::model::karpenter::{DisruptionReason, NodePool};
use crate::model::{Span, Text};

/// Each costs a plan.
const MOST_NODES: usize = 24;

/// Why Karpenter leaves a pod Pending.
pub enum PendingTrap {
    Limit {
        pool: Text,
        span: Span,
        sentence: String,
    },
    /// The emptiest domains can get no node for the pod, and so hold the others back.
    Unreachable {
        key: Text,
        domains: Vec<Text>,
        pods: i32,
        others: Vec<Text>,
        is_exhausted: bool,
    },
    Other {
        sentence: String,
    },
}

/// A node that Karpenter would remove, but for something that waiting does not change.
pub struct KeptNode {
    pub node: NodeId,
    /// It has drifted or is being drained, which matters more than being little used.
    pub is_overdue: bool,
    pub sentence: String,
    /// The lines that are to blame, if they are not the pod's.
    pub span: Option<Span>,
}

/// `None` if Karpenter does not refuse the pod.
pub fn pending_trap(cluster: &Cluster, pod: PodId) -> Option<PendingTrap> {
    if cluster.referenced.karpenter.pools.is_empty() {
        return None;
    }
    let mut planner = Planner::new(cluster, 0);
    let plan = planner.plan(&[]);
    let class = |pod: PodId| cluster.pods[pod].status.class;
    let (pod, misfits) = plan.refused.iter().find(|(own, _)| class(*own) == class(pod))?;
    let sentence = refusal::summary(&plan, misfits);
    let mut by_pool = plan.pools().zip(misfits.iter());
    if let Some((pool, _)) = by_pool.find(|(_, misfit)| matches!(misfit, Misfit::Limit(_))) {
        return Some(PendingTrap::Limit {
            pool: pool.name.clone(),
            span: pool.limits_span,
            sentence,
        });
    }
    Some(unreachable_domains(&plan, *pod).unwrap_or(PendingTrap::Other { sentence }))
}

fn unreachable_domains(plan: &Plan, pod: PodId) -> Option<PendingTrap> {
    let spread = &plan.planner.cluster.class_of(pod).spec.spread;
    plan.domains(pod).into_iter().find_map(|(key, all)| {
        let constraint = spread.iter().find(|own| own.hard && own.key == *key)?;
        let pods = all.iter().map(|own| own.pods).min()?;
        let (open, closed): (Vec<_>, Vec<_>) = all.iter().partition(|own| own.obstacle.is_none());
        let are_capped = open.iter().all(|own| own.pods - pods >= constraint.max_skew);
        let emptiest: Vec<_> = closed.into_iter().filter(|own| own.pods == pods).collect();
        (are_capped && !open.is_empty()).then(|| PendingTrap::Unreachable {
            key: key.clone(),
            domains: emptiest.iter().map(|own| own.name.clone()).collect(),
            pods,
            others: open.iter().map(|own| own.name.clone()).collect(),
            is_exhausted: emptiest
                .iter()
                .all(|own| matches!(own.obstacle, Some(Misfit::Exhausted(_)))),
        })
    })
}

/// Those that a pod of the workload holds. A node that no pod holds goes by its first movable pod.
pub fn kept_nodes(cluster: &Cluster, workload: WorkloadId) -> Vec<KeptNode> {
    let objects = &cluster.referenced.karpenter;
    if objects.pools.is_empty() {
        return Vec::new();
    }
    let pods = cluster.active(&cluster.workloads[workload].pods);
    let mut nodes: Vec<_> = pods.filter_map(|pod| cluster.pods[pod].status.node).collect();
    nodes.sort();
    nodes.dedup();
    let mut blockers = Blockers::new(cluster, END_OF_TIME);
    let held = nodes.into_iter().filter(|node| cluster.nodes[*node].exists).filter_map(|node| {
        let pool = objects.pool_of(&cluster.nodes[node].node.labels)?;
        let reason = reason_to_go(cluster, pool, node)?;
        let (pod, sentence, span) = match blockers.of(node) {
            Some(own @ Blocker::Budget(pod, budget)) => {
                (Some(pod), own.sentence(cluster), Some(budget.span))
            }
            Some(own @ (Blocker::PodAnnotation(pod) | Blocker::SeveralBudgets(pod))) => {
                (Some(pod), own.sentence(cluster), None)
            }
            Some(own @ Blocker::NodeAnnotation) => (None, own.sentence(cluster), None),
            None if pool.budget(reason, 1) == 0 => {
                (None, no_budget_left(&pool.name), Some(pool.span))
            }
            None => return None,
        };
        let pod = pod.or_else(|| movable_pods(cluster, node).next())?;
        (cluster.pods[pod].facts.workload == workload).then_some((
            reason,
            KeptNode { node, is_overdue: reason == DisruptionReason::Drifted, sentence, span },
        ))
    });
    let mut planner = None;
    let would_go = |(reason, KeptNode { node, .. }): &(DisruptionReason, KeptNode)| {
        cluster.nodes[*node].stage == NodeStage::Leaving
            || plan_without(
                planner.get_or_insert_with(|| Planner::new(cluster, 0)),
                &[*node],
                *reason,
            )
            .is_ok()
    };
    held.take(MOST_NODES).filter(would_go).map(|(_, kept)| kept).collect()
}

/// A node that is already leaving counts as drifted, since it goes at any price.
fn reason_to_go(cluster: &Cluster, pool: &NodePool, node: NodeId) -> Option<DisruptionReason> {
    let live = &cluster.nodes[node];
    if live.stage == NodeStage::Leaving || broken_requirement(pool, &live.node.labels).is_some() {
        return Some(DisruptionReason::Drifted);
    }
    let consolidates = pool.consolidate_after_ms.is_some() && !pool.consolidates_only_empty;
    consolidates.then_some(DisruptionReason::Underutilized)
}
