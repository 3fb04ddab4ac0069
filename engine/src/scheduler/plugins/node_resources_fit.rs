use crate::cluster::Load;
use crate::model::{FitStrategy, Node, PodSpec, Profile, Resources, is_extended, keys};
use crate::scheduler::Rejection;

/// Unlike other filters, it lists every shortage.
pub fn filter(spec: &PodSpec, profile: &Profile, node: &Node, load: &Load) -> Option<Rejection> {
    let (mut resources, mut beyond_capacity) = (Vec::new(), false);
    if load.pods >= node.allocatable.get(keys::PODS) {
        resources.push(keys::PODS.into());
    }
    for (name, request) in spec.requests.real.iter() {
        let capacity = node.allocatable.get(name);
        if request > capacity.wrapping_sub(load.requested.get(name)) && !is_ignored(profile, name) {
            resources.push(name.into());
            beyond_capacity |= request > capacity;
        }
    }
    (!resources.is_empty()).then_some(Rejection::Insufficient { resources, beyond_capacity })
}

fn is_ignored(profile: &Profile, name: &str) -> bool {
    let group = name.split('/').next().unwrap_or_default();
    is_extended(name)
        && (profile.ignored_resources.iter().any(|ignored| ignored == name)
            || profile.ignored_resource_groups.iter().any(|ignored| ignored == group))
}

/// A resource's (requested, allocatable) once the pod is on the node, or `None` if it is left out.
pub fn usage(name: &str, pod: &Resources, on_node: &Resources, node: &Node) -> Option<(i64, i64)> {
    let (request, capacity) = (pod.get(name), node.allocatable.get(name));
    let is_always_scored = || matches!(name, keys::CPU | keys::MEMORY | keys::EPHEMERAL_STORAGE);
    (capacity > 0 && (request > 0 || is_always_scored()))
        .then(|| (on_node.get(name).saturating_add(request).max(0), capacity))
}

fn percent(part: i64, whole: i64) -> i64 {
    part.checked_mul(100).map_or_else(|| part / (whole / 100), |scaled| scaled / whole)
}

/// The weighted mean of each resource's score.
pub fn score(spec: &PodSpec, profile: &Profile, node: &Node, load: &Load) -> i32 {
    let (mut sum, mut weights) = (0, 0);
    for (name, weight) in &profile.fit_resources {
        let Some((requested, capacity)) =
            usage(name, &spec.requests.scored_incoming, &load.scored, node)
        else {
            continue;
        };
        let used = requested.min(capacity);
        let score = match &profile.fit_strategy {
            FitStrategy::LeastAllocated => percent(capacity - used, capacity),
            FitStrategy::MostAllocated => percent(used, capacity),
            FitStrategy::RequestedToCapacityRatio(shape) => {
                match along(shape, percent(used, capacity)) {
                    0 => continue,
                    score => score,
                }
            }
        };
        sum += score * weight;
        weights += weight;
    }
    let rounding = if matches!(profile.fit_strategy, FitStrategy::RequestedToCapacityRatio(_)) {
        weights
    } else {
        0
    };
    (2 * sum + rounding).checked_div(2 * weights).unwrap_or(0) as i32
}

/// The broken line through `shape`, flat outside its ends.
fn along(shape: &[(i64, i64)], utilisation: i64) -> i64 {
    match shape.iter().position(|(bound, _)| utilisation <= *bound) {
        Some(0) => shape[0].1,
        Some(index) => {
            let ((u0, s0), (u1, s1)) = (shape[index - 1], shape[index]);
            s0 + (s1 - s0) * (utilisation - u0) / (u1 - u0)
        }
        None => shape.last().map_or(0, |(_, score)| *score),
    }
}
