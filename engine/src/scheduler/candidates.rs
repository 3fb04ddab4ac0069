//! The nodes that a plan tries.

use std::rc::Rc;

use super::framework::Filter;
use super::topology::Topologies;
use crate::cluster::{Cluster, NodeId, Table};

#[derive(Clone)]
pub struct Candidates {
    /// In name order.
    pub nodes: Rc<[NodeId]>,
    /// Each one's place in that order.
    ranks: Rc<Table<NodeId, Option<u32>>>,
    /// A filter named them, so the other nodes are not even filtered.
    pub are_named: bool,
}

impl Candidates {
    /// Those that every filter names, or else those with the rarest required label, or else all.
    pub fn choose<'a>(
        cluster: &Cluster,
        filters: impl Iterator<Item = &'a dyn Filter> + Clone,
        topologies: &mut Topologies,
    ) -> Self {
        let names = filters.clone().filter_map(Filter::node_names).cloned();
        if let Some(names) = names.reduce(|all, next| &all & &next) {
            let nodes: Vec<_> = names.iter().filter_map(|name| cluster.node_named(name)).collect();
            return Self { are_named: true, ..Self::new(cluster, &nodes) };
        }
        let labels = filters.flat_map(Filter::required_labels);
        let domains: Vec<_> =
            labels.map(|(key, value)| (topologies.of_key(cluster, key), value)).collect();
        let each = domains.iter().map(|(topology, value)| topology.nodes_in(cluster, value));
        match each.min_by_key(|nodes| nodes.len()) {
            Some(nodes) => Self::new(cluster, nodes),
            None => {
                let all = || Self::new(cluster, &cluster.node_order);
                topologies.all_nodes.get_or_insert_with(all).clone()
            }
        }
    }

    pub fn at(&self, rank: u32) -> NodeId {
        self.nodes[rank as usize]
    }

    /// `None` for a node that is not tried.
    pub fn rank_of(&self, node: NodeId) -> Option<u32> {
        self.ranks[node]
    }

    fn new(cluster: &Cluster, nodes: &[NodeId]) -> Self {
        let mut ranks = Table::filled(cluster.nodes.len(), None);
        (0..).zip(nodes).for_each(|(rank, node)| ranks[*node] = Some(rank));
        Self { nodes: nodes.into(), ranks: ranks.into(), are_named: false }
    }
}
