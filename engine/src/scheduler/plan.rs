//! A shape of pod compiled against the cluster, so that placing each replica is only arithmetic.

use std::rc::Rc;

use super::Rejection;
use super::plugins::inter_pod_affinity::{InterPodAffinity, TermIndex};
use super::plugins::pod_topology_spread::PodTopologySpread;
use super::plugins::volume_binding::Volumes;
use super::plugins::{
    balanced_allocation, image_locality, node_affinity, node_ports, node_resources_fit,
    node_unschedulable, taint_toleration, volume_zone,
};
use super::tally::Tally;
use super::topology::Topologies;
use crate::cluster::{Change, Cluster, Load, NodeId, Shape, ShapeId, Table};
use crate::model::{Node, Plugin, Profile};

pub struct Plan {
    pub shape: Rc<Shape>,
    pub profile: Profile,
    pub spread: PodTopologySpread,
    pub(super) affinity: InterPodAffinity,
    /// A reason that rules out every node before any is filtered.
    pub(super) refusal: Option<String>,
    /// In name order. Fewer than all if the pod's affinity names its nodes.
    pub(super) candidates: Vec<NodeId>,
    pub(super) is_candidate: Table<NodeId, bool>,
    /// What depends on one node alone, redone when that node changes.
    pub(super) passes: Table<NodeId, bool>,
    pub(super) fit_scores: Table<NodeId, i32>,
    pub(super) balance_scores: Table<NodeId, i32>,
    /// These three are `None` while every node has 0.
    pub(super) disliked_taints: Option<Table<NodeId, i32>>,
    pub(super) preferences: Option<Table<NodeId, i32>>,
    pub(super) image_scores: Option<Table<NodeId, i32>>,
    volumes: Volumes,
    /// How much of the journal it has taken in.
    seen: usize,
}

impl Plan {
    pub(super) fn new(
        cluster: &Cluster,
        shape: ShapeId,
        topologies: &mut Topologies,
        seen: usize,
    ) -> Self {
        let shape = cluster.shapes[shape].shape.clone();
        let profile = cluster.around.profile_for(&shape.spec);
        let runs = |plugin| profile.filters.contains(&plugin);
        let named = node_affinity::named_nodes(&shape.spec).filter(|_| runs(Plugin::NodeAffinity));
        let volumes = Volumes::new(cluster, &shape);
        let conflict = named
            .as_ref()
            .filter(|names| names.is_empty())
            .map(|_| node_affinity::CONFLICT.to_owned());
        let size = cluster.nodes.len();
        let candidates: Vec<_> = match named {
            Some(names) => names.iter().filter_map(|name| cluster.node_named(name)).collect(),
            None => cluster.node_order.clone(),
        };
        let mut plan = Self {
            spread: PodTopologySpread::new(cluster, &shape, &profile, topologies),
            affinity: InterPodAffinity::new(cluster, &shape, &profile, topologies),
            refusal: conflict
                .or_else(|| volumes.refusal.clone().filter(|_| runs(Plugin::VolumeBinding))),
            is_candidate: Table::filled(size, false),
            passes: Table::filled(size, false),
            fit_scores: Table::filled(size, 0),
            balance_scores: Table::filled(size, 0),
            disliked_taints: None,
            preferences: None,
            image_scores: image_locality::scores(cluster, &shape.spec, &candidates),
            candidates,
            volumes,
            shape,
            profile,
            seen,
        };
        for index in 0..plan.candidates.len() {
            plan.is_candidate[plan.candidates[index]] = true;
            plan.refresh(cluster, plan.candidates[index]);
        }
        plan
    }

    /// Returns false if the plan has to be made anew.
    pub(super) fn catch_up(&mut self, cluster: &Cluster, journal: &[Change]) -> bool {
        let changes = &journal[std::mem::replace(&mut self.seen, journal.len())..];
        if changes.len() > 64 + cluster.nodes.len() + cluster.pods.len() / 16 {
            return false;
        }
        for change in changes {
            match *change {
                Change::Pod(presence, sign) => {
                    self.tallies().for_each(|tally| tally.adjust(cluster, presence, sign));
                    self.refresh(cluster, presence.node);
                }
                Change::Node(node)
                    if self.spread.counts_the_same(cluster, &self.shape.spec, node) =>
                {
                    self.refresh(cluster, node)
                }
                Change::Claim if self.shape.spec.claims.is_empty() => {}
                _ => return false,
            }
        }
        true
    }

    /// The work that upstream does once a pod, before it looks at any node.
    pub(super) fn pre_filter(
        &mut self,
        cluster: &Cluster,
        terms: &TermIndex,
        topologies: &mut Topologies,
    ) {
        self.affinity.add_terms_of_others(cluster, &self.shape, terms, topologies);
        self.spread.find_minimums();
    }

    pub(super) fn tallies(&mut self) -> impl Iterator<Item = &mut Tally> {
        self.spread.tallies().chain(self.affinity.tallies())
    }

    fn refresh(&mut self, cluster: &Cluster, id: NodeId) {
        if !self.is_candidate[id] {
            return;
        }
        let (node, load, spec) =
            (&*cluster.nodes[id].node, &cluster.nodes[id].load, &self.shape.spec);
        self.passes[id] = self
            .profile
            .filters
            .iter()
            .all(|plugin| self.filter_alone(*plugin, node, load).is_none());
        self.fit_scores[id] = node_resources_fit::score(spec, &self.profile, node, load);
        self.balance_scores[id] = balanced_allocation::score(spec, &self.profile, node, load);
        let sparse = [
            (&mut self.disliked_taints, taint_toleration::disliked(spec, node)),
            (&mut self.preferences, node_affinity::preference(spec, &self.profile, node)),
        ];
        for (column, raw) in sparse {
            if raw != 0 || column.is_some() {
                column.get_or_insert_with(|| Table::filled(cluster.nodes.len(), 0))[id] = raw;
            }
        }
    }

    /// The filters that need no other node.
    fn filter_alone(&self, plugin: Plugin, node: &Node, load: &Load) -> Option<Rejection> {
        let spec = &self.shape.spec;
        match plugin {
            Plugin::NodeUnschedulable => node_unschedulable::filter(spec, node),
            Plugin::TaintToleration => taint_toleration::filter(spec, node),
            Plugin::NodeAffinity => node_affinity::filter(spec, &self.profile, node),
            Plugin::NodePorts => node_ports::filter(spec, load),
            Plugin::NodeResourcesFit => node_resources_fit::filter(spec, &self.profile, node, load),
            Plugin::VolumeBinding => self.volumes.filter(node),
            Plugin::VolumeZone => volume_zone::filter(&self.volumes, node),
            _ => None,
        }
    }

    /// Each filter's objection to a node under `load`, in order. The scheduler reports the first.
    pub fn rejections<'a>(
        &'a self,
        id: NodeId,
        node: &'a Node,
        load: &'a Load,
    ) -> impl Iterator<Item = Rejection> + 'a {
        let filtered = self.profile.filters.iter().filter_map(move |plugin| match plugin {
            Plugin::PodTopologySpread => self.spread.filter(id),
            Plugin::InterPodAffinity => self.affinity.filter(id),
            _ => self.filter_alone(*plugin, node, load),
        });
        (!self.is_candidate[id]).then_some(Rejection::NotNamed).into_iter().chain(filtered)
    }
}
