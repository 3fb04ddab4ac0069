//! NodeResourcesBalancedAllocation.

use super::node_resources_fit::usage;
use crate::cluster::Load;
use crate::model::{Node, PodSpec, Profile};

pub fn applies(spec: &PodSpec, profile: &Profile) -> bool {
    profile.balanced_resources.iter().any(|name| spec.requests.real.get(name) > 0)
}

/// 100 × (1 − the standard deviation of the fractions in use)
pub fn score(spec: &PodSpec, profile: &Profile, node: &Node, load: &Load) -> i32 {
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
