//! Asks the plugins that read only one node, keeps their answers, and sorts the nodes into classes.

use smallvec::SmallVec;

use super::Plan;
use super::framework::NodeBatch;
use super::plan::{RawScores, Scorer, Source};
use crate::cluster::{Cluster, NodeId, Table};

/// When more nodes than this change at once, the best of each class are found anew.
const MANY_NODES: usize = 32;

impl Plan {
    /// For candidates that are new, or that changed in more than their pods. `classify` must follow.
    pub(super) fn read_node_objects(&mut self, cluster: &Cluster, nodes: &[NodeId]) {
        let mut passing = nodes.to_vec();
        for plugin in &self.object_filters {
            self.plugins.filter(*plugin).retain_passing(cluster, &mut passing);
        }
        nodes.iter().for_each(|node| self.is_open[*node] = false);
        passing.iter().for_each(|node| self.is_open[*node] = true);
        self.keep_scores(cluster, &passing, Source::NodeObject);
    }

    /// Puts these candidates in classes, by all that the plugins declare that they read.
    pub(super) fn classify(&mut self, cluster: &Cluster, nodes: &[NodeId]) {
        if let Some(prospects) = &mut self.prospects {
            prospects.changed.extend(nodes);
            if prospects.changed.len() >= self.candidates.len() {
                self.prospects = None;
            }
        }
        let mut passing = nodes.to_vec();
        passing.retain(|node| self.is_open[*node]);
        for plugin in &self.load_filters {
            self.plugins.filter(*plugin).retain_passing(cluster, &mut passing);
        }
        self.keep_scores(cluster, &passing, Source::OwnNode);
        if nodes.len() > MANY_NODES {
            self.node_classes.forget_best();
        }
        self.assign_classes(nodes, &passing);
    }

    /// `passing` is a part of `nodes`, in the same order.
    fn assign_classes(&mut self, nodes: &[NodeId], passing: &[NodeId]) {
        let counts = self.plugins.domain_counts();
        let (mut normalised, mut summed) = (SmallVec::<[_; 4]>::new(), SmallVec::<[_; 4]>::new());
        for Scorer { plugin, weight, raw, is_normalised, .. } in &self.scorers {
            match raw {
                RawScores::Kept(scores) if *is_normalised => normalised.push((*plugin, scores)),
                RawScores::Kept(scores) => summed.push((*weight, scores)),
                RawScores::NotKept | RawScores::AllZero => {}
            }
        }
        let mut passing = passing.iter().peekable();
        let mut key = SmallVec::<[i32; 16]>::new();
        for &node in nodes {
            let Some(rank) = self.ranks[node] else { continue };
            if passing.next_if_eq(&&node).is_none() {
                self.node_classes.assign(rank, None);
                continue;
            }
            key.clear();
            counts.iter().for_each(|counts| key.push(counts.class_key(node)));
            // Zeros are left out, so that a key is the same before and after scores are first kept.
            for (plugin, scores) in normalised.iter().filter(|(_, scores)| scores[node] != 0) {
                key.extend([*plugin as i32, scores[node]]);
            }
            let weighted = summed.iter().map(|(weight, scores)| weight * i64::from(scores[node]));
            self.node_classes.assign(rank, Some((&key, weighted.sum())));
        }
    }

    fn keep_scores(&mut self, cluster: &Cluster, ids: &[NodeId], source: Source) {
        if self.candidates.len() < 2 {
            return;
        }
        let nodes = NodeBatch { cluster, ids, class_size: &|_| 1 };
        let mut scores = Vec::with_capacity(ids.len());
        for Scorer { plugin, raw, .. } in self.scorers.iter_mut().filter(|own| own.source == source)
        {
            let plugin = self.plugins.scorer(*plugin);
            if plugin.skips_score() {
                continue;
            }
            scores.clear();
            plugin.score(&nodes, &mut scores);
            if matches!(raw, RawScores::AllZero) && scores.iter().any(|score| *score != 0) {
                *raw = RawScores::Kept(Table::filled(cluster.nodes.len(), 0));
            }
            if let RawScores::Kept(kept) = raw {
                ids.iter().zip(&scores).for_each(|(node, score)| kept[*node] = *score);
            }
        }
    }
}
