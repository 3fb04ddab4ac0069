//! Nodes change, fail, recover and are deleted.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use super::timers::Timer;
use super::{ActionKind, ControlPlane, InvolvedObject, KubernetesEvent, StepDescription};
use crate::cluster::{Event, NodeId, PodId};
use crate::model::{Effect, Node, Taint, Text, keys, words};

const GRACE_MS: i64 = 50_000;
const NORMAL_PACE_MS: i64 = 10_000;
const SLOW_PACE_MS: i64 = 100_000;
const LARGE_ZONE: usize = 50;
/// 40 s of quarantine, found on a 20 s cycle.
const COLLECTION_MS: i64 = 60_000;
const RACE: &str =
    "On a real cluster it is a race: one more node may be emptied before the brake takes hold.";
const EXCLUDED: &str = "node.kubernetes.io/exclude-disruption";

#[derive(Clone, Default)]
pub struct Memory {
    zones: Vec<Zone>,
    /// All nodes and failed nodes by zone. Empty when it has to be taken anew.
    census: Vec<([Text; 2], usize, usize)>,
}

/// A zone's queue for the NoExecute taint.
#[derive(Clone)]
struct Zone {
    key: [Text; 2],
    waiting: VecDeque<NodeId>,
    is_ticking: bool,
}

fn zone_key(node: &Node) -> [Text; 2] {
    let label = |legacy, key| {
        node.labels.get(legacy).or_else(|| node.labels.get(key)).cloned().unwrap_or_default()
    };
    [label(keys::LEGACY_REGION, keys::REGION), label(keys::LEGACY_ZONE, keys::ZONE)]
}

fn is_outage_taint(taint: &Taint) -> bool {
    taint.key == keys::UNREACHABLE || taint.key == keys::NOT_READY
}

impl ControlPlane {
    pub fn set_node(&mut self, id: NodeId, node: Node) {
        let old = (id < self.cluster.nodes.next_id()).then(|| &self.cluster.nodes[id].node);
        if old.is_none_or(|old| old.ready != node.ready || old.labels != node.labels) {
            self.lifecycle.census.clear();
        }
        self.emit(Event::NodeSet(id, Rc::new(node)));
        if self.may_delete() {
            self.stir_daemon_sets();
            self.review_tolerations(id);
        }
    }

    pub fn change_node(&mut self, id: NodeId, change: impl FnOnce(&mut Node)) {
        let mut node = (*self.cluster.nodes[id].node).clone();
        change(&mut node);
        self.set_node(id, node);
    }

    pub fn delete_node(&mut self, id: NodeId) {
        self.emit(Event::NodeDeleted(id));
        self.lifecycle.census.clear();
        self.stir_daemon_sets();
        self.after(COLLECTION_MS, Timer::OrphansCollected, id.0);
        self.resume_zones();
    }

    pub fn fail_node(&mut self, id: NodeId) {
        if !self.cluster.nodes[id].down {
            self.emit(Event::NodeDown(id, true));
            self.after(GRACE_MS, Timer::NodeMissed, id.0);
        }
    }

    pub fn recover_node(&mut self, id: NodeId) {
        self.emit(Event::NodeDown(id, false));
        self.change_node(id, |node| {
            node.ready = true;
            node.taints.retain(|taint| !is_outage_taint(taint));
        });
        self.resume_stopping(id);
        self.cluster.nodes[id].pods.clone().into_iter().for_each(|pod| self.begin_starting(pod));
        self.resume_zones();
    }

    pub(super) fn nodes_heading(&self, nodes: &[NodeId]) -> String {
        words::list(nodes.iter().map(|node| self.cluster.node_name(*node)))
    }

