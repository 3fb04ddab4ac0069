//! ScheduleAnyway: fewer pods nearby score higher. maxSkew only flattens the differences.

use super::{PodTopologySpread, SpreadRule, is_per_node};
use crate::cluster::NodeId;
use crate::scheduler::cycle::Scratch;

impl PodTopologySpread {
    pub fn score(&self, feasible: &[NodeId], column: &mut Vec<i32>, scratch: &mut Scratch) {
        let Some(scored) = &self.scored else { return self.score_keyed(feasible, column, scratch) };
        let keyed: Vec<_> = feasible.iter().copied().filter(|node| scored[*node]).collect();
        let mut scores = Vec::new();
        self.score_keyed(&keyed, &mut scores, scratch);
        let mut scores = scores.into_iter();
        column.extend(
            feasible.iter().map(|node| if scored[*node] { scores.next().unwrap_or(0) } else { 0 }),
        );
    }

    /// raw = round(Σ count × ln(domains + 2) + maxSkew − 1)
    /// score = 100 × (highest + lowest − raw) ÷ highest
    fn score_keyed(
        &self,
        nodes: &[NodeId],
        column: &mut Vec<i32>,
        Scratch { sums, marks, memo }: &mut Scratch,
    ) {
        sums.clear();
        sums.resize(nodes.len(), 0.0);
        for rule in &self.soft {
            let weight = libm::log((rule.domains_among(nodes, marks) + 2) as f64);
            let slack = f64::from(rule.constraint.max_skew - 1);
            for (sum, node) in sums.iter_mut().zip(nodes) {
                if rule.has_key(*node) {
                    *sum += f64::from(rule.tally.at(*node)) * weight + slack;
                }
            }
        }
        let raw = |sum: f64| (sum + 0.5) as i64;
        let (mut low, mut high) = (f64::MAX, 0.0);
        for &sum in sums.iter() {
            low = if sum < low { sum } else { low };
            high = if sum > high { sum } else { high };
        }
        let (lowest, highest) = (raw(low.min(high)), raw(high));
        let normalised = |raw: i64| {
            if highest == 0 { 100 } else { (100 * (highest + lowest - raw) / highest) as i32 }
        };
        if highest - lowest >= nodes.len() as i64 {
            return column.extend(sums.iter().map(|sum| normalised(raw(*sum))));
        }
        // A large cluster has far fewer distinct raw scores than nodes, and division is slow.
        memo.clear();
        memo.extend((lowest..=highest).map(normalised));
        column.extend(sums.iter().map(|sum| memo[(raw(*sum) - lowest) as usize]));
    }
}

impl SpreadRule {
    /// Upstream sizes a rule by the feasible nodes, not by the cluster.
    fn domains_among(&self, nodes: &[NodeId], marks: &mut Vec<bool>) -> usize {
        if is_per_node(&self.constraint) {
            return nodes.len();
        }
        marks.clear();
        marks.resize(self.tally.counts.len(), false);
        for node in nodes {
            marks[self.tally.topology.domain_of[*node] as usize] = true;
        }
        marks.iter().filter(|marked| **marked).count()
    }
}
