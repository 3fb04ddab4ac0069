//! Prefers nodes whose resources would be used evenly.

use super::node_resources_fit::Request;
use crate::scheduler::framework::{NodeBatch, NodeInfo, PlanInput, PluginState, Reads, Score};

/// Mirrors `noderesources.BalancedAllocation.PreScore` and `Score`.
#[derive(Clone)]
pub struct BalancedAllocation {
    requests: Vec<Request>,
    asks_for_any: bool,
}

impl PluginState for BalancedAllocation {
    fn new(input: &mut PlanInput) -> Self {
        let (names, real) = (&input.profile.balanced_resources, &input.class.spec.requests.real);
        Self {
            requests: names.iter().filter_map(|name| Request::to_score(name, real)).collect(),
            asks_for_any: names.iter().any(|name| real.get(name) > 0),
        }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }
}

impl Score for BalancedAllocation {
    fn skips_score(&self) -> bool {
        !self.asks_for_any
    }

    fn score(&self, nodes: &NodeBatch, scores: &mut Vec<i32>) {
        scores.extend(nodes.iter().map(|node| balance(&self.requests, node)));
    }
}

/// 100 × (1 − the standard deviation of the fractions in use)
fn balance(requests: &[Request], NodeInfo { node, load, .. }: NodeInfo) -> i32 {
    let usages = requests.iter().filter_map(|request| request.usage(&load.requested, node));
    let mut fractions =
        usages.map(|(requested, capacity)| (requested as f64 / capacity as f64).min(1.0));
    let deviation = match (fractions.next(), fractions.next(), fractions.next()) {
        (Some(first), Some(second), None) => ((first - second) / 2.0).abs(),
        (Some(first), Some(second), Some(third)) => {
            let all: Vec<_> = [first, second, third].into_iter().chain(fractions).collect();
            let mean = all.iter().sum::<f64>() / all.len() as f64;
            libm::sqrt(
                all.iter().map(|fraction| (fraction - mean) * (fraction - mean)).sum::<f64>()
                    / all.len() as f64,
            )
        }
        _ => 0.0,
    };
    ((1.0 - deviation) * 100.0) as i32
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{TestCluster, requests};

    #[test]
    fn even_use_scores_higher() {
        let mut cluster = TestCluster::new().node("a", "", "").node("b", "", "").pod(
            "b",
            "db",
            &requests("cpu: 2"),
        );
        let cases = [
            (requests("cpu: 1, memory: 1Gi"), Some(vec![100, 75])),
            (requests("memory: 2Gi"), Some(vec![75, 100])),
            (String::new(), None),
        ];
        for (spec, expected) in cases {
            assert_eq!(
                cluster.scores(Plugin::NodeResourcesBalancedAllocation, &spec),
                expected,
                "{spec}"
            );
        }
    }
}
