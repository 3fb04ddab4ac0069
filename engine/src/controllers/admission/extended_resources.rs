//! Lets a pod that asks for a GPU onto the nodes that are tainted for it. Mirrors the
//! ExtendedResourceToleration plugin, which EKS and GKE turn on and upstream leaves off.

use crate::cluster::Cluster;
use crate::model::{Effect, PodSpec, Text, Toleration, is_extended};

const NODE_POOL_LABELS: [&str; 2] =
    ["eks.amazonaws.com/nodegroup", "cloud.google.com/gke-nodepool"];

/// Adds only the tolerations that some such node calls for, and returns their keys.
pub fn mutate(cluster: &Cluster, spec: &mut PodSpec) -> Vec<Text> {
    let is_called_for = |name: &&str| {
        cluster.live_nodes().map(|(_, live)| &live.node).any(|node| {
            node.taints.iter().any(|taint| {
                taint.is(name, Effect::NoSchedule) && !taint.is_tolerated_by(&spec.tolerations)
            }) && NODE_POOL_LABELS.iter().any(|key| node.labels.has(key))
        })
    };
    let requested =
        spec.requests.real.iter().map(|(name, _)| name).filter(|name| is_extended(name));
    let keys: Vec<_> = requested.filter(is_called_for).map(Text::from).collect();
    let added = keys.iter().map(|key| Toleration::of_any_value(key, Effect::NoSchedule, None));
    spec.tolerations.extend(added);
    keys
}
