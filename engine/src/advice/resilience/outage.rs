//! The parts of a cluster that can be lost or drained together.

use std::collections::BTreeMap;

use crate::cluster::{Cluster, LiveWorkload, NodeId, PodClass, PodId};
use crate::kubectl;
use crate::model::{Provenance, Text, keys, words};
use crate::simulation::Fork;

pub const SPOT_LEVEL: &str = "spot";

/// A node, or the nodes that share a label's value.
#[derive(Clone)]
pub struct FailureDomain {
    /// "node", "zone".
    pub level: String,
    pub name: String,
    pub nodes: Vec<NodeId>,
    /// The words that name it in a command.
    target: String,
}

/// The domains of a key that have a running node, in name order.
pub fn domains(cluster: &Cluster, key: &str) -> Vec<FailureDomain> {
    let running = cluster.live_nodes().filter(|(_, live)| !live.down);
    if key == keys::HOSTNAME {
        return running.map(|(id, _)| FailureDomain::of_node(cluster, id)).collect();
    }
    let mut members = BTreeMap::<&str, Vec<NodeId>>::default();
    for (id, live) in running {
        if let Some(value) = live.node.labels.get(key) {
            members.entry(value).or_default().push(id);
        }
    }
    let domain = |(name, nodes): (&str, Vec<NodeId>)| FailureDomain {
        level: keys::level(key).into(),
        name: name.into(),
        nodes,
        target: format!("-l {}", words::shell_word(&format!("{key}={name}"))),
    };
    members.into_iter().map(domain).collect()
}

/// All running Spot nodes together. The cloud terminates the machines, so their Nodes are deleted.
pub fn spot_nodes(cluster: &Cluster) -> Option<FailureDomain> {
    let has = |node: NodeId, (key, value): (&str, &str)| {
        cluster.nodes[node].node.labels.get(key).is_some_and(|own| own == value)
    };
    let running = cluster.live_nodes().filter(|(_, live)| !live.down).map(|(id, _)| id);
    let is_spot = |node: &NodeId| keys::SPOT_LABELS.iter().any(|label| has(*node, *label));
    let nodes = Some(running.filter(is_spot).collect::<Vec<_>>()).filter(|all| !all.is_empty())?;
    let shared =
        keys::SPOT_LABELS.iter().find(|label| nodes.iter().all(|node| has(*node, **label)));
    let names =
        || Vec::from_iter(nodes.iter().map(|node| words::shell_word(cluster.node_name(*node))));
    let chosen =
        shared.map_or_else(|| names().join(" "), |(key, value)| format!("-l {key}={value}"));
    let (level, name) = (SPOT_LEVEL.into(), "all Spot nodes".into());
    Some(FailureDomain { level, name, nodes, target: format!("{chosen} --delete") })
}

/// Regions, zones, racks, any other keys that pods spread over, then nodes.
pub fn levels(cluster: &Cluster) -> Vec<Text> {
    const MOST: usize = 6;
    let mut levels = Vec::from([keys::REGION, keys::ZONE, keys::RACK].map(Text::from));
    for constraint in cluster.classes.iter().flat_map(|(_, live)| &live.class.spec.spread) {
        if constraint.key != keys::HOSTNAME
            && !levels.contains(&constraint.key)
            && levels.len() < MOST
        {
            levels.push(constraint.key.clone());
        }
    }
    levels.push(keys::HOSTNAME.into());
    levels
}

impl FailureDomain {
    pub fn of_node(cluster: &Cluster, id: NodeId) -> Self {
        let name = cluster.node_name(id).to_string();
        Self { level: "node".into(), target: words::shell_word(&name), name, nodes: vec![id] }
    }

    pub fn pods<'a>(&'a self, cluster: &'a Cluster) -> impl Iterator<Item = PodId> + Clone + 'a {
        self.nodes.iter().flat_map(|node| cluster.nodes[*node].pods.iter().copied())
    }

    pub fn loss_command(&self) -> String {
        format!("fail {}", self.target)
    }

    /// With only the flags that kubectl needs for the pods that are there.
    pub fn drain_command(&self, cluster: &Cluster) -> String {
        kubectl::drain_command(&self.target, self.pods(cluster), cluster)
    }

    /// An estimate of what simulating its loss or drain takes, in node visits.
    pub fn cost(&self, cluster: &Cluster) -> usize {
        let ticks = 6 * self.pods(cluster).count() + 10 * self.nodes.len();
        ticks
            .saturating_mul(Fork::cost_of_tick(cluster))
            .saturating_add(Fork::cost_of_copy(cluster))
    }
}

/// Whether it is part of the service, so that its pods count in a loss.
pub fn is_missed(cluster: &Cluster, live: &LiveWorkload) -> bool {
    live.spec.provenance != Provenance::Hook
        && live.pods.first().is_some_and(|pod| !cluster.is_tied_to_node(*pod))
}

/// Nodes, racks, any other keys that these pods spread over, zones, then regions.
pub fn levels_of(class: &PodClass) -> Vec<Text> {
    let usual = [keys::HOSTNAME, keys::RACK, keys::ZONE, keys::REGION].map(Text::from);
    let mut own: Vec<_> = class.spec.spread.iter().map(|own| own.key.clone()).collect();
    own.retain(|key| !usual.contains(key));
    own.dedup();
    [&usual[..2], &own, &usual[2..]].concat()
}

/// What a key's domains are called in a loss: "node", "zone".
pub fn level_name(key: &str) -> &str {
    if key == keys::HOSTNAME { "node" } else { keys::level(key) }
}
