//! The room that nodes hold for nominated pods.

use super::dry_run::{DryRun, shift_load};
use super::{Plan, Rejection};
use crate::cluster::{Cluster, NodeId, PodId};

impl Plan {
    /// `None` for a question about one more pod of the class.
    pub(super) fn set_incoming(&mut self, cluster: &Cluster, pod: Option<PodId>) {
        self.incoming = pod;
        self.nominated_node = pod.and_then(|pod| cluster.nominations.node_of(pod));
    }

    /// The other pods that are nominated to a node, and have at least this pod's priority.
    pub(super) fn nominees_ahead<'a>(
        &self,
        cluster: &'a Cluster,
        node: NodeId,
    ) -> impl Iterator<Item = PodId> + use<'a> {
        let (own, priority) = (self.incoming, self.class.priority);
        let all = cluster.nominations.on(node);
        all.filter(move |pod| Some(*pod) != own && cluster.class_of(*pod).priority >= priority)
    }

    /// The objection to a node that the scheduler reports.
    pub(super) fn verdict(&mut self, cluster: &Cluster, node: NodeId) -> Option<Rejection> {
        let live = &cluster.nodes[node];
        let alone = self.rejections(node, &live.node, &live.load).next();
        let Some(nominee) = self.nominees_ahead(cluster, node).next() else { return alone };
        match DryRun::without(cluster, self, node, &[]).rejection() {
            Some(why) if Some(&why) != alone.as_ref() => Some(Rejection::Held(nominee, why.into())),
            _ => alone,
        }
    }

    /// The pod's own nominated node if it passes the filters, since no other is then tried.
    pub(super) fn open_nominated_node(&mut self, cluster: &Cluster) -> Option<NodeId> {
        let node = self.nominated_node?;
        (self.refusal.is_none() && self.verdict(cluster, node).is_none()).then_some(node)
    }

    /// A node that its nominees fill leaves its class. It can then take only one of them, and a pod
    /// tries its own nominated node before any class. Any other joins the nodes with like nominees.
    pub(super) fn take_in_nominees(&mut self, cluster: &Cluster, node: NodeId) {
        let is_ahead = |pod: &PodId| cluster.class_of(*pod).priority >= self.class.priority;
        let nominees: Vec<_> = cluster.nominations.on(node).filter(is_ahead).collect();
        let Some(rank) = self.candidates.rank_of(node).filter(|_| !nominees.is_empty()) else {
            return;
        };
        let mut load = cluster.nodes[node].load.clone();
        nominees.iter().for_each(|pod| shift_load(cluster, &mut load, *pod, 1));
        if !self.passes_own_node_filters(cluster, node, &load) {
            return self.node_classes.assign(rank, None);
        }
        // Negative, unlike what comes before them in a key.
        let classes = nominees.iter().map(|pod| -1 - cluster.pods[*pod].status.class.0 as i32);
        self.node_classes.extend_key(rank, classes, self.answers.borrow().own_scores.of(rank));
    }

    /// Weighs the classes, without those that their nominees close by a count. The pod's own
    /// nominated node, which must have failed, is left out too.
    pub(super) fn without_held_nodes<T>(
        &mut self,
        cluster: &Cluster,
        weigh: impl FnOnce(&Self) -> T,
    ) -> T {
        if cluster.nominations.is_empty() || !self.filters_by_counts() {
            return weigh(self);
        }
        let own = self.nominated_node.filter(|node| !self.class_of(*node).is_empty());
        if let Some(rank) = own.and_then(|node| self.candidates.rank_of(node)) {
            self.node_classes.assign(rank, None);
        }
        let mut held: Vec<_> = self.node_classes.samples().collect();
        held.retain(|rank| {
            let node = self.candidates.at(*rank);
            cluster.nominations.on(node).next().is_some()
                && self.passes_count_filters(cluster, node)
                && self.outlook(cluster, node).is_held
        });
        held.iter().for_each(|rank| self.node_classes.set_closed(*rank, true));
        let result = weigh(self);
        held.iter().for_each(|rank| self.node_classes.set_closed(*rank, false));
        self.classify(cluster, own.as_slice());
        result
    }
}
