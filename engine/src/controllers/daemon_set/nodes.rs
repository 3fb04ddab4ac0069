//! A DaemonSet's pods by node, so that a sync looks only at the nodes where something can happen.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::add_tolerations;
use crate::cluster::{Cluster, NodeId, PodId, RevisionId, Table, WorkloadId};
use crate::controllers::Context;
use crate::model::{Effect, Node, PodSpec, Template};

/// Nodes are known by rank: their place in name order. It holds until a node comes or goes.
#[derive(Clone)]
pub struct DaemonNodes {
    revision: RevisionId,
    template: Rc<Template>,
    /// The template's, with a daemon's tolerations.
    spec: Rc<PodSpec>,
    /// The nodes that should have a pod.
    pub wanted: BTreeSet<usize>,
    ranks: Table<NodeId, Option<usize>>,
    /// Under `None` are the pods that are meant for no node.
    pods: BTreeSet<(Option<usize>, PodId)>,
    /// The nodes that are not known to be at rest.
    busy: BTreeSet<usize>,
    /// The nodes at rest whose pod is of an older revision.
    outdated: BTreeSet<usize>,
}

/// A DaemonSet's pods on one node.
#[derive(Default)]
pub struct DaemonNode {
    pub id: NodeId,
    pub is_wanted: bool,
    pub old: Option<PodId>,
    pub new: Option<PodId>,
    has_terminating: bool,
}

impl DaemonNode {
    pub fn is_vacant(&self) -> bool {
        self.old.is_none() && self.new.is_none() && !self.has_terminating
    }
}

impl DaemonNodes {
    /// `known` is the result of the last call for this set.
    pub fn update(
        known: Option<Self>,
        context: &mut Context,
        id: WorkloadId,
        revision: RevisionId,
    ) -> Self {
        let (mut nodes, changed) = match known.filter(|known| known.revision == revision) {
            Some(known) => (known, context.changed_pods(id)),
            None => (Self::new(&context.cluster, id, revision), context.list_and_watch_pods(id)),
        };
        changed.into_iter().for_each(|pod| nodes.take_in(&context.cluster, pod));
        nodes
    }

    fn new(cluster: &Cluster, id: WorkloadId, revision: RevisionId) -> Self {
        let template = cluster.workloads[id].spec.template.clone();
        let mut spec = (*template.spec).clone();
        add_tolerations(&mut spec);
        let mut ranks = Table::filled(cluster.nodes.len(), None);
        cluster.node_order.iter().enumerate().for_each(|(rank, node)| ranks[*node] = Some(rank));
        let mut nodes = Self {
            revision,
            template,
            spec: spec.into(),
            wanted: BTreeSet::new(),
            ranks,
            pods: BTreeSet::new(),
            busy: BTreeSet::new(),
            outdated: BTreeSet::new(),
        };
        cluster.node_order.iter().for_each(|node| nodes.node_changed(cluster, *node));
        nodes
    }

    pub fn node_changed(&mut self, cluster: &Cluster, id: NodeId) {
        let (Some(rank), node) = (self.ranks[id], &cluster.nodes[id].node) else { return };
        match self.selects(node) && node.barring_taint(&self.spec.tolerations).is_none() {
            true => self.wanted.insert(rank),
            false => self.wanted.remove(&rank),
        };
        self.wake(rank);
    }

    fn wake(&mut self, rank: usize) {
        self.outdated.remove(&rank);
        self.busy.insert(rank);
    }

    fn take_in(&mut self, cluster: &Cluster, pod: PodId) {
        self.pods.remove(&(None, pod));
        let rank = match cluster.daemon_node(pod) {
            Some(node) if !cluster.nodes[node].exists => return,
            node => node.and_then(|node| self.ranks[node]),
        };
        match cluster.pods[pod].status.gone {
            true => self.pods.remove(&(rank, pod)),
            false => self.pods.insert((rank, pod)),
        };
        if let Some(rank) = rank {
            self.wake(rank);
        }
    }

    /// Returns the nodes that are not at rest and the next `limit` to update, in name order. Beside them,
    /// the pods that must go.
    pub fn examine(
        &mut self,
        cluster: &Cluster,
        surges: bool,
        limit: usize,
    ) -> (Vec<DaemonNode>, Vec<PodId>) {
        let (mut nodes, mut misplaced) = (BTreeMap::new(), Vec::from_iter(self.pods_at(None)));
        for rank in std::mem::take(&mut self.busy) {
            let node = self.look_at(cluster, rank, surges, &mut misplaced);
            if !self.is_at_rest(cluster, rank, &node) {
                self.busy.insert(rank);
                nodes.insert(rank, node);
            } else if node.old.is_some() {
                self.outdated.insert(rank);
            }
        }
        for &rank in self.outdated.iter().take(limit) {
            nodes.insert(rank, self.look_at(cluster, rank, surges, &mut misplaced));
        }
        misplaced.sort();
        (nodes.into_values().collect(), misplaced)
    }

    /// It has what it should have: one pod that serves, or none.
    fn is_at_rest(&self, cluster: &Cluster, rank: usize, node: &DaemonNode) -> bool {
        let mut pods = self.pods_at(Some(rank));
        match (pods.next(), pods.next()) {
            (None, _) => !node.is_wanted,
            (Some(pod), None) => node.is_wanted && cluster.pods[pod].status.is_serving(),
            _ => false,
        }
    }

    fn look_at(
        &self,
        cluster: &Cluster,
        rank: usize,
        surges: bool,
        misplaced: &mut Vec<PodId>,
    ) -> DaemonNode {
        let id = cluster.node_order[rank];
        let node = &cluster.nodes[id].node;
        let mut found =
            DaemonNode { id, is_wanted: self.wanted.contains(&rank), ..DaemonNode::default() };
        for pod in self.pods_at(Some(rank)) {
            let status = cluster.pods[pod].status;
            let is_new = cluster.pods[pod].facts.revision == Some(self.revision);
            let place = if is_new { &mut found.new } else { &mut found.old };
            if status.terminating {
                // With a surge, a terminating pod does not keep its successor waiting.
                found.has_terminating = !surges;
            } else if place.is_none() && status.is_active() && self.may_stay(node) {
                *place = Some(pod);
            } else {
                misplaced.push(pod);
            }
        }
        found
    }

    fn pods_at(&self, rank: Option<usize>) -> impl Iterator<Item = PodId> {
        self.pods.range((rank, PodId(0))..=(rank, PodId(u32::MAX))).map(|(_, pod)| *pod)
    }

    fn selects(&self, node: &Node) -> bool {
        self.spec.selects(node) && self.template.node.as_ref().is_none_or(|name| *name == node.name)
    }

    /// A new NoSchedule taint keeps new pods away but leaves a running one.
    fn may_stay(&self, node: &Node) -> bool {
        let mut evicting = node.taints.iter().filter(|taint| taint.effect == Effect::NoExecute);
        self.selects(node) && evicting.all(|taint| taint.is_tolerated_by(&self.spec.tolerations))
    }
}
