//! What the filters make of each node as it is, with the pods that it holds room for.

use super::{Plan, Rejection};
use crate::cluster::{Cluster, NodeId, Table};

#[derive(Clone, Copy)]
pub(super) struct Outlook {
    /// Those pods give the objection to it.
    pub is_held: bool,
    /// Preemption might lift the objection.
    pub could_help: bool,
    /// The objection comes before any filter reads a count.
    outlasts_counts: bool,
}

/// Each lasts until its node changes, or a count that it may depend on.
#[derive(Clone, Default)]
pub(super) struct Outlooks {
    /// It has no rows until it is first used.
    known: Table<NodeId, Option<Outlook>>,
    /// How many of those say that preemption could help.
    hopeful: usize,
    /// Among them are all the nodes that have none.
    unknown: Vec<NodeId>,
    /// The nodes whose outlook depends on the counts.
    by_counts: Vec<NodeId>,
}

impl Outlooks {
    pub fn follow(&mut self, changed: impl Iterator<Item = NodeId>, has_new_counts: bool) {
        if self.known.len() == 0 {
            return;
        }
        let outdated = if has_new_counts { self.by_counts.len() } else { 0 };
        for node in changed.chain(self.by_counts.drain(..outdated)) {
            if let Some(old) = self.known[node].take() {
                self.hopeful -= usize::from(old.could_help);
                self.unknown.push(node);
            }
        }
    }

    fn start(&mut self, cluster: &Cluster) {
        if self.known.len() == 0 {
            self.known = Table::filled(cluster.nodes.len(), None);
            self.unknown = cluster.node_order.clone();
        }
    }

    fn keep(&mut self, node: NodeId, outlook: Outlook) {
        self.known[node] = Some(outlook);
        self.hopeful += usize::from(outlook.could_help);
        self.by_counts.extend((!outlook.outlasts_counts).then_some(node));
    }
}

impl Plan {
    pub(super) fn outlook(&mut self, cluster: &Cluster, node: NodeId) -> Outlook {
        if self.nominated_node == Some(node) {
            return self.new_outlook(cluster, node);
        }
        self.outlooks.start(cluster);
        self.outlooks.known[node].unwrap_or_else(|| {
            let outlook = self.new_outlook(cluster, node);
            self.outlooks.keep(node, outlook);
            outlook
        })
    }

    /// The number of nodes on which preemption might lift the objection.
    pub(super) fn hopeful_nodes(&mut self, cluster: &Cluster) -> usize {
        self.outlooks.start(cluster);
        let own = self.nominated_node.filter(|node| cluster.nodes[*node].exists);
        // It is counted apart, since what is known of it holds only for other pods.
        self.outlooks.follow(own.into_iter(), false);
        let unknown = std::mem::replace(&mut self.outlooks.unknown, Vec::from_iter(own));
        unknown.into_iter().for_each(|node| _ = self.outlook(cluster, node));
        let is_own_hopeful = own.is_some_and(|node| self.outlook(cluster, node).could_help);
        self.outlooks.hopeful + usize::from(is_own_hopeful)
    }

    fn new_outlook(&mut self, cluster: &Cluster, node: NodeId) -> Outlook {
        let (live, verdict) = (&cluster.nodes[node], self.verdict(cluster, node));
        let is_held = matches!(verdict, Some(Rejection::Held(..)));
        let alone = is_held.then(|| self.rejections(node, &live.node, &live.load).next()).flatten();
        let might_help = verdict.iter().chain(&alone).any(Rejection::preemption_might_help);
        let mut earlier =
            self.profile.filters.iter().take_while(|own| !self.count_filters.contains(own));
        let outlasts_counts = verdict.is_some_and(|why| {
            why.preemption_might_help() && earlier.any(|own| *own == why.plugin())
        });
        Outlook { is_held, could_help: might_help && self.refusal.is_none(), outlasts_counts }
    }
}
