//! The room that nodes hold for nominated pods.

use super::dry_run::DryRun;
use super::{Plan, Rejection};
use crate::cluster::{Cluster, NodeId, PodId};

impl Plan {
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
        let node = cluster.nominations.node_of(self.incoming?)?;
        (self.refusal.is_none() && self.verdict(cluster, node).is_none()).then_some(node)
    }

    /// Weighs the nodes while those that nominated pods close to this one are in no class.
    pub(super) fn without_held_nodes<T>(
        &mut self,
        cluster: &Cluster,
        weigh: impl FnOnce(&Self) -> T,
    ) -> T {
        let mut held: Vec<_> = cluster.nominations.iter().map(|(_, node)| node).collect();
        held.dedup();
        held.retain(|node| {
            !self.class_of(*node).is_empty()
                && self.passes_count_filters(cluster, *node)
                && matches!(self.verdict(cluster, *node), Some(Rejection::Held(..)))
        });
        for node in &held {
            if let Some(rank) = self.ranks[*node] {
                self.node_classes.assign(rank, None);
            }
        }
        let result = weigh(self);
        self.classify(cluster, &held);
        result
    }
}
