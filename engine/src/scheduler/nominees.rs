//! The room that nodes hold for nominated pods.

use super::dry_run::DryRun;
use super::{Plan, Rejection};
use crate::cluster::{Cluster, NodeId, PodId};

/// What the filters make of a node as it is, with the pods that it holds room for.
#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// Those pods give the objection to it.
    is_held: bool,
    /// Preemption might lift the objection.
    pub could_help: bool,
    /// The objection comes before any filter reads a count.
    pub outlasts_counts: bool,
}

impl Plan {
    pub(super) fn outlook(&mut self, cluster: &Cluster, node: NodeId) -> Outlook {
        let is_own = self.is_nominated_node(cluster, node);
        if let Some(known) = self.outlooks.get(&node).filter(|_| !is_own) {
            return *known;
        }
        let (live, verdict) = (&cluster.nodes[node], self.verdict(cluster, node));
        let is_held = matches!(verdict, Some(Rejection::Held(..)));
        let alone = is_held.then(|| self.rejections(node, &live.node, &live.load).next()).flatten();
        let might_help = verdict.iter().chain(&alone).any(Rejection::preemption_might_help);
        let mut earlier =
            self.profile.filters.iter().take_while(|own| !self.count_filters.contains(own));
        let outlasts_counts = verdict.is_some_and(|why| {
            why.preemption_might_help() && earlier.any(|own| *own == why.plugin())
        });
        let could_help = might_help && self.refusal.is_none();
        let outlook = Outlook { is_held, could_help, outlasts_counts };
        if !is_own {
            self.outlooks.insert(node, outlook);
        }
        outlook
    }

    /// The pod being placed sees that node unlike the other pods of its class.
    pub(super) fn is_nominated_node(&self, cluster: &Cluster, node: NodeId) -> bool {
        self.incoming.and_then(|pod| cluster.nominations.node_of(pod)) == Some(node)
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
                && self.outlook(cluster, *node).is_held
        });
        for node in &held {
            if let Some(rank) = self.ranks[*node] {
                self.node_classes.assign(rank, None);
            }
        }
        let result = weigh(self);
        self.classify(&held);
        result
    }
}
