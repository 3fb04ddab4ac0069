use std::rc::Rc;

use super::{Machine, NodeStage, PodClass, PodClassId, PodId};
use crate::model::{HostPort, Namespaced, Node, PodSpec, Resources, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct LiveNode {
    pub node: Rc<Node>,
    /// False until it registers, once deleted, and for a node that only a pod's `nodeName` knows.
    pub exists: bool,
    /// Its kubelet does not run, whether or not the control plane has noticed.
    pub down: bool,
    /// The pods that hold room on it, terminating ones included.
    pub pods: Vec<PodId>,
    pub load: Load,
    /// Present if it belongs to an autoscaler.
    pub machine: Option<Rc<Machine>>,
    pub stage: NodeStage,
}

/// What a node's pods take up.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Load {
    pub pods: i64,
    pub requested: Resources,
    /// With stand-ins for missing requests, for NodeResourcesFit's score.
    pub scored: Resources,
    pub ports: Vec<HostPort>,
    /// Once for each pod that names it.
    pub claims: Vec<MountedClaim>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MountedClaim {
    pub key: Namespaced,
    pub driver: Option<Text>,
}

impl Load {
    /// A `sign` of 1 adds the pod, and -1 takes it away.
    pub fn add(&mut self, spec: &PodSpec, sign: i64) {
        self.pods += sign;
        self.requested.add(&spec.requests.real, sign);
        self.scored.add(&spec.requests.scored_on_node, sign);
        for port in &spec.host_ports {
            match self.ports.iter().position(|held| held == port) {
                Some(index) if sign < 0 => drop(self.ports.remove(index)),
                _ => self.ports.push(port.clone()),
            }
        }
    }

    pub fn remove_claims(&mut self, class: &PodClass) {
        for key in class.claim_keys() {
            if let Some(index) = self.claims.iter().position(|held| held.key == key) {
                self.claims.remove(index);
            }
        }
    }
}

impl LiveNode {
    pub fn is_running(&self) -> bool {
        self.exists && !self.down
    }

    /// A node on its way is not Ready either, but nothing is wrong with it.
    pub fn has_failed(&self) -> bool {
        self.down || !self.node.ready && !matches!(self.stage, NodeStage::Arriving { .. })
    }
}

/// A pod that holds room on a node. This is all that the scheduler knows of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PodOnNode {
    pub node: super::NodeId,
    pub class: PodClassId,
    pub terminating: bool,
}
