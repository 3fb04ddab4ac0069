//! Filter, score, choose. Deciding and explaining both run this.

use super::Plan;
use super::framework::NodeBatch;
use super::plan::{Scorer, Source};
use crate::cluster::{Cluster, NodeId, PodId, Table};
use crate::model::{Plugin, StableHash};

/// The buffers of one scheduling cycle, kept between pods.
#[derive(Default)]
pub struct Cycle {
    /// The nodes that pass, of those that were weighed.
    pub feasible: Vec<NodeId>,
    /// For each feasible node. Empty when there is no choice to make.
    totals: Vec<i64>,
    column: Vec<i32>,
}

/// One plugin's scores, from 0 to 100, for the feasible nodes.
#[derive(Clone, Copy)]
pub enum ScoreColumn<'a> {
    Same(i32),
    Each(&'a [i32]),
}

/// Hears each plugin that scores, with its weight.
type ScoreObserver<'a> = &'a mut dyn FnMut(Plugin, i64, ScoreColumn);

/// A tie depends only on the seed, the pod and its attempt.
pub fn tie_hash(cluster: &Cluster, pod: PodId, seed: u64) -> StableHash {
    let pod = &cluster.pods[pod];
    pod.facts.hash.and("tie").with(seed).with(pod.status.attempts.into())
}

impl Cycle {
    /// Draws among all the nodes that have the highest total.
    pub fn decide(&mut self, cluster: &Cluster, plan: &Plan, hash: StableHash) -> Option<NodeId> {
        self.weigh_classes(cluster, plan, &mut |_, _, _| {});
        self.feasible.first()?;
        let (best, tied) = plan.node_classes.union(self.best().map(|node| plan.best_beside(node)));
        let rank = best.after(hash.below(tied as u64) as usize).next()?;
        Some(plan.candidates.at(rank))
    }

    /// Weighs one of the best nodes of each class.
    pub fn weigh_classes(&mut self, cluster: &Cluster, plan: &Plan, observe: ScoreObserver) {
        self.feasible.clear();
        self.feasible.extend(plan.node_classes.samples().map(|rank| plan.candidates.at(rank)));
        self.filter(cluster, plan);
        for node in &mut self.feasible {
            let best = plan.best_beside(*node).first();
            *node = best.map_or(*node, |rank| plan.candidates.at(rank));
        }
        self.score(cluster, plan, &|node| plan.class_of(node).len(), observe);
    }

    /// Weighs every node, in name order.
    pub fn weigh_all(&mut self, cluster: &Cluster, plan: &Plan, observe: ScoreObserver) {
        self.feasible.clear();
        let passes = |node: &&NodeId| !plan.class_of(**node).is_empty();
        self.feasible.extend(plan.candidates.nodes.iter().filter(passes));
        self.filter(cluster, plan);
        self.score(cluster, plan, &|_| 1, observe);
    }

    /// The nodes in `feasible` have passed the filters that read only their own node.
    fn filter(&mut self, cluster: &Cluster, plan: &Plan) {
        if plan.refusal.is_some() {
            self.feasible.clear();
        }
        for plugin in &plan.count_filters {
            plan.plugins.filter(*plugin).retain_passing(cluster, &mut self.feasible);
        }
    }

    fn score(
        &mut self,
        cluster: &Cluster,
        plan: &Plan,
        class_size: &dyn Fn(NodeId) -> usize,
        observe: ScoreObserver,
    ) {
        self.totals.clear();
        if self.feasible.len() < 2 {
            return;
        }
        self.totals.resize(self.feasible.len(), 0);
        let nodes = NodeBatch { cluster, ids: &self.feasible, class_size };
        let mut common = 0;
        for (scorer, kept) in plan.scorers.iter().zip(&plan.answers.borrow().raw_scores) {
            let Some(scores) = score(plan, scorer, kept.as_ref(), &nodes, &mut self.column) else {
                continue;
            };
            match scores {
                ScoreColumn::Same(score) => common += scorer.weight * i64::from(score),
                ScoreColumn::Each(column) => {
                    for (total, score) in self.totals.iter_mut().zip(column) {
                        *total += scorer.weight * i64::from(*score);
                    }
                }
            }
            observe(scorer.plugin, scorer.weight, scores);
        }
        for total in &mut self.totals {
            *total += common;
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
    plan: &Plan,
    scorer: &Scorer,
    kept: Option<&Table<NodeId, i32>>,
    nodes: &NodeBatch,
    column: &'a mut Vec<i32>,
) -> Option<ScoreColumn<'a>> {
    let plugin = plan.plugins.scorer(scorer.plugin);
    if plugin.skips_score() {
        return None;
    }
    column.clear();
    match kept {
        Some(scores) => column.extend(nodes.ids.iter().map(|node| scores[*node])),
        None if scorer.source == Source::Counts => plugin.score(nodes, column),
        None => column.push(0),
    }
    if let Some(normalize) = plugin.normalizer() {
        normalize(column);
    }
    Some(match column[..] {
        [same] => ScoreColumn::Same(same),
        _ => ScoreColumn::Each(column),
    })
}
