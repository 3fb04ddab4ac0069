//! ScheduleAnyway: fewer pods nearby score higher. maxSkew only flattens the differences.

use super::{PodTopologySpread, SpreadConstraint};
use crate::scheduler::framework::{NodeBatch, Score};

impl Score for PodTopologySpread {
    fn skips_score(&self) -> bool {
        self.soft.is_empty()
    }

    fn score(&self, nodes: &NodeBatch, scores: &mut Vec<i32>) {
        let Some(scored) = &self.scored else { return self.score_keyed(nodes, scores) };
        let keyed: Vec<_> = nodes.ids.iter().copied().filter(|node| scored[*node]).collect();
        let mut of_keyed = Vec::new();
        self.score_keyed(&NodeBatch { ids: &keyed, ..*nodes }, &mut of_keyed);
        let mut of_keyed = of_keyed.into_iter();
        scores.extend(
            nodes
                .ids
                .iter()
                .map(|node| if scored[*node] { of_keyed.next().unwrap_or(0) } else { 0 }),
        );
    }
}

impl PodTopologySpread {
    /// raw = round(Σ count × ln(domains + 2) + maxSkew − 1)
    /// score = 100 × (highest + lowest − raw) ÷ highest
    fn score_keyed(&self, nodes: &NodeBatch, scores: &mut Vec<i32>) {
        let mut sums = vec![0.0; nodes.ids.len()];
        for constraint in &self.soft {
            let weight = libm::log((constraint.domains_among(nodes) + 2) as f64);
            let slack = f64::from(constraint.spec.max_skew - 1);
            for (sum, node) in sums.iter_mut().zip(nodes.ids) {
                if constraint.has_key(*node) {
                    *sum += f64::from(constraint.domain_counts.at(*node)) * weight + slack;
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
        scores.extend(sums.iter().map(|sum| normalised(raw(*sum))));
    }
}

impl SpreadConstraint {
    /// Upstream sizes a constraint by the feasible nodes, not by the cluster.
    fn domains_among(&self, nodes: &NodeBatch) -> usize {
        let topology = &self.domain_counts.topology;
        if nodes.ids.iter().all(|node| topology.is_alone(*node)) {
            return nodes.ids.iter().map(|node| (nodes.class_size)(*node)).sum();
        }
        let mut is_seen = vec![false; topology.names.len()];
        let new_domains = |&node| match topology.is_alone(node) {
            true => (nodes.class_size)(node),
            false => usize::from(!std::mem::replace(
                &mut is_seen[topology.domain_of[node] as usize],
                true,
            )),
        };
        nodes.ids.iter().map(new_domains).sum()
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{TestCluster, zone_spread};

    #[test]
    fn emptier_domains_score_higher() {
        let mut cluster =
            TestCluster::two_zones().pod("a1", "web", "").pod("a1", "web", "").pod("b1", "web", "");
        let constraint = |app, fields| zone_spread("ScheduleAnyway", app, fields);
        let cases = [
            (constraint("web", "maxSkew: 1"), Some(vec![33, 33, 100, 0])),
            (constraint("web", "maxSkew: 5"), Some(vec![71, 71, 100, 0])),
            (constraint("db", "maxSkew: 1"), Some(vec![100, 100, 100, 0])),
            (String::new(), None),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.scores(Plugin::PodTopologySpread, &spec), expected, "{spec}");
        }
    }
}
