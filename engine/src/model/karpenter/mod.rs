//! Karpenter's documents, and the machines that it can buy.

mod catalogue;
mod instance_type;
mod node_pool;

pub use instance_type::{InstanceType, Offering};
pub use node_pool::{DisruptionReason, NodeBudget, NodePool};

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Labels, Node, Text, keys};

pub const NODE_POOL: &str = "karpenter.sh/nodepool";
pub const DO_NOT_DISRUPT: &str = "karpenter.sh/do-not-disrupt";
pub const DISRUPTED: &str = "karpenter.sh/disrupted";
pub const SPOT: &str = "spot";
pub const ON_DEMAND: &str = "on-demand";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KarpenterObjects {
    pub pools: BTreeMap<Text, Rc<NodePool>>,
    /// From InstanceType documents. One of them is enough to replace all the examples.
    pub written_types: BTreeMap<Text, Rc<InstanceType>>,
    example_types: BTreeMap<Text, Rc<InstanceType>>,
    /// The offerings that the cloud has run out of.
    pub exhausted: BTreeSet<OfferingName>,
}

/// An instance type, a zone and a capacity type.
pub type OfferingName = [Text; 3];

impl KarpenterObjects {
    pub fn absorb(&mut self, later: Self) {
        self.pools.extend(later.pools);
        self.written_types.extend(later.written_types);
    }

    /// Offers the built-in machines in the zones that the nodes and the pools name.
    pub fn offer_examples<'a>(&mut self, nodes: impl Iterator<Item = &'a Node>) {
        if self.uses_examples() {
            self.example_types = catalogue::instance_types(self, nodes);
        }
    }

    pub fn uses_examples(&self) -> bool {
        !self.pools.is_empty() && self.written_types.is_empty()
    }

    pub fn instance_types(&self) -> &BTreeMap<Text, Rc<InstanceType>> {
        if self.written_types.is_empty() { &self.example_types } else { &self.written_types }
    }

    pub fn offerings(&self) -> impl Iterator<Item = &Offering> + Clone {
        self.instance_types().values().flat_map(|own| &own.offerings)
    }

    /// Where some pool may launch a node.
    pub fn zones(&self) -> BTreeSet<Text> {
        let offered: BTreeSet<_> = self.offerings().map(Offering::zone).collect();
        let is_allowed =
            |zone: &&Text| self.pools.values().any(|pool| pool.allows(keys::ZONE, zone));
        offered.into_iter().filter(is_allowed).cloned().collect()
    }

    /// The pool that manages a node with these labels.
    pub fn pool_of(&self, labels: &Labels) -> Option<&Rc<NodePool>> {
        self.pools.get(labels.get(NODE_POOL)?)
    }

    pub fn instance_type_of(&self, labels: &Labels) -> Option<&Rc<InstanceType>> {
        self.instance_types().get(labels.get(keys::INSTANCE_TYPE)?)
    }

    pub fn offering_of(&self, labels: &Labels) -> Option<&Offering> {
        let capacity_type = labels.get(keys::CAPACITY_TYPE).map_or(ON_DEMAND, Text::as_str);
        self.instance_type_of(labels)?.offerings.iter().find(|offering| {
            Some(offering.zone()) == labels.get(keys::ZONE)
                && offering.capacity_type() == capacity_type
        })
    }
}

/// By the label of Karpenter, of an EKS node group or of GKE.
pub fn is_spot(labels: &Labels) -> bool {
    let marks = [
        (keys::CAPACITY_TYPE, SPOT),
        ("eks.amazonaws.com/capacityType", "SPOT"),
        ("cloud.google.com/gke-spot", "true"),
    ];
    marks.iter().any(|(key, value)| labels.get(key).is_some_and(|own| own == value))
}
