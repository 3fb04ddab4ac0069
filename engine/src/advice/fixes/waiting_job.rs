//! Changes that may make room for a job that waits for Kueue.

use std::collections::BTreeMap;

use super::candidates::{CandidateFix, Change, running};
use super::new_node;
use crate::cluster::{Cluster, DomainRoom, Load, NodeId, PodId, QueuedPodSet, Shortfall};
use crate::manifest::syntax;
use crate::model::{Labels, Node, Text, TopologyRequest, keys, words};

const MOST_NEW_NODES: u64 = 8;
const MOST_MOVED_PODS: usize = 8;
/// How many domains are tried for moves.
const MOST_DOMAINS: usize = 2;

fn needs_one_domain(set: &QueuedPodSet) -> bool {
    matches!(set.spec.topology_request, Some(TopologyRequest::Required(_)))
}

/// How many of the set's pods a node takes beside a load.
fn room(set: &QueuedPodSet, node: &Node, load: &Load) -> u64 {
    let room = |(name, asked): (Text, i64)| {
        let used = if name == keys::PODS { load.pods } else { load.requested.get(&name) };
        (node.allocatable.get(&name).saturating_sub(used) / asked).max(0) as u64
    };
    let least = set.requests().into_iter().map(room).min();
    least.filter(|_| set.spec.selects(node)).unwrap_or(0).min(set.count.into())
}

/// The pods that have no room, in this domain if they need one.
fn missing_pods(shortfall: &Shortfall, domain: &DomainRoom) -> u64 {
    let room = match needs_one_domain(&shortfall.set) {
        true => domain.room,
        false => shortfall.usable.iter().map(|(_, pods)| u64::from(*pods)).sum(),
    };
    u64::from(shortfall.set.count).saturating_sub(room)
}

/// Copies of a node of the best domain: in the starting cluster or, since earlier jobs may take
/// them there, by a last command.
pub fn added_nodes(cluster: &Cluster, shortfall: &Shortfall) -> Vec<CandidateFix> {
    let (set, Some(best)) = (&shortfall.set, shortfall.domains.first()) else { return Vec::new() };
    let nodes = best.nodes.iter().rev().map(|id| &*cluster.nodes[*id].node);
    let sized = nodes.map(|node| (node, room(set, node, &Load::default())));
    let Some((model, each @ 1..)) =
        sized.max_by_key(|(node, room)| (*room, node.taints.is_empty()))
    else {
        return Vec::new();
    };
    let (count, place) = match best.level == keys::HOSTNAME {
        true if needs_one_domain(set) => (1, String::new()),
        true => (missing_pods(shortfall, best).div_ceil(each), String::new()),
        false => (missing_pods(shortfall, best).div_ceil(each), format!(" in {}", best.name)),
    };
    if !(1..=MOST_NEW_NODES).contains(&count) {
        return Vec::new();
    }
    let names = new_node::free_names(cluster).take(count as usize);
    let nodes: Vec<_> =
        names.map(|name| new_node::manifest(model, &Labels::default(), &name)).collect();
    let (what, caveat) = new_node::count_and_caveat(nodes.len());
    let title = format!("Add {what} like {}{place}", model.name);
    let yaml: Vec<_> = nodes.iter().map(syntax::to_yaml).collect();
    let command = running(
        title.clone(),
        caveat,
        vec![format!("apply -f - <<EOF\n{}EOF", yaml.join("---\n"))],
    );
    [CandidateFix { title, caveat, change: Change::NewNodes(nodes) }]
        .into_iter()
        .chain(command)
        .collect()
}

/// The pods to take off one node, and the room that this gains.
struct Clearing {
    node: NodeId,
    pods: Vec<PodId>,
    gain: u64,
}

