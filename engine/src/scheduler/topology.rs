//! Which domain of a key each node is in.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::candidates::Candidates;
use crate::cluster::{Cluster, NodeId, Table};
use crate::model::{Text, keys};

#[derive(Debug)]
pub struct Topology {
    /// A node without the key is in the domain named "", as it is upstream.
    pub domain_of: Table<NodeId, u32>,
    pub has_key: Table<NodeId, bool>,
    pub names: Vec<Text>,
    /// Nodes in each domain.
    sizes: Vec<u32>,
    members: OnceCell<FxHashMap<Text, Vec<NodeId>>>,
}

#[derive(Clone, Default)]
pub struct Topologies {
    by_key: FxHashMap<Option<Text>, Rc<Topology>>,
    /// Shared by the plans that try every node, so that it stays in the processor's cache.
    pub all_nodes: Option<Candidates>,
}

impl Topologies {
    pub fn of_key(&mut self, cluster: &Cluster, key: &Text) -> Rc<Topology> {
        let build = || {
            Topology::new(cluster, key, |id| {
                cluster.nodes[id].node.labels.get(key).cloned().unwrap_or_default()
            })
        };
        self.by_key.entry(Some(key.clone())).or_insert_with(build).clone()
    }

    /// Each node is its own domain, whatever its hostname label says.
    pub fn of_single_nodes(&mut self, cluster: &Cluster) -> Rc<Topology> {
        let build = || Topology::new(cluster, keys::HOSTNAME, |id| cluster.node_name(id).clone());
        self.by_key.entry(None).or_insert_with(build).clone()
    }
}

impl Topology {
    fn new(cluster: &Cluster, key: &str, name_of: impl Fn(NodeId) -> Text) -> Rc<Self> {
        let size = cluster.nodes.len();
        // Deleted nodes stay in domain 0, which must therefore exist.
        let mut topology = Self {
            domain_of: Table::filled(size, 0),
            has_key: Table::filled(size, false),
            names: vec![Text::default()],
            sizes: vec![0; size + 1],
            members: OnceCell::new(),
        };
        let mut known = FxHashMap::from_iter([(Text::default(), 0)]);
        known.reserve(if key == keys::HOSTNAME { size } else { 0 });
        for (id, live) in cluster.live_nodes() {
            topology.has_key[id] = live.node.labels.has(key);
            topology.domain_of[id] = *known.entry(name_of(id)).or_insert_with_key(|name| {
                topology.names.push(name.clone());
                topology.names.len() as u32 - 1
            });
            topology.sizes[topology.domain_of[id] as usize] += 1;
        }
        Rc::new(topology)
    }

    /// In name order.
    pub fn nodes_in(&self, cluster: &Cluster, domain: &Text) -> &[NodeId] {
        let members = self.members.get_or_init(|| {
            let mut members = vec![Vec::new(); self.names.len()];
            cluster
                .node_order
                .iter()
                .for_each(|id| members[self.domain_of[*id] as usize].push(*id));
            self.names.iter().cloned().zip(members).collect()
        });
        members.get(domain).map_or(&[], Vec::as_slice)
    }

    pub fn is_alone(&self, node: NodeId) -> bool {
        self.sizes[self.domain_of[node] as usize] == 1
    }
}
