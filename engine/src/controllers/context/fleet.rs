//! What an autoscaler does to the cluster: it launches and removes nodes, and answers Pending pods.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Context, Notification, StepDescription};
use crate::cluster::{Answer, Autoscaler, Event, FleetEvent, Machine, NodeId, NodeStage, PodId};
use crate::controllers::node_cycle::CycleWatch;
use crate::manifest::limits;
use crate::model::{Diagnostic, Effect, Node, Taint, Text, keys};

#[derive(Clone, Default)]
pub struct FleetState {
    /// The number in the latest name of each pool.
    serials: BTreeMap<Text, u32>,
    /// What `keep_node` must undo.
    leaving_taints: BTreeMap<NodeId, Taint>,
    pub cycle: CycleWatch,
}

pub struct NewNode {
    /// As it is once Ready, apart from its name and its hostname label.
    pub node: Node,
    pub machine: Machine,
    /// It has them from its registration until it is Ready.
    pub startup_taints: Vec<Taint>,
}

/// How long after its launch a node registers, and is Ready.
#[derive(Clone, Copy, Debug)]
pub struct Boot {
    pub registers_ms: i64,
    pub ready_ms: i64,
}

impl Default for Boot {
    fn default() -> Self {
        Self { registers_ms: 45_000, ready_ms: 60_000 }
    }
}

#[derive(Clone, Debug)]
pub struct Removal {
    pub taint: Taint,
    pub cordons: bool,
    /// Pods that must not be evicted, so that the node waits for them.
    pub held: Vec<PodId>,
    pub deadline: Deadline,
}

/// What happens to a node that cannot be emptied in so many milliseconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deadline {
    None,
    DeleteAfter(i64),
    GiveUpAfter(i64),
}

impl Context {
    /// Launches none in a cycle, and none past the limit on nodes.
    pub fn launch_nodes(&mut self, nodes: Vec<NewNode>, boot: Boot) -> Vec<NodeId> {
        if nodes.is_empty() || self.ends_cycle() {
            return Vec::new();
        }
        if self.cluster.live_and_arriving_nodes().count() + nodes.len() > limits::NODES {
            self.diagnostics.add(Diagnostic::past_limit("nodes", limits::NODES));
            return Vec::new();
        }
        nodes.into_iter().map(|new| self.launch_node(new, boot)).collect()
    }

    fn launch_node(&mut self, new: NewNode, boot: Boot) -> NodeId {
        let NewNode { mut node, machine, mut startup_taints } = new;
        node.name = self.new_node_name(&machine.pool);
        node.labels.set(keys::HOSTNAME, node.name.clone());
        (node.ready, node.is_live) = (false, false);
        startup_taints.push(Taint::new(keys::NOT_READY, Effect::NoSchedule));
        startup_taints.iter().for_each(|taint| node.add_taint(taint.clone()));
        let (id, now) = (self.cluster.nodes.next_id(), self.cluster.now);
        self.change_fleet(FleetEvent::Launched(Rc::new(node)));
        self.adopt_node(id, machine);
        let stage = NodeStage::Arriving { launched_at: now, ready_at: now + boot.ready_ms };
        self.change_fleet(FleetEvent::StageSet(id, stage));
        self.notify(Notification::NodeLaunched { node: id, boot, startup_taints });
        id
    }

    fn new_node_name(&mut self, pool: &Text) -> Text {
        let serial = self.fleet.serials.entry(pool.clone()).or_default();
        loop {
            *serial += 1;
            let name = format!("{pool}-{serial}");
            if self.cluster.node_named(&name).is_none() {
                return name.into();
            }
        }
    }

    /// Makes a node part of a pool.
    pub fn adopt_node(&mut self, id: NodeId, machine: Machine) {
        self.change_fleet(FleetEvent::MachineSet(id, Rc::new(machine)));
    }

    pub fn declare_zones(&mut self, by: Autoscaler, zones: BTreeSet<Text>) {
        if self.cluster.fleet.zones.get(&by) != Some(&zones) {
            self.change_fleet(FleetEvent::ZonesSet(by, zones));
        }
    }

    /// No autoscaler can launch a node in a zone that has failed.
    pub fn set_zone_failed(&mut self, zone: Text, has_failed: bool) {
        if self.cluster.fleet.failed_zones.contains(&zone) != has_failed {
            self.change_fleet(FleetEvent::ZoneFailed(zone, has_failed));
        }
    }

    pub fn mark_leaving(&mut self, id: NodeId, taint: Taint) {
        if self.cluster.nodes[id].stage != NodeStage::Leaving {
            self.change_fleet(FleetEvent::StageSet(id, NodeStage::Leaving));
            self.change_node(id, |node| node.add_taint(taint.clone()));
            self.fleet.leaving_taints.insert(id, taint);
        }
    }

    /// Takes back `mark_leaving` and `remove_node`.
    pub fn keep_node(&mut self, id: NodeId) {
        let taint = self.fleet.leaving_taints.remove(&id);
        if let Some(taint) = taint.filter(|_| self.cluster.nodes[id].exists) {
            self.change_fleet(FleetEvent::StageSet(id, NodeStage::InService));
            self.change_node(id, |node| node.taints.retain(|held| *held != taint));
            self.notify(Notification::NodeKept(id));
        }
    }

    /// Has the node emptied and deleted. Returns false if it is gone, or in a cycle.
    pub fn remove_node(&mut self, id: NodeId, removal: Removal) -> bool {
        let is_removed = self.cluster.nodes[id].exists && !self.is_cycling();
        if is_removed {
            self.mark_leaving(id, removal.taint.clone());
            self.notify(Notification::NodeRemovalBegan(id, removal));
        }
        is_removed
    }

    /// Makes the step of a launch for the description's pods.
    pub fn record_launch(&mut self, by: Autoscaler, description: StepDescription) {
        self.record_answer(by, false, description);
    }

    /// Whether every pod of the description has had this answer already.
    pub fn has_answered(&self, by: Autoscaler, description: &StepDescription) -> bool {
        let has_heard = |pod: &PodId| {
            let mut answers = self.cluster.fleet.answers_for(*pod);
            answers.any(|answer| answer.by == by && answer.summary == description.summary)
        };
        description.pods.iter().all(has_heard)
    }

    /// Makes a step, unless every pod of the description has had this refusal already.
    pub fn record_refusal(&mut self, by: Autoscaler, description: StepDescription) {
        if !self.has_answered(by, &description) {
            self.record_answer(by, true, description);
        }
    }

    fn record_answer(&mut self, by: Autoscaler, is_refusal: bool, description: StepDescription) {
        let (summary, step) = (description.summary.clone(), self.steps.len() as u32 + 1);
        let answer = Rc::new(Answer { by, is_refusal, summary, step });
        self.change_fleet(FleetEvent::Answered(description.pods.clone(), answer));
        self.record_step(description);
    }

    pub(in crate::controllers) fn change_fleet(&mut self, event: FleetEvent) {
        self.emit(Event::Fleet(Box::new(event)));
    }
}
