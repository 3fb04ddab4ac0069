//! The nodes on which preemption could work, kept so that a retry looks only at what has changed.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::candidate::{Allowances, Candidate};
use super::lesser_pods;
use crate::cluster::{Cluster, NodeId};
use crate::scheduler::Plan;
use crate::scheduler::dry_run::DryRun;
use crate::scheduler::node_classes::NodeClasses;
use crate::scheduler::rank_set::RankMask;

/// The nodes that, without their pods of lower priority, pass the filters that read only them.
#[derive(Clone)]
pub struct Prospects {
    classes: NodeClasses,
    /// By rank: whether taking those pods off changes a count.
    moves_counts: Vec<bool>,
    /// The results that depend on nothing but the node, its nominees and the budgets.
    known: KnownCandidates,
    /// Those that depend on the counts too.
    known_by_counts: KnownCandidates,
    /// The nodes to look at again.
    changed: Vec<NodeId>,
}

/// `None` for a node on which preemption makes no room.
type KnownCandidates = FxHashMap<NodeId, Option<Rc<Candidate>>>;

impl Prospects {
    /// Returns false once so many nodes have changed that starting anew costs less.
    pub fn follow(&mut self, changed: impl Iterator<Item = NodeId>, has_new_counts: bool) -> bool {
        if has_new_counts {
            self.known_by_counts.clear();
        }
        self.changed.extend(changed);
        self.changed.len() < self.moves_counts.len()
    }

    /// With their number. Every candidate is among them.
    pub(super) fn nodes(cluster: &Cluster, plan: &mut Plan) -> (RankMask, usize) {
        let mut kept = plan.prospects.take().unwrap_or_else(|| Self {
            classes: NodeClasses::among(plan.candidates.nodes.len()),
            moves_counts: vec![false; plan.candidates.nodes.len()],
            known: FxHashMap::default(),
            known_by_counts: FxHashMap::default(),
            changed: plan.candidates.nodes.to_vec(),
        });
        for node in std::mem::take(&mut kept.changed) {
            kept.classify(cluster, plan, node);
        }
        let open = kept.classes.samples().filter(|rank| {
            kept.moves_counts[*rank as usize]
                || plan.passes_count_filters(cluster, plan.candidates.at(*rank))
        });
        let nodes = kept.classes.union(open.map(|rank| kept.classes.of(rank)));
        plan.prospects = Some(kept);
        nodes
    }

    /// For one of `nodes`.
    pub(super) fn candidate(
        cluster: &Cluster,
        plan: &mut Plan,
        node: NodeId,
        allowances: &mut Allowances,
    ) -> Option<Rc<Candidate>> {
        let (kept, is_own) = (plan.prospects.as_ref()?, plan.nominated_node == Some(node));
        if let Some(known) = kept.known.get(&node).or_else(|| kept.known_by_counts.get(&node))
            && !is_own
            && known.as_ref().is_none_or(|known| known.has_same_budgets(cluster, allowances))
        {
            return known.clone();
        }
        let could_help = plan.outlook(cluster, node).could_help;
        let candidate = could_help.then(|| Candidate::on(cluster, plan, node, allowances));
        let candidate = candidate.flatten().map(Rc::new);
        let nominees_count =
            plan.filters_by_counts() && plan.nominees_ahead(cluster, node).next().is_some();
        let (kept, rank) = (plan.prospects.as_mut()?, plan.candidates.rank_of(node)?);
        let stands_alone =
            candidate.is_some() && !nominees_count && !kept.moves_counts[rank as usize];
        if !is_own {
            let known = if stands_alone { &mut kept.known } else { &mut kept.known_by_counts };
            known.insert(node, candidate.clone());
        }
        candidate
    }

    fn classify(&mut self, cluster: &Cluster, plan: &mut Plan, node: NodeId) {
        self.known.remove(&node);
        self.known_by_counts.remove(&node);
        let Some(rank) = plan.candidates.rank_of(node) else { return };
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
