//! Keeps pods off nodes that lack room, and scores nodes by how full they are.

use std::rc::Rc;

use crate::cluster::{Cluster, NodeId};
use crate::model::{
    FitStrategy, Node, Plugin, PodSpec, Profile, ResourceName, Resources, Text, amount_text,
    is_extended, keys, words,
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
#[derive(Clone)]
pub struct NodeResourcesFit {
    spec: Rc<PodSpec>,
    profile: Rc<Profile>,
    filtered: Vec<Request>,
    /// Each with its weight.
    scored: Vec<(Request, i64)>,
}

impl PluginState for NodeResourcesFit {
    fn new(input: &mut PlanInput) -> Self {
        let (spec, profile) = (input.class.spec.clone(), input.profile.clone());
        let real = spec.requests.real.iter().filter(|(name, _)| !is_ignored(&profile, name));
        let filtered = real.map(|(name, amount)| Request { name: ResourceName::new(name), amount });
        let scored = profile.fit_resources.iter().filter_map(|(name, weight)| {
            Some((Request::to_score(name, &spec.requests.scored_incoming)?, *weight))
        });
        Self { filtered: filtered.collect(), scored: scored.collect(), spec, profile }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }
}

impl Filter for NodeResourcesFit {
    /// Unlike other filters, it lists every shortage.
    fn filter(&self, node: NodeInfo) -> Option<Rejection> {
        let mut resources = Vec::from_iter((!has_pod_slot(node)).then(|| keys::PODS.into()));
        let mut beyond_capacity = false;
        for Request { name, amount } in self.filtered.iter().filter(|own| !own.fits(node)) {
            resources.push(name.as_str().into());
            beyond_capacity |= *amount > name.amount_in(&node.node.allocatable);
        }
        (!resources.is_empty()).then_some(Rejection::Insufficient { resources, beyond_capacity })
    }

    fn retain_passing(&self, cluster: &Cluster, nodes: &mut Vec<NodeId>) {
        nodes.retain(|id| {
            let node = NodeInfo::new(cluster, *id);
            has_pod_slot(node) && self.filtered.iter().all(|request| request.fits(node))
        });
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
        scores.extend(nodes.iter().map(|node| mean_score(&self.scored, &self.profile, node)));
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

/// What the incoming pod asks for of one resource.
#[derive(Clone)]
pub struct Request {
    name: ResourceName,
    amount: i64,
}

impl Request {
    /// `None` if scores leave the resource out.
    pub fn to_score(name: &str, pod: &Resources) -> Option<Self> {
        let amount = pod.get(name);
        let is_always_scored = matches!(name, keys::CPU | keys::MEMORY | keys::EPHEMERAL_STORAGE);
        (amount > 0 || is_always_scored).then(|| Self { name: ResourceName::new(name), amount })
    }

    /// (requested, allocatable) once the pod is on the node, or `None` if the node has none.
    #[inline(always)]
    pub fn usage(&self, on_node: &Resources, node: &Node) -> Option<(i64, i64)> {
        let capacity = self.name.amount_in(&node.allocatable);
        let requested = self.name.amount_in(on_node).saturating_add(self.amount).max(0);
        (capacity > 0).then_some((requested, capacity))
    }

    #[inline(always)]
    fn fits(&self, NodeInfo { node, load, .. }: NodeInfo) -> bool {
        let capacity = self.name.amount_in(&node.allocatable);
        self.amount <= capacity.wrapping_sub(self.name.amount_in(&load.requested))
    }
}

fn has_pod_slot(NodeInfo { node, load, .. }: NodeInfo) -> bool {
    load.pods < node.allocatable.pods
}

fn percent(part: i64, whole: i64) -> i64 {
    part.checked_mul(100).map_or_else(|| part / (whole / 100), |scaled| scaled / whole)
}

/// The weighted mean of each resource's score.
fn mean_score(requests: &[(Request, i64)], profile: &Profile, node: NodeInfo) -> i32 {
    let (mut sum, mut weights) = (0, 0);
    for (request, weight) in requests {
        let Some((requested, capacity)) = request.usage(&node.load.scored, node.node) else {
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
