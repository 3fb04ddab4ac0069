//! Filter, score, choose. Deciding and explaining both run this.

use super::Plan;
use super::plugins::{balanced_allocation, node_affinity};
use crate::cluster::{Cluster, NodeId, PodId, Table};
use crate::model::{Plugin, StableHash};

/// The buffers of one scheduling cycle, kept between pods.
#[derive(Default)]
pub struct Cycle {
    /// The nodes that pass, of those that were weighed.
    pub feasible: Vec<NodeId>,
    /// For each feasible node. Empty when there is no choice to make.
    pub totals: Vec<i64>,
    column: Vec<i32>,
    scratch: Scratch,
}

/// Room for plugins to work in.
#[derive(Default)]
pub struct Scratch {
    pub sums: Vec<f64>,
    pub marks: Vec<bool>,
}

/// One plugin's scores, from 0 to 100, for the feasible nodes.
#[derive(Clone, Copy)]
pub enum Scores<'a> {
    Same(i32),
    Each(&'a [i32]),
}

/// A tie depends only on the seed, the pod and its attempt.
pub fn tie_hash(cluster: &Cluster, pod: PodId, seed: u64) -> StableHash {
    let pod = &cluster.pods[pod];
    pod.facts.hash.and("tie").with(seed).with(pod.status.attempts.into())
}

/// How many nodes a weighed node stands for.
pub type Headcount<'a> = &'a dyn Fn(NodeId) -> usize;

impl Cycle {
    /// Weighs one node of each group of node classes, and draws among all that have the highest total.
    pub fn decide(&mut self, plan: &Plan, hash: StableHash) -> Option<NodeId> {
        self.feasible.clear();
        self.feasible
            .extend(plan.node_classes.leaders().map(|rank| plan.candidates[rank as usize]));
        self.run(plan, &|node| plan.node_classes_of(node).len(), &mut |_, _, _| {});
        let best: Vec<_> = self.best().map(|node| plan.node_classes_of(node)).collect();
        let tied = best.iter().map(|group| group.len() as u64).sum();
        let rank =
            (tied > 0).then(|| plan.node_classes.nth_among(&best, hash.below(tied) as usize))?;
        Some(plan.candidates[rank as usize])
    }

    /// Weighs every node, in name order. `observe` hears each plugin that scores, with its weight.
    pub fn weigh_all(&mut self, plan: &Plan, observe: &mut dyn FnMut(Plugin, i64, Scores)) {
        self.feasible.clear();
        self.feasible.extend(plan.candidates.iter().filter(|node| plan.passes[**node]));
        self.run(plan, &|_| 1, observe);
    }

    fn run(
        &mut self,
        plan: &Plan,
        headcount: Headcount,
        observe: &mut dyn FnMut(Plugin, i64, Scores),
    ) {
        self.filter(plan);
        self.totals.clear();
        if self.feasible.len() < 2 {
            return;
        }
        self.totals.resize(self.feasible.len(), 0);
        let mut common = 0;
        for &(plugin, weight) in &plan.profile.scorers {
            let Some(scores) =
                score(plugin, plan, &self.feasible, headcount, &mut self.column, &mut self.scratch)
            else {
                continue;
            };
            match scores {
                Scores::Same(score) => common += weight * i64::from(score),
                Scores::Each(column) => {
                    for (total, score) in self.totals.iter_mut().zip(column) {
                        *total += weight * i64::from(*score);
                    }
                }
            }
            observe(plugin, weight, scores);
        }
        for total in &mut self.totals {
            *total += common;
        }
    }

    /// The filters that depend on other nodes. The rest have been applied.
    fn filter(&mut self, plan: &Plan) {
        let runs = |plugin| plan.profile.filters.contains(&plugin);
        if plan.refusal.is_some() {
            self.feasible.clear();
        }
        if runs(Plugin::PodTopologySpread) {
            self.feasible.retain(|node| plan.spread.filter(*node).is_none());
        }
        if runs(Plugin::InterPodAffinity) && plan.affinity.can_reject() {
            self.feasible.retain(|node| plan.affinity.filter(*node).is_none());
        }
    }

    /// The nodes with the highest total.
    pub fn best(&self) -> impl Iterator<Item = NodeId> + Clone {
        let top = self.totals.iter().max().copied();
        let is_best = move |(index, _): &(usize, &NodeId)| self.totals.get(*index).copied() == top;
        self.feasible.iter().enumerate().filter(is_best).map(|(_, node)| *node)
    }
}

/// `None` when the plugin skips this pod.
fn score<'a>(
    plugin: Plugin,
    plan: &Plan,
    nodes: &[NodeId],
    headcount: Headcount,
    column: &'a mut Vec<i32>,
    scratch: &mut Scratch,
) -> Option<Scores<'a>> {
    column.clear();
    let mut gather =
        |table: &Table<NodeId, i32>| column.extend(nodes.iter().map(|node| table[*node]));
    match plugin {
        Plugin::TaintToleration => {
            let Some(disliked) = &plan.disliked_taints else { return Some(Scores::Same(100)) };
            gather(disliked);
            scale(column);
            column.iter_mut().for_each(|score| *score = 100 - *score);
        }
        Plugin::NodeAffinity if node_affinity::has_preferences(&plan.class.spec, &plan.profile) => {
            let Some(preferences) = &plan.preferences else { return Some(Scores::Same(0)) };
            gather(preferences);
            scale(column);
        }
        Plugin::NodeResourcesFit => gather(&plan.fit_scores),
        Plugin::NodeResourcesBalancedAllocation
            if balanced_allocation::applies(&plan.class.spec, &plan.profile) =>
        {
            gather(&plan.balance_scores);
        }
        Plugin::ImageLocality => {
            let Some(scores) = &plan.image_scores else { return Some(Scores::Same(0)) };
            gather(scores);
        }
        Plugin::PodTopologySpread if !plan.spread.soft.is_empty() => {
            plan.spread.score(nodes, headcount, column, scratch)
        }
        Plugin::InterPodAffinity if plan.affinity.has_credits() => {
            plan.affinity.score(nodes, column, scratch)
        }
        _ => return None,
    }
    Some(Scores::Each(column))
}

/// 100 × raw ÷ the largest raw
fn scale(column: &mut [i32]) {
    if let Some(highest) = column.iter().copied().max().filter(|highest| *highest > 0) {
        column.iter_mut().for_each(|raw| *raw = 100 * *raw / highest);
    }
}
