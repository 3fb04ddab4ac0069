//! Where removing pods of lower priority makes room. Mirrors `preemption.Evaluator.Preempt`.

mod candidate;
mod prospects;

pub use candidate::{Candidate, Criterion, LesserPod};
pub(super) use prospects::Prospects;

use std::rc::Rc;

use super::Plan;
use crate::cluster::{Cluster, NodeId, PodId};
use crate::model::{Plugin, StableHash};
use candidate::Allowances;

/// The search stops at the larger of these: a number, and a share of the nodes that it could help on.
const FEWEST_CANDIDATES: usize = 100;
const CANDIDATES_PERCENT: usize = 10;

#[derive(Debug, PartialEq)]
pub enum PreemptionResult {
    /// The pod may not preempt now, and keeps any nominated node.
    Ineligible,
    NoCandidate,
    /// Never empty. The chosen one is first, and the others follow from best to worst.
    Found(Vec<Rc<Candidate>>),
}

/// Why the pod may not preempt, in the scheduler's words. Mirrors `PodEligibleToPreemptOthers`.
pub(super) fn ineligibility(cluster: &Cluster, plan: &mut Plan) -> Option<&'static str> {
    if plan.class.spec.never_preempts {
        return Some("not eligible due to preemptionPolicy=Never.");
    }
    let (pod, node) = plan.incoming.zip(plan.nominated_node)?;
    (cluster.victims_awaited_by(pod).next().is_some() && plan.outlook(cluster, node).could_help)
        .then_some("not eligible due to a terminating pod on the nominated node.")
}

/// The node's pods of lower priority, terminating ones included.
pub(super) fn lesser_pods(cluster: &Cluster, plan: &Plan, node: NodeId) -> Vec<PodId> {
    let pods = cluster.nodes[node].pods.iter().copied();
    pods.filter(|pod| cluster.class_of(*pod).priority < plan.class.priority).collect()
}

/// For a pod that fits nowhere.
pub(super) fn search(cluster: &Cluster, plan: &mut Plan, chance: StableHash) -> PreemptionResult {
    if !plan.profile.post_filters.contains(&Plugin::DefaultPreemption)
        || ineligibility(cluster, plan).is_some()
    {
        return PreemptionResult::Ineligible;
    }
    let mut found = candidates(cluster, plan, chance.and("offset"));
    found.sort_by_key(|candidate| (candidate.cost, plan.candidates.rank_of(candidate.node)));
    let Some(best) = found.first() else { return PreemptionResult::NoCandidate };
    let tied = found.iter().take_while(|candidate| candidate.cost == best.cost).count();
    found[..=chance.below(tied as u64) as usize].rotate_right(1);
    PreemptionResult::Found(found)
}

/// From a random node on, until there are enough and one of them breaks no budget.
fn candidates(cluster: &Cluster, plan: &mut Plan, offset: StableHash) -> Vec<Rc<Candidate>> {
    let ((ranks, count), mut enough) = (Prospects::nodes(cluster, plan), FEWEST_CANDIDATES);
    let first = if count > enough { offset.below(count as u64) as usize } else { 0 };
    let (mut found, mut allowances) = (Vec::new(), Allowances::default());
    let (mut keeps_budgets, share_of) = (false, |nodes: usize| nodes * CANDIDATES_PERCENT / 100);
    for rank in ranks.after(first).chain(ranks.after(0).take(first)) {
        let node = plan.candidates.at(rank);
        let Some(candidate) = Prospects::candidate(cluster, plan, node, &mut allowances) else {
            continue;
        };
        keeps_budgets |= candidate.cost.past_budgets == 0;
        found.push(candidate);
        // Only above 1,000 nodes can the share be the larger.
        if found.len() == FEWEST_CANDIDATES && share_of(cluster.node_order.len()) > enough {
            enough = enough.max(share_of(plan.hopeful_nodes(cluster)));
        }
        if keeps_budgets && found.len() >= enough {
            break;
        }
    }
    found
}