    pub(super) fn miss_nodes(&mut self, due: i64, nodes: Vec<NodeId>) {
        self.set_clock(due);
        let mut pods = Vec::new();
        for &id in &nodes {
            self.change_node(id, |node| {
                node.ready = false;
                node.add_taint(Taint::new(keys::UNREACHABLE, Effect::NoSchedule));
            });
            pods.extend_from_slice(&self.cluster.nodes[id].pods);
            self.zone_of(id).waiting.push_back(id);
        }
        for &pod in &pods {
            self.change_pod(pod, |status| (status.ready_since, status.available) = (None, false));
        }
        let title = format!(
            "{} {} NotReady",
            self.nodes_heading(&nodes),
            words::agree(nodes.len(), "is", "are")
        );
        let summary = format!(
            "After 50 s without a heartbeat, the node controller adds the unreachable taint. It marks {} not Ready, but replaces none: they still count for spread.",
            words::count(pods.len(), "pod"),
        );
        let record = |id: &NodeId| {
            KubernetesEvent::normal(
                "NodeNotReady",
                InvolvedObject::Node(*id),
                format!("Node {} status is now: NodeNotReady", self.cluster.node_name(*id)),
            )
        };
        self.record_step(StepDescription {
            records: nodes.iter().map(record).collect(),
            ..StepDescription::new(ActionKind::Node, title, summary).about(pods)
        });
        self.resume_zones();
    }

    fn zone_of(&mut self, node: NodeId) -> &mut Zone {
        let (key, zones) = (zone_key(&self.cluster.nodes[node].node), &mut self.lifecycle.zones);
        let index = zones.iter().position(|zone| zone.key == key).unwrap_or_else(|| {
            zones.push(Zone { key, waiting: VecDeque::new(), is_ticking: false });
            zones.len() - 1
        });
        &mut zones[index]
    }

    fn resume_zones(&mut self) {
        if self.tallied_nodes().all(|node| !node.ready) {
            self.lift_evictions();
        }
        for index in 0..self.lifecycle.zones.len() {
            let zone = &mut self.lifecycle.zones[index];
            if !zone.waiting.is_empty() && !std::mem::replace(&mut zone.is_ticking, true) {
                self.after(0, Timer::ZoneTaintsNext, index as u32);
            }
        }
    }

    /// With no node Ready, the fault is more likely the control plane's, so evictions are called off.
    fn lift_evictions(&mut self) {
        let evicts = |taint: &Taint| is_outage_taint(taint) && taint.effect == Effect::NoExecute;
        let tainted: BTreeSet<_> = self
            .cluster
            .live_nodes()
            .filter(|(_, live)| live.node.taints.iter().any(evicts))
            .map(|(id, _)| id)
            .collect();
        for id in tainted {
            self.change_node(id, |node| node.taints.retain(|taint| !evicts(taint)));
            self.zone_of(id).waiting.push_back(id);
        }
    }

    fn tallied_nodes(&self) -> impl Iterator<Item = &Node> {
        self.cluster
            .live_nodes()
            .map(|(_, live)| &*live.node)
            .filter(|node| !node.labels.has(EXCLUDED))
    }

    fn take_census(&mut self) {
        let mut census = Vec::<([Text; 2], usize, usize)>::new();
        for node in self.tallied_nodes() {
            let key = zone_key(node);
            let index = census.iter().position(|(zone, ..)| *zone == key).unwrap_or_else(|| {
                census.push((key, 0, 0));
                census.len() - 1
            });
            census[index].1 += 1;
            census[index].2 += usize::from(!node.ready);
        }
        self.lifecycle.census = census;
    }

    /// The time between NoExecute taints in a zone, or why none is added.
    fn pace(&mut self, key: &[Text; 2]) -> Result<i64, String> {
        if self.lifecycle.census.is_empty() {
            self.take_census();
        }
        let census = &self.lifecycle.census;
        if census.iter().all(|(_, all, failed)| all == failed) {
            return Err(format!(
                "No node anywhere is Ready, so the node controller suspects its own connection and evicts nothing more. {RACE}"
            ));
        }
        let own = census.iter().find(|(zone, ..)| zone == key);
        let (all, failed) = own.map_or((0, 0), |(_, all, failed)| (*all, *failed));
        match failed < all && failed > 2 && failed * 100 >= all * 55 {
            false => Ok(NORMAL_PACE_MS),
            true if all > LARGE_ZONE => Ok(SLOW_PACE_MS),
            true => Err(format!(
                "{failed} of the zone's {all} nodes are down. At 55% or more of a small zone, short of all, the node controller evicts nothing more there. {RACE}"
            )),
        }
    }

