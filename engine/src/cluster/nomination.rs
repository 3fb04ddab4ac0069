//! Preemptions under way: the pods that a node holds room for, and the victims.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cluster, NodeId, PodId};

/// Each pod's `status.nominatedNodeName`. Only a pod that waits for a node has one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Nominations {
    by_pod: BTreeMap<PodId, NodeId>,
    by_node: BTreeSet<(NodeId, PodId)>,
    /// The pods with a DisruptionTarget condition whose reason is PreemptionByScheduler.
    pub(super) victims: BTreeSet<PodId>,
}

impl Nominations {
    pub fn is_empty(&self) -> bool {
        self.by_pod.is_empty()
    }

    pub fn node_of(&self, pod: PodId) -> Option<NodeId> {
        self.by_pod.get(&pod).copied()
    }

    /// The pods that a node holds room for.
    pub fn on(&self, node: NodeId) -> impl Iterator<Item = PodId> {
        self.by_node.range((node, PodId(0))..=(node, PodId(u32::MAX))).map(|(_, pod)| *pod)
    }

    /// In the order of the nodes.
    pub fn iter(&self) -> impl Iterator<Item = (PodId, NodeId)> {
        self.by_node.iter().map(|&(node, pod)| (pod, node))
    }

    pub fn is_victim(&self, pod: PodId) -> bool {
        self.victims.contains(&pod)
    }

    /// Returns the node that the pod had before.
    pub(super) fn set(&mut self, pod: PodId, node: Option<NodeId>) -> Option<NodeId> {
        let old = self.by_pod.remove(&pod);
        if let Some(old) = old {
            self.by_node.remove(&(old, pod));
        }
        if let Some(node) = node {
            self.by_pod.insert(pod, node);
            self.by_node.insert((node, pod));
        }
        old
    }
}

impl Cluster {
    /// The preempted pods of lower priority that have yet to leave a pod's nominated node.
    pub fn victims_awaited_by(&self, pod: PodId) -> impl Iterator<Item = PodId> {
        let on_node = self.nominations.node_of(pod).into_iter().flat_map(|id| &self.nodes[id].pods);
        on_node.copied().filter(move |other| {
            self.nominations.is_victim(*other)
                && self.class_of(*other).priority < self.class_of(pod).priority
        })
    }
}
