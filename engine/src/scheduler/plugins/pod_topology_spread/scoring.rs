//! ScheduleAnyway: fewer pods nearby score higher. maxSkew only flattens the differences.

use super::{PodTopologySpread, SpreadConstraint};
use crate::cluster::NodeId;
use crate::scheduler::cycle::{Headcount, Scratch};

impl PodTopologySpread {
    pub fn score(
        &self,
        feasible: &[NodeId],
        headcount: Headcount,
        column: &mut Vec<i32>,
        scratch: &mut Scratch,
    ) {
        let Some(scored) = &self.scored else {
            return self.score_keyed(feasible, headcount, column, scratch);
        };
        let keyed: Vec<_> = feasible.iter().copied().filter(|node| scored[*node]).collect();
        let mut scores = Vec::new();
        self.score_keyed(&keyed, headcount, &mut scores, scratch);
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
        headcount: Headcount,
        column: &mut Vec<i32>,
        Scratch { sums, marks }: &mut Scratch,
    ) {
        sums.clear();
        sums.resize(nodes.len(), 0.0);
        for constraint in &self.soft {
            let weight = libm::log((constraint.domains_among(nodes, headcount, marks) + 2) as f64);
            let slack = f64::from(constraint.spec.max_skew - 1);
            for (sum, node) in sums.iter_mut().zip(nodes) {
                if constraint.has_key(*node) {
                    *sum += f64::from(constraint.tally.at(*node)) * weight + slack;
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
        column.extend(sums.iter().map(|sum| normalised(raw(*sum))));
    }
}

impl SpreadConstraint {
    /// Upstream sizes a constraint by the feasible nodes, not by the cluster. `marks` is left all false.
    fn domains_among(
        &self,
        nodes: &[NodeId],
        headcount: Headcount,
        marks: &mut Vec<bool>,
    ) -> usize {
        let topology = &self.tally.topology;
        marks.resize(marks.len().max(topology.names.len()), false);
        let mut domains = 0;
        for &node in nodes {
            let seen = std::mem::replace(&mut marks[topology.domain_of[node] as usize], true);
            domains += if topology.is_alone(node) { headcount(node) } else { usize::from(!seen) };
        }
        nodes.iter().for_each(|node| marks[topology.domain_of[*node] as usize] = false);
        domains
    }
}
