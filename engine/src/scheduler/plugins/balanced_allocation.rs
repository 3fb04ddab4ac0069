//! Prefers nodes whose resources would be used evenly.

use std::rc::Rc;

use super::node_resources_fit::usage;
use crate::model::{PodSpec, Profile};
use crate::scheduler::framework::{NodeBatch, NodeInfo, PlanInput, PluginState, Reads, Score};

/// Mirrors `noderesources.BalancedAllocation.PreScore` and `Score`.
pub struct BalancedAllocation {
    spec: Rc<PodSpec>,
    profile: Rc<Profile>,
}

impl PluginState for BalancedAllocation {
    fn new(input: &mut PlanInput) -> Self {
        Self { spec: input.class.spec.clone(), profile: input.profile.clone() }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }
}

impl Score for BalancedAllocation {
    fn skips_score(&self) -> bool {
        !self.profile.balanced_resources.iter().any(|name| self.spec.requests.real.get(name) > 0)
    }

    fn score(&self, nodes: &NodeBatch, scores: &mut Vec<i32>) {
        scores.extend(nodes.iter().map(|node| balance(&self.spec, &self.profile, node)));
    }
}

/// 100 × (1 − the standard deviation of the fractions in use)
fn balance(spec: &PodSpec, profile: &Profile, NodeInfo { node, load, .. }: NodeInfo) -> i32 {
    let usages = profile
        .balanced_resources
        .iter()
        .filter_map(|name| usage(name, &spec.requests.real, &load.requested, node));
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