/// For the domains that the fewest moves would open.
pub fn moved_pods(cluster: &Cluster, shortfall: &Shortfall) -> Vec<CandidateFix> {
    let (set, domains) = (&shortfall.set, &shortfall.domains);
    let size = if needs_one_domain(set) { 1 } else { domains.len().max(1) };
    let plans = domains.chunks(size).filter_map(|domains| {
        let nodes: Vec<_> =
            domains.iter().flat_map(|domain| domain.nodes.iter().copied()).collect();
        Some((fewest_moves(cluster, set, &nodes, missing_pods(shortfall, &domains[0]))?, nodes))
    });
    let mut plans: Vec<_> = plans.collect();
    plans.sort_by_key(|(clearings, _)| clearings.iter().map(|own| own.pods.len()).sum::<usize>());
    let fixes =
        plans.iter().filter_map(|(clearings, nodes)| moving(cluster, set, clearings, nodes));
    fixes.take(MOST_DOMAINS).collect()
}

fn fewest_moves(
    cluster: &Cluster,
    set: &QueuedPodSet,
    nodes: &[NodeId],
    mut missing: u64,
) -> Option<Vec<Clearing>> {
    let mut clearings: Vec<_> =
        nodes.iter().filter_map(|node| clearing(cluster, set, *node)).collect();
    clearings.sort_by_key(|own| (own.pods.len(), std::cmp::Reverse(own.gain)));
    clearings.retain(|own| {
        let is_needed = missing > 0;
        missing = missing.saturating_sub(own.gain);
        is_needed
    });
    (missing == 0).then_some(clearings)
}

/// Only pods that a controller makes anew are moved, and for a GPU job only those that hold GPUs.
fn clearing(cluster: &Cluster, set: &QueuedPodSet, node: NodeId) -> Option<Clearing> {
    let (live, needs_gpus) = (&cluster.nodes[node], set.spec.requests.real.get(keys::GPU) > 0);
    let is_in_the_way = |pod: &PodId| {
        let class = cluster.class_of(*pod);
        let kind = cluster.workloads[class.workload].spec.kind;
        !kind.is_bare()
            && !kind.is_one_per_node()
            && (!needs_gpus || class.spec.requests.real.get(keys::GPU) > 0)
    };
    let pods: Vec<_> = cluster.active(&live.pods).filter(is_in_the_way).collect();
    let mut load = live.load.clone();
    pods.iter().for_each(|pod| load.add(&cluster.class_of(*pod).spec, -1));
    let gain = room(set, &live.node, &load).saturating_sub(room(set, &live.node, &live.load));
    (gain > 0).then_some(Clearing { node, pods, gain })
}

/// The nodes that the job will use are cordoned meanwhile, so that the pods do not come back.
fn moving(
    cluster: &Cluster,
    set: &QueuedPodSet,
    clearings: &[Clearing],
    nodes: &[NodeId],
) -> Option<CandidateFix> {
    let pods: Vec<_> = clearings.iter().flat_map(|own| own.pods.iter().copied()).collect();
    if !(1..=MOST_MOVED_PODS).contains(&pods.len()) {
        return None;
    }
    let cleared: Vec<_> = clearings.iter().map(|own| own.node).collect();
    let has_room = |id: &NodeId| room(set, &cluster.nodes[*id].node, &cluster.nodes[*id].load) > 0;
    let kept = nodes.iter().filter(|id| cleared.contains(id) || has_room(id));
    let kept =
        kept.map(|id| words::shell_word(cluster.node_name(*id))).collect::<Vec<_>>().join(" ");
    let mut by_namespace = BTreeMap::<_, Vec<_>>::new();
    for &pod in &pods {
        by_namespace
            .entry(&cluster.class_of(pod).namespace)
            .or_default()
            .push(cluster.pod_name(pod));
    }
    let deletions = by_namespace.into_iter().filter_map(|(namespace, names)| {
        let (last, others) = names.split_last()?;
        let others: String = others.iter().map(|name| words::shell_word(name) + " ").collect();
        Some(format!("delete pod {others}{}", words::in_namespace(last, namespace)))
    });
    let commands =
        [format!("cordon {kept}")].into_iter().chain(deletions).chain([format!("uncordon {kept}")]);
    let what = match pods[..] {
        [pod] => cluster.pod_name(pod).to_string(),
        _ => words::count(pods.len(), "pod"),
    };
    let title = format!("Move {what} off {}", cluster.nodes_heading(&cleared));
    running(title, "A moved pod restarts, and may take its group with it", commands.collect())
}
