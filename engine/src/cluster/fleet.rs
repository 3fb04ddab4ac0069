//! The machines that autoscalers launch and remove, and what they say about Pending pods.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Cluster, ClusterChange, LiveNode, Load, NodeId, PodId};
use crate::model::{Labels, Node, Price, Text, keys};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Autoscaler {
    Karpenter,
    ClusterAutoscaler,
}

impl Autoscaler {
    /// As it starts a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::Karpenter => "Karpenter",
            Self::ClusterAutoscaler => "The Cluster Autoscaler",
        }
    }

    /// As it heads a column.
    pub fn short_name(self) -> &'static str {
        self.name().trim_start_matches("The ")
    }
}

/// What an autoscaler knows of one of its nodes.
#[derive(Clone, Debug, PartialEq)]
pub struct Machine {
    pub autoscaler: Autoscaler,
    /// Its NodePool or node group.
    pub pool: Text,
    pub price: Option<Price>,
    /// The price is from the built-in catalogue, and not from the input.
    pub is_example_price: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum NodeStage {
    /// Launched and not Ready yet. It exists, and so is a spread domain, once it has registered.
    Arriving { launched_at: i64, ready_at: i64 },
    #[default]
    InService,
    /// Its autoscaler has chosen to remove it.
    Leaving,
}

/// An autoscaler's latest word on a pod that fits no node.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub by: Autoscaler,
    /// If not, a node was launched for the pod.
    pub is_refusal: bool,
    pub summary: String,
    /// The step that has the working.
    pub step: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fleet {
    /// Every node that an autoscaler has launched, with the time.
    pub launched: BTreeMap<NodeId, i64>,
    /// The nodes at `NodeStage::Arriving`, registered or not.
    pub arriving: BTreeSet<NodeId>,
    /// Where each autoscaler could launch nodes.
    pub zones: BTreeMap<Autoscaler, BTreeSet<Text>>,
    /// The zones that have failed as a whole.
    pub failed_zones: BTreeSet<Text>,
    /// Copies of the cluster share it.
    answers: Rc<BTreeMap<(PodId, Autoscaler), Rc<Answer>>>,
}

#[derive(Clone, Debug)]
pub enum FleetEvent {
    /// Adds a node that does not exist yet.
    Launched(Rc<Node>),
    Registered(NodeId),
    MachineSet(NodeId, Rc<Machine>),
    StageSet(NodeId, NodeStage),
    ZonesSet(Autoscaler, BTreeSet<Text>),
    ZoneFailed(Text, bool),
    Answered(Vec<PodId>, Rc<Answer>),
}

impl Fleet {
    /// Whether an autoscaler has a part in the run.
    pub fn is_used(&self) -> bool {
        !self.launched.is_empty() || self.zones.values().any(|zones| !zones.is_empty())
    }

    pub fn answers_for(&self, pod: PodId) -> impl Iterator<Item = &Answer> {
        let of_pod = (pod, Autoscaler::Karpenter)..=(pod, Autoscaler::ClusterAutoscaler);
        self.answers.range(of_pod).map(|(_, answer)| &**answer)
    }

    /// Whether a node with these labels would be in a zone that has failed.
    pub fn is_in_failed_zone(&self, labels: &Labels) -> bool {
        labels.get(keys::ZONE).is_some_and(|zone| self.failed_zones.contains(zone))
    }
}

impl Cluster {
    /// The nodes that exist, and then those that are launched and have not registered.
    pub fn live_and_arriving_nodes(&self) -> impl Iterator<Item = (NodeId, &LiveNode)> + Clone {
        let arriving = self.fleet.arriving.iter().map(|id| (*id, &self.nodes[*id]));
        self.live_nodes().chain(arriving.filter(|(_, live)| !live.exists))
    }

    /// Those of them that belong to an autoscaler.
    pub fn machines(&self) -> impl Iterator<Item = (NodeId, &LiveNode, &Machine)> + Clone {
        let nodes = self.live_and_arriving_nodes();
        nodes.filter_map(|(id, live)| Some((id, live, live.machine.as_deref()?)))
    }

    /// What the machines that have a price cost together.
    pub fn cost(&self) -> Price {
        self.machines().filter_map(|(_, _, machine)| machine.price).sum()
    }

    pub(super) fn change_fleet(&mut self, event: &FleetEvent) -> Option<ClusterChange> {
        match event {
            FleetEvent::Launched(node) => {
                self.fleet.launched.insert(self.nodes.next_id(), self.now);
                self.nodes.push(LiveNode {
                    node: node.clone(),
                    exists: false,
                    down: false,
                    pods: Vec::new(),
                    load: Load::default(),
                    machine: None,
                    stage: NodeStage::default(),
                });
                // The scheduler's tables have a row for each id.
                return Some(ClusterChange::Topology);
            }
            FleetEvent::Registered(id) => {
                self.nodes[*id].exists = true;
                self.list_node(*id);
                return Some(ClusterChange::Topology);
            }
            FleetEvent::MachineSet(id, machine) => self.nodes[*id].machine = Some(machine.clone()),
            FleetEvent::StageSet(id, stage) => {
                self.nodes[*id].stage = *stage;
                match stage {
                    NodeStage::Arriving { .. } => self.fleet.arriving.insert(*id),
                    _ => self.fleet.arriving.remove(id),
                };
            }
            FleetEvent::ZonesSet(by, zones) => drop(self.fleet.zones.insert(*by, zones.clone())),
            FleetEvent::ZoneFailed(zone, true) => _ = self.fleet.failed_zones.insert(zone.clone()),
            FleetEvent::ZoneFailed(zone, false) => _ = self.fleet.failed_zones.remove(zone),
            FleetEvent::Answered(pods, answer) => {
                let entries = pods.iter().map(|pod| ((*pod, answer.by), answer.clone()));
                Rc::make_mut(&mut self.fleet.answers).extend(entries);
            }
        }
        None
    }
}
