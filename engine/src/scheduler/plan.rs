//! A pod class of pod compiled against the cluster, so that placing each replica is only arithmetic.

use std::rc::Rc;

use super::Rejection;
use super::node_classes::NodeClasses;
use super::plugins::inter_pod_affinity::{InterPodAffinity, TermIndex};
use super::plugins::pod_topology_spread::PodTopologySpread;
use super::plugins::volume_binding::Volumes;
use super::plugins::{
    balanced_allocation, image_locality, node_affinity, node_ports, node_resources_fit,
    node_unschedulable, taint_toleration, volume_zone,
};
use super::tally::DomainCounts;
use super::topology::Topologies;
use crate::cluster::{Change, Cluster, Load, NodeId, PodClass, PodClassId, Table};
use crate::model::{Node, Plugin, PodSpec, Profile, Selector};

pub struct Plan {
    pub class: Rc<PodClass>,
    pub profile: Profile,
    pub spread: PodTopologySpread,
    pub(super) affinity: InterPodAffinity,
    /// A reason that rules out every node before any is filtered.
    pub(super) refusal: Option<String>,
    /// In name order. Fewer than all if the pod's affinity names its nodes.
    pub(super) candidates: Vec<NodeId>,
    /// Each candidate's place in that order.
    ranks: Table<NodeId, Option<u32>>,
    pub(super) node_classes: NodeClasses,
    /// Room to describe a node in.
    traits: Vec<i32>,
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
        class: PodClassId,
        terms: &TermIndex,
        topologies: &mut Topologies,
        seen: usize,
    ) -> Self {
        let class = cluster.classes[class].class.clone();
        let profile = cluster.referenced.profile_for(&class.spec);
        let runs = |plugin| profile.filters.contains(&plugin);
        let named = node_affinity::named_nodes(&class.spec).filter(|_| runs(Plugin::NodeAffinity));
        let volumes = Volumes::new(cluster, &class);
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
            spread: PodTopologySpread::new(cluster, &class, &profile, topologies),
            affinity: InterPodAffinity::new(cluster, &class, &profile, topologies),
            refusal: conflict
                .or_else(|| volumes.refusal.clone().filter(|_| runs(Plugin::VolumeBinding))),
            ranks: Table::filled(size, None),
            node_classes: NodeClasses::among(candidates.len()),
            traits: Vec::new(),
            passes: Table::filled(size, false),
            fit_scores: Table::filled(size, 0),
            balance_scores: Table::filled(size, 0),
            disliked_taints: None,
            preferences: None,
            image_scores: image_locality::scores(cluster, &class.spec, &candidates),
            candidates,
            volumes,
            class,
            profile,
            seen,
        };
        plan.affinity.add_terms_of_others(cluster, &plan.class, terms, topologies);
        (0..).zip(&plan.candidates).for_each(|(rank, node)| plan.ranks[*node] = Some(rank));
        plan.refresh_all(cluster);
        plan
    }

    /// Takes on a pod that differs only in its claims and in labels that no constraint reads, as those
    /// of a StatefulSet do. Returns false for any other.
    pub(super) fn pass_to(
        &mut self,
        cluster: &Cluster,
        heir: PodClassId,
        terms: &TermIndex,
    ) -> bool {
        let (old, new) = (&*self.class, &cluster.classes[heir].class);
        let reads_alike =
            |selector: &Selector| selector.matches(&old.labels) == selector.matches(&new.labels);
        let services = |labels| cluster.referenced.services_of(&new.namespace, labels);
        let is_alike = old.owner_selector == new.owner_selector
            && (old.spec == new.spec
                || *old.spec == PodSpec { claims: old.spec.claims.clone(), ..(*new.spec).clone() })
            && old
                .spec
                .spread
                .iter()
                .flat_map(|constraint| &constraint.match_label_keys)
                .all(|key| old.labels.get(key) == new.labels.get(key))
            && self
                .spread
                .constraints()
                .filter_map(|constraint| constraint.spec.selector.as_ref())
                .all(reads_alike)
            && terms.selectors().all(reads_alike)
            && services(&old.labels).eq(services(&new.labels))
            && self.volumes == Volumes::new(cluster, new);
        if is_alike {
            self.class = new.clone();
        }
        is_alike
    }

    /// A new plan would cost less than catching up.
    pub(super) fn is_stale(&self, cluster: &Cluster, journal: &[Change]) -> bool {
        journal.len() - self.seen > 64 + cluster.nodes.len() + cluster.pods.len() / 16
    }

    /// Returns false if the plan has to be made anew.
    pub(super) fn catch_up(&mut self, cluster: &Cluster, journal: &[Change]) -> bool {
        if self.is_stale(cluster, journal) {
            return false;
        }
        let changes = &journal[std::mem::replace(&mut self.seen, journal.len())..];
        let mut touched = Vec::new();
        for change in changes {
            match *change {
                Change::Pod(presence, sign) => {
                    self.tallies().for_each(|tally| tally.adjust(cluster, presence, sign));
                    touched.push(presence.node);
                }
                Change::Node(node)
                    if self.spread.counts_the_same(cluster, &self.class.spec, node) =>
                {
                    touched.push(node)
                }
                Change::Claim => {}
                _ => return false,
            }
        }
        touched.dedup();
        touched.into_iter().for_each(|node| self.refresh(cluster, node));
        self.class.claims().next().is_none() || self.volumes == Volumes::new(cluster, &self.class)
    }

    /// The work that upstream does once a pod, before it looks at any node.
    pub(super) fn pre_filter(
        &mut self,
        cluster: &Cluster,
        terms: &TermIndex,
        topologies: &mut Topologies,
    ) {
        let tallies = self.tallies().count();
        self.affinity.add_terms_of_others(cluster, &self.class, terms, topologies);
        if self.tallies().count() > tallies {
            self.refresh_all(cluster);
        }
        self.spread.find_minimums();
    }

    pub(super) fn node_classes_of(&self, node: NodeId) -> &[u32] {
        self.ranks[node].map_or(&[], |rank| self.node_classes.of(rank))
    }

    pub(super) fn tallies(&mut self) -> impl Iterator<Item = &mut DomainCounts> {
        self.spread.tallies().chain(self.affinity.tallies())
    }

    fn refresh_all(&mut self, cluster: &Cluster) {
        (0..self.candidates.len()).for_each(|rank| self.refresh(cluster, self.candidates[rank]));
    }

    fn refresh(&mut self, cluster: &Cluster, id: NodeId) {
        let Some(rank) = self.ranks[id] else { return };
        let (node, load, spec) =
            (&*cluster.nodes[id].node, &cluster.nodes[id].load, &self.class.spec);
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
        let mut traits = std::mem::take(&mut self.traits);
        traits.clear();
        traits.extend([self.fit_scores[id], self.balance_scores[id]]);
        for column in [&self.disliked_taints, &self.preferences, &self.image_scores] {
            traits.push(column.as_ref().map_or(0, |column| column[id]));
        }
        self.tallies().for_each(|tally| traits.extend(tally.traits(id)));
        self.node_classes.describe(rank, self.passes[id].then_some(&traits));
        self.traits = traits;
    }

    /// The filters that need no other node.
    fn filter_alone(&self, plugin: Plugin, node: &Node, load: &Load) -> Option<Rejection> {
        let spec = &self.class.spec;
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
        self.ranks[id].is_none().then_some(Rejection::NotNamed).into_iter().chain(filtered)
    }
}