    pub(super) fn taint_next_in_zone(&mut self, due: i64, index: u32) {
        let zone = &mut self.lifecycle.zones[index as usize];
        zone.is_ticking = false;
        while zone
            .waiting
            .front()
            .is_some_and(|id| !self.cluster.nodes[*id].exists || self.cluster.nodes[*id].node.ready)
        {
            zone.waiting.pop_front();
        }
        let (Some(&id), key) = (zone.waiting.front(), zone.key.clone()) else { return };
        self.set_clock(due);
        let pace = match self.pace(&key) {
            Ok(pace) => pace,
            Err(why) => {
                return self.record_step(StepDescription::new(
                    ActionKind::Node,
                    format!("Pods stay on {}", self.cluster.node_name(id)),
                    why,
                ));
            }
        };
        let zone = &mut self.lifecycle.zones[index as usize];
        zone.waiting.pop_front();
        zone.is_ticking = true;
        self.after(pace, Timer::ZoneTaintsNext, index);
        self.change_node(id, |node| {
            node.add_taint(Taint::new(keys::UNREACHABLE, Effect::NoExecute))
        });
        let summary = format!(
            "Each zone taints one failed node every {}. Its pods now stay as long as they tolerate the taint, 300 s by default.",
            words::duration(pace as u64),
        );
        let description = StepDescription::new(
            ActionKind::Node,
            format!("{} gets the NoExecute taint", self.cluster.node_name(id)),
            summary,
        );
        self.record_step(description.about(self.cluster.nodes[id].pods.clone()));
    }

    /// Takes all pods off a deleted node, and terminating ones off a node that is out of service.
    pub(super) fn collect_orphans(&mut self, due: i64, nodes: Vec<NodeId>) {
        let is_orphan = |node: NodeId, pod: PodId| {
            !self.cluster.nodes[node].exists || self.cluster.pods[pod].status.terminating
        };
        let on_node = |node: &NodeId| {
            self.cluster.nodes[*node]
                .pods
                .iter()
                .copied()
                .filter(|pod| is_orphan(*node, *pod))
                .collect::<Vec<_>>()
        };
        let mut pods: Vec<_> = nodes.iter().flat_map(on_node).collect();
        pods.sort();
        pods.dedup();
        if !pods.is_empty() {
            self.set_clock(due);
            pods.iter().for_each(|pod| self.remove_pod(*pod));
            let title = format!(
                "{} {} collected",
                self.cluster.pods_heading(&pods),
                words::agree(pods.len(), "is", "are")
            );
            let summary = "The node is deleted or out of service, so the garbage collector removes its pods without waiting for a kubelet.";
            self.record_step(StepDescription::new(ActionKind::Stop, title, summary).about(pods));
        }
    }

    /// The last link of a chain that ends at a pod among `pods` that neither serves nor leaves.
    pub(super) fn unready_chain(&self, pods: &[PodId]) -> Option<Vec<String>> {
        let is_stalled = |pod: &PodId| {
            self.cluster.pods[*pod]
                .status
                .presence()
                .is_some_and(|at| at.terminating || !self.cluster.pods[*pod].status.is_ready())
        };
        let pod = pods.iter().copied().find(is_stalled)?;
        let status = self.cluster.pods[pod].status;
        let node = &self.cluster.nodes[status.node?];
        let state = if status.terminating { "stuck Terminating" } else { "not Ready" };
        let mut chain = vec![format!("{} is {state}.", self.cluster.pods_heading(&[pod]))];
        chain.extend((!node.is_running()).then(|| {
            format!("Its node, {}, is down, so no kubelet reports on it.", node.node.name)
        }));
        Some(chain)
    }
}
