//! Keeps pods off nodes that lack room, and scores nodes by how full they are.

use std::rc::Rc;

use crate::model::{
    FitStrategy, Node, Plugin, PodSpec, Profile, Resources, Text, amount_text, is_extended, keys,
    words,
};
use crate::scheduler::framework::{
    Filter, NodeBatch, NodeInfo, PlanInput, PluginState, Reads, Score,
};
use crate::scheduler::rejection::{Reason, Rejection};

pub const INSUFFICIENT: Reason = Reason {
    plugin: Plugin::NodeResourcesFit,
    message: "Insufficient",
    preemption_might_help: true,
};

pub const BEYOND_CAPACITY: Reason = Reason { preemption_might_help: false, ..INSUFFICIENT };

/// Mirrors `noderesources.Fit.Filter` and `Score`.
pub struct NodeResourcesFit {
    spec: Rc<PodSpec>,
    profile: Rc<Profile>,
}

impl PluginState for NodeResourcesFit {
    fn new(input: &mut PlanInput) -> Self {
        Self { spec: input.class.spec.clone(), profile: input.profile.clone() }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }
}

impl Filter for NodeResourcesFit {
    /// Unlike other filters, it lists every shortage.
    fn filter(&self, NodeInfo { node, load, .. }: NodeInfo) -> Option<Rejection> {
        let Self { spec, profile } = self;
        let (mut resources, mut beyond_capacity) = (Vec::new(), false);
        if load.pods >= node.allocatable.get(keys::PODS) {
            resources.push(keys::PODS.into());
        }
        for (name, request) in spec.requests.real.iter() {
            let capacity = node.allocatable.get(name);
            if request > capacity.wrapping_sub(load.requested.get(name))
                && !is_ignored(profile, name)
            {
                resources.push(name.into());
                beyond_capacity |= request > capacity;
            }
        }
        (!resources.is_empty()).then_some(Rejection::Insufficient { resources, beyond_capacity })
    }

    fn short(&self, why: &Rejection) -> String {
        let names = lacking(why).iter().map(|name| resource_word(name));
        format!("short of {}", words::list(names))
    }

    fn predicate(&self, why: &Rejection, node: NodeInfo) -> String {
        let shortage = |name: &Text| {
            let total = node.node.allocatable.get(name);
            let free = total.saturating_sub(node.load.requested.get(name)).max(0);
            match name.as_str() {
                keys::PODS => format!("is at its limit of {}", words::count(total, "pod")),
                _ if total == 0 => format!("has no {}", resource_word(name)),
                _ => format!(
                    "is short of {} ({} free, {} asked for)",
                    resource_word(name),
                    amount_text(name, free),
                    amount_text(name, self.spec.requests.real.get(name)),
                ),
            }
        };
        words::list(lacking(why).iter().map(shortage))
    }
}

impl Score for NodeResourcesFit {
    fn score(&self, nodes: &NodeBatch, scores: &mut Vec<i32>) {
        scores.extend(nodes.iter().map(|node| mean_score(&self.spec, &self.profile, node)));
    }
}

/// A shortage in the scheduler's words.
pub fn message(resource: &Text) -> String {
    match resource.as_str() {
        keys::PODS => "Too many pods".into(),
        _ => format!("{} {resource}", INSUFFICIENT.message),
    }
}

fn lacking(why: &Rejection) -> &[Text] {
    match why {
        Rejection::Insufficient { resources, .. } => resources,
        _ => &[],
    }
}

fn resource_word(name: &str) -> &str {
    match name {
        keys::GPU => "GPUs",
        keys::CPU => "CPU",
        keys::PODS => "pod slots",
        _ => name,
    }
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
fn mean_score(spec: &PodSpec, profile: &Profile, NodeInfo { node, load, .. }: NodeInfo) -> i32 {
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

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster, requests};

    #[test]
    fn every_shortage_is_listed() {
        let mut cluster = TestCluster::new()
            .node("a", "", "")
            .node("b", "", "")
            .node("c", "", "status: {allocatable: {cpu: '8', memory: 8Gi, pods: '0'}}")
            .pod("b", "db", &requests("cpu: 3"));
        let cases = [
            (requests("cpu: 1"), [OK, OK, "short of pod slots"]),
            (requests("cpu: 1001m"), [OK, "short of CPU", "short of pod slots"]),
            (
                requests("cpu: 2, memory: 5Gi"),
                ["short of memory", "short of CPU and memory", "short of pod slots"],
            ),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.verdicts(Plugin::NodeResourcesFit, &spec), expected, "{spec}");
        }
    }

    #[test]
    fn emptier_nodes_score_higher() {
        let mut cluster = TestCluster::new().node("a", "", "").node("b", "", "").pod(
            "b",
            "db",
            &requests("cpu: 2, memory: 2Gi"),
        );
        let cases = [
            (requests("cpu: 1, memory: 1Gi"), Some(vec![75, 25])),
            (requests("cpu: 2, memory: 1Gi"), Some(vec![62, 12])),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.scores(Plugin::NodeResourcesFit, &spec), expected, "{spec}");
        }
    }
}
