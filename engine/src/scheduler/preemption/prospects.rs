//! The nodes on which preemption could work, kept so that a retry looks only at what has changed.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::candidate::{Allowances, Candidate};
use super::{could_help, lesser_pods};
use crate::cluster::{Cluster, NodeId, PodId};
use crate::scheduler::Plan;
use crate::scheduler::dry_run::DryRun;
use crate::scheduler::node_classes::NodeClasses;

/// The nodes that, without their pods of lower priority, pass the filters that read only them.
pub struct Prospects {
    classes: NodeClasses,
    /// By rank: whether taking those pods off changes a count.
    moves_counts: Vec<bool>,
    /// The results that depend on nothing but the node and the budgets, each with the node's nominees.
    known: FxHashMap<NodeId, (Vec<PodId>, Rc<Candidate>)>,
    /// The nodes to look at again.
    pub changed: Vec<NodeId>,
}

impl Prospects {
    /// In name order. Every candidate is among them.
    pub(super) fn nodes(cluster: &Cluster, plan: &mut Plan) -> Vec<NodeId> {
        let mut kept = plan.prospects.take().unwrap_or_else(|| Self {
            classes: NodeClasses::among(plan.candidates.len()),
            moves_counts: vec![false; plan.candidates.len()],
            known: FxHashMap::default(),
            changed: plan.candidates.clone(),
        });
        for node in std::mem::take(&mut kept.changed) {
            kept.classify(cluster, plan, node);
        }
        let open = kept.classes.leaders().filter(|rank| {
            kept.moves_counts[*rank as usize]
                || plan.passes_count_filters(cluster, plan.candidates[*rank as usize])
        });
        let mut ranks: Vec<_> = open.flat_map(|rank| kept.classes.of(rank)).copied().collect();
        ranks.sort_unstable();
        plan.prospects = Some(kept);
        ranks.into_iter().map(|rank| plan.candidates[rank as usize]).collect()
    }

    /// For one of `nodes`.
    pub(super) fn candidate(
        cluster: &Cluster,
        plan: &mut Plan,
        node: NodeId,
        allowances: &mut Allowances,
    ) -> Option<Rc<Candidate>> {
        let (kept, rank) = (plan.prospects.as_ref()?, plan.ranks[node]?);
        let nominees: Vec<_> = plan.nominees_ahead(cluster, node).collect();
        let stands_alone =
            !kept.moves_counts[rank as usize] && (nominees.is_empty() || !plan.filters_by_counts());
        if let Some((nominees_then, known)) = kept.known.get(&node).filter(|_| stands_alone)
            && *nominees_then == nominees
            && known.has_same_budgets(cluster, allowances)
        {
            return Some(known.clone());
        }
        if !could_help(cluster, plan, node) {
            return None;
        }
        let candidate = Rc::new(Candidate::on(cluster, plan, node, allowances)?);
        if stands_alone {
            plan.prospects.as_mut()?.known.insert(node, (nominees, candidate.clone()));
        }
        Some(candidate)
    }

    fn classify(&mut self, cluster: &Cluster, plan: &mut Plan, node: NodeId) {
        self.known.remove(&node);
        let Some(rank) = plan.ranks[node] else { return };
        let pods = lesser_pods(cluster, plan, node);
        let run = (!pods.is_empty()).then(|| DryRun::without(cluster, plan, node, &pods));
        let moves_counts =
            run.filter(DryRun::passes_own_node_filters).map(|run| run.has_moved_counts());
        let Some(moves_counts) = moves_counts else { return self.classes.assign(rank, None) };
        let mut key = SmallVec::<[i32; 16]>::from_elem(moves_counts.into(), 1);
        plan.plugins.domain_counts().iter().for_each(|counts| key.push(counts.class_key(node)));
        self.moves_counts[rank as usize] = moves_counts;
        self.classes.assign(rank, Some((&key, 0)));
    }
}
