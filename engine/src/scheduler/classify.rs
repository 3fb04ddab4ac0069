//! Sorts a plan's candidates into classes, by all that the plugins declare that they read.

use smallvec::SmallVec;

use super::Plan;
use super::label_index::LabelIndex;
use crate::cluster::{Cluster, ClusterChange, NodeId};

/// After more changes than this, finding the best of each class anew costs less than following them.
const MANY_CHANGES: usize = 32;

impl Plan {
    /// Updates the counts and the classes for the changes from `since` on. The node answers must be
    /// up to date.
    pub(super) fn follow(
        &mut self,
        cluster: &Cluster,
        journal: &[ClusterChange],
        since: usize,
        labels: &mut LabelIndex,
    ) {
        let (changes, mut moved) = (&journal[since..], SmallVec::<[NodeId; 8]>::new());
        for counts in self.plugins.domain_counts() {
            counts.follow(cluster, journal, since, labels, |node| moved.push(node));
        }
        self.forget_dry_runs(changes, !moved.is_empty());
        if changes.len() > MANY_CHANGES && cluster.nominations.is_empty() {
            self.node_classes.forget_best();
            moved.extend_from_slice(&self.answers.borrow().regrouped[self.regrouped_seen..]);
        } else {
            moved.clear();
            moved.extend(changes.iter().filter_map(|change| self.candidate_in(change)));
        }
        self.regrouped_seen = self.answers.borrow().regrouped.len();
        moved.dedup();
        self.classify(cluster, &moved);
    }

    fn forget_dry_runs(&mut self, changes: &[ClusterChange], has_new_counts: bool) {
        let nodes = changes.iter().filter_map(ClusterChange::node);
        self.outlooks.follow(nodes.clone(), has_new_counts);
        self.prospects.take_if(|own| !own.follow(nodes, has_new_counts));
    }

    pub(super) fn classify(&mut self, cluster: &Cluster, nodes: &[NodeId]) {
        self.classify_alone(nodes);
        if !cluster.nominations.is_empty() {
            nodes.iter().for_each(|node| self.take_in_nominees(cluster, *node));
        }
    }

    /// As if no node held room for a nominated pod.
    fn classify_alone(&mut self, nodes: &[NodeId]) {
        let (counts, answers) = (self.plugins.domain_counts(), self.answers.borrow());
        let mut normalised = SmallVec::<[_; 4]>::new();
        for (scorer, raw) in self.scorers.iter().zip(&answers.raw_scores) {
            if let Some(scores) = raw.as_ref().filter(|_| scorer.is_normalised) {
                normalised.push((scorer.plugin, scores));
            }
        }
        let mut key = SmallVec::<[i32; 16]>::new();
        for &node in nodes {
            let Some(rank) = self.candidates.rank_of(node) else { continue };
            if !answers.passes[node] {
                self.node_classes.assign(rank, None);
                continue;
            }
            key.clear();
            counts.iter().for_each(|counts| key.push(counts.class_key(node)));
            // Zeros are left out, so that a key is the same before and after scores are first kept.
            for (plugin, scores) in normalised.iter().filter(|(_, scores)| scores[node] != 0) {
                key.extend([*plugin as i32, scores[node]]);
            }
            self.node_classes.assign(rank, Some((&key, answers.own_scores.of(rank))));
        }
    }
}
