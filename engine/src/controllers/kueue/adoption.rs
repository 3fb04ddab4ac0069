//! A job that already has pods, as in a dump, is taken as admitted where they are.

use std::collections::BTreeMap;

use super::queues::{self, FlavorQuota, Queue};
use super::{flavors, ungater};
use crate::cluster::{
    Assignment, Cluster, JobAdmission, JobKey, NodeId, PodId, PodPlace, QueueState, QueuedJob,
    QueuedPodSet,
};
use crate::controllers::Context;
use crate::model::{Selector, Text, Topology, keys};

pub fn state_of(context: &mut Context, key: JobKey, job: &QueuedJob, pods: &[PodId]) -> QueueState {
    let (cluster, topologies) = (&context.cluster, &mut context.assumed_topologies);
    let pods: Vec<_> =
        cluster.active(pods).filter(|pod| !ungater::is_gated(cluster, *pod)).collect();
    if pods.is_empty() {
        return QueueState::Untried;
    }
    let queue = queues::resolve(cluster, key, job, topologies)
        .unwrap_or_else(|_| queues::assumed(cluster, job, topologies));
    let assign = |set| assignment(cluster, &queue, set, &cluster.pods_of_set(&pods, set));
    let assignments = job.pod_sets.iter().map(assign).collect();
    QueueState::Admitted(JobAdmission { cluster_queue: queue.name.clone(), assignments })
}

fn assignment(cluster: &Cluster, queue: &Queue, set: &QueuedPodSet, pods: &[PodId]) -> Assignment {
    let node = pods.iter().find_map(|pod| cluster.pods[*pod].status.node);
    let has_the_node = |offer: &&FlavorQuota| {
        node.is_some_and(|id| {
            Selector::of(&offer.flavor.node_labels).matches(&cluster.nodes[id].node.labels)
        })
    };
    let flavors = flavors::demands(queue, set).into_iter().filter_map(|(group, usage)| {
        Some(group.offers.iter().find(has_the_node).or(group.offers.first())?.used_for(usage))
    });
    let mut assignment = Assignment { flavors: flavors.collect(), places: Vec::new() };
    if let Some((_, topology)) = assignment.topology() {
        assignment.places = places(cluster, topology, pods);
    }
    assignment
}

fn places(cluster: &Cluster, topology: &Topology, pods: &[PodId]) -> Vec<PodPlace> {
    let mut found = BTreeMap::<Vec<Text>, (Option<NodeId>, u32)>::new();
    for (path, node) in pods.iter().filter_map(|pod| place(cluster, topology, *pod)) {
        found.entry(path).or_insert((node, 0)).1 += 1;
    }
    found.into_iter().map(|(path, (node, count))| PodPlace { path, node, count }).collect()
}

fn place(
    cluster: &Cluster,
    topology: &Topology,
    pod: PodId,
) -> Option<(Vec<Text>, Option<NodeId>)> {
    let selector = ungater::place_of(cluster, pod, topology)?;
    let Some(host) = selector.get(keys::HOSTNAME) else {
        return Some((topology.path_of(&selector)?, None));
    };
    let node = cluster.pods[pod].status.node.or_else(|| {
        let mut nodes = cluster.live_nodes();
        nodes.find(|(_, live)| live.node.labels.get(keys::HOSTNAME) == Some(host)).map(|(id, _)| id)
    })?;
    Some((topology.path_of(&cluster.nodes[node].node.labels)?, Some(node)))
}
