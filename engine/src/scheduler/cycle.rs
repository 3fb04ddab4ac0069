//! Filter, score, choose. Deciding and explaining both run this.

use super::Plan;
use super::plugins::{balanced_allocation, node_affinity};
use crate::cluster::{Cluster, NodeId, PodId, Table};
use crate::model::{Lot, Plugin};

/// The buffers of one scheduling cycle, kept between pods.
#[derive(Default)]
pub struct Cycle {
    /// In name order.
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
    pub memo: Vec<i32>,
}

/// One plugin's scores, from 0 to 100, for the feasible nodes.
#[derive(Clone, Copy)]
pub enum Scores<'a> {
    Same(i32),
    Each(&'a [i32]),
}

/// A tie depends only on the seed, the pod and its attempt.
pub fn tie_lot(cluster: &Cluster, pod: PodId, seed: u64) -> Lot {
    let pod = &cluster.pods[pod];
    pod.facts.lot.and("tie").with(seed).with(pod.status.attempts.into())
}

impl Cycle {
    /// `observe` hears each plugin that scores, with its weight.
    pub fn run(&mut self, plan: &Plan, observe: &mut dyn FnMut(Plugin, i64, Scores)) {
        self.filter(plan);
        self.totals.clear();
        if self.feasible.len() < 2 {
            return;
        }
        self.totals.resize(self.feasible.len(), 0);
        let mut common = 0;
        for &(plugin, weight) in &plan.profile.scorers {
            let Some(scores) =
                score(plugin, plan, &self.feasible, &mut self.column, &mut self.scratch)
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

    fn filter(&mut self, plan: &Plan) {
        self.feasible.clear();
        if plan.refusal.is_some() {
            return;
        }
        self.feasible.extend_from_slice(&plan.candidates);
        keep(&mut self.feasible, |node| plan.passes[node]);
        if plan.profile.filters.contains(&Plugin::PodTopologySpread) {
            for rule in &plan.spread.hard {
                keep(&mut self.feasible, |node| rule.has_key(node) & rule.has_room(node));
            }
        }
        if plan.profile.filters.contains(&Plugin::InterPodAffinity) && plan.affinity.can_reject() {
            keep(&mut self.feasible, |node| plan.affinity.filter(node).is_none());
        }
    }

    /// The nodes with the highest total, in name order.
    pub fn best(&self) -> impl Iterator<Item = NodeId> + Clone {
        let top = self.totals.iter().max().copied();
        let is_best = move |(index, _): &(usize, &NodeId)| self.totals.get(*index).copied() == top;
        self.feasible.iter().enumerate().filter(is_best).map(|(_, node)| *node)
    }

    pub fn choose(&self, lot: Lot) -> Option<NodeId> {
        let mut best = self.best();
        best.nth(lot.below(best.clone().count() as u64) as usize)
    }
}

/// `Vec::retain` without a branch that depends on the verdict.
#[inline(always)]
fn keep(nodes: &mut Vec<NodeId>, passes: impl Fn(NodeId) -> bool) {
    let mut kept = 0;
    let slots = nodes.as_mut_slice();
    for index in 0..slots.len() {
        let node = slots[index];
        slots[kept] = node;
        kept += usize::from(passes(node));
    }
    nodes.truncate(kept);
}

/// `None` when the plugin skips this pod.
fn score<'a>(
    plugin: Plugin,
    plan: &Plan,
    nodes: &[NodeId],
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
        Plugin::NodeAffinity if node_affinity::has_preferences(&plan.shape.spec, &plan.profile) => {
            let Some(preferences) = &plan.preferences else { return Some(Scores::Same(0)) };
            gather(preferences);
            scale(column);
        }
        Plugin::NodeResourcesFit => gather(&plan.fit_scores),
        Plugin::NodeResourcesBalancedAllocation
            if balanced_allocation::applies(&plan.shape.spec, &plan.profile) =>
        {
            gather(&plan.balance_scores);
        }
        Plugin::ImageLocality => {
            let Some(scores) = &plan.image_scores else { return Some(Scores::Same(0)) };
            gather(scores);
        }
        Plugin::PodTopologySpread if !plan.spread.soft.is_empty() => {
            plan.spread.score(nodes, column, scratch)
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
