//! A pod class compiled against the cluster, so that placing each replica is only arithmetic.

use std::rc::Rc;

use smallvec::SmallVec;

use super::Rejection;
use super::framework::{NodeInfo, PlanInput, Reads, SharedIndexes};
use super::label_index::LabelIndex;
use super::node_classes::NodeClasses;
use super::plugins::PluginStates;
use super::preemption::Prospects;
use crate::cluster::{Cluster, ClusterChange, Load, NodeId, PodClass, PodClassId, PodId, Table};
use crate::model::{Node, Plugin, PodSpec, Profile};

pub struct Plan {
    pub class: Rc<PodClass>,
    pub profile: Rc<Profile>,
    pub plugins: PluginStates,
    /// The pod being placed, unless the question is about one more of the class.
    pub(super) incoming: Option<PodId>,
    /// Kept once a pod of the class has tried to preempt.
    pub(super) prospects: Option<Prospects>,
    /// A reason that rules out every node before any is filtered.
    pub(super) refusal: Option<String>,
    /// In name order. Fewer than all if a plugin names the nodes to try.
    pub(super) candidates: Vec<NodeId>,
    /// Each candidate's place in that order.
    pub(super) ranks: Table<NodeId, Option<u32>>,
    /// Whether each candidate passes `object_filters`.
    pub(super) is_open: Table<NodeId, bool>,
    /// Of the candidates that pass `object_filters` and `load_filters`.
    pub(super) node_classes: NodeClasses,
    pub(super) object_filters: Vec<Plugin>,
    pub(super) load_filters: Vec<Plugin>,
    pub(super) count_filters: Vec<Plugin>,
    pub(super) scorers: Vec<Scorer>,
    /// How many `DomainCounts` the classes were made with, or `None` before they are made.
    counts_classified: Option<usize>,
    /// How much of the journal it has taken in.
    seen: usize,
}

pub(super) struct Scorer {
    pub plugin: Plugin,
    pub weight: i64,
    pub raw: RawScores,
    pub source: Source,
    /// A node's score is then measured against the others'.
    pub is_normalised: bool,
}

/// What a plugin `Reads`, without the counts themselves.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    NodeObject,
    OwnNode,
    Counts,
}

impl Source {
    fn of(reads: &Reads) -> Self {
        match reads {
            Reads::NodeObject => Self::NodeObject,
            Reads::OwnNode => Self::OwnNode,
            Reads::Counts(_) => Self::Counts,
        }
    }
}

/// A plugin's scores before they are normalised.
pub(super) enum RawScores {
    /// They depend on counts, so they are worked out for each pod.
    NotKept,
    AllZero,
    Kept(Table<NodeId, i32>),
}

impl Plan {
    /// The plan is ready after `pre_filter`.
    pub(super) fn new(
        cluster: &Cluster,
        class: PodClassId,
        indexes: &mut SharedIndexes,
        seen: usize,
    ) -> Self {
        let class = cluster.classes[class].class.clone();
        let profile = Rc::new(cluster.referenced.profile_for(&class.spec));
        let mut plugins = PluginStates::new(&mut PlanInput {
            cluster,
            class: &class,
            profile: &profile,
            indexes,
        });
        let sources = plugins.all().map(|state| Source::of(&state.reads()));
        let filters_of = |source| {
            profile.filters.iter().copied().filter(|own| sources[*own as usize] == source).collect()
        };
        let scorers = profile.scorers.iter().map(|&(plugin, weight)| {
            let source = sources[plugin as usize];
            let is_kept = source != Source::Counts;
            let raw = if is_kept { RawScores::AllZero } else { RawScores::NotKept };
            Scorer {
                plugin,
                weight,
                raw,
                source,
                is_normalised: plugins.scorer(plugin).normalizer().is_some(),
            }
        });
        let enabled = Plugin::ALL.iter().filter(|plugin| profile.filters.contains(plugin));
        let filters = enabled.map(|plugin| plugins.filter(*plugin));
        let named = filters.clone().filter_map(|filter| filter.node_names().cloned());
        let candidates: Vec<_> = match named.reduce(|all, next| &all & &next) {
            Some(names) => names.iter().filter_map(|name| cluster.node_named(name)).collect(),
            None => cluster.node_order.clone(),
        };
        let mut ranks = Table::filled(cluster.nodes.len(), None);
        (0..).zip(&candidates).for_each(|(rank, node)| ranks[*node] = Some(rank));
        Self {
            refusal: filters.clone().find_map(|filter| filter.refusal()),
            node_classes: NodeClasses::among(candidates.len()),
            scorers: scorers.collect(),
            counts_classified: None,
            incoming: None,
            prospects: None,
            candidates,
            ranks,
            is_open: Table::filled(cluster.nodes.len(), false),
            object_filters: filters_of(Source::NodeObject),
            load_filters: filters_of(Source::OwnNode),
            count_filters: filters_of(Source::Counts),
            plugins,
            class,
            profile,
            seen,
        }
    }

    /// Takes on a pod that differs only in labels and claims that make no difference to any
    /// plugin. Returns false for any other.
    pub(super) fn pass_to(
        &mut self,
        cluster: &Cluster,
        sibling: PodClassId,
        indexes: &mut SharedIndexes,
    ) -> bool {
        let (old, new) = (&*self.class, &cluster.classes[sibling].class);
        let input = PlanInput { cluster, class: old, profile: &self.profile, indexes };
        let is_alike = old.owner_selector == new.owner_selector
            && (old.spec == new.spec
                || *old.spec == PodSpec { claims: old.spec.claims.clone(), ..(*new.spec).clone() })
            && self.plugins.all().iter().all(|state| state.suits(new, &input));
        if is_alike {
            self.class = new.clone();
        }
        is_alike
    }

    /// A new plan would cost less than catching up.
    pub(super) fn is_stale(&self, cluster: &Cluster, journal: &[ClusterChange]) -> bool {
        journal.len() - self.seen > 64 + cluster.nodes.len() + cluster.pods.len() / 16
    }

    /// Returns false if the plan has to be made anew.
    pub(super) fn catch_up(
        &mut self,
        cluster: &Cluster,
        journal: &[ClusterChange],
        labels: &mut LabelIndex,
    ) -> bool {
        if self.is_stale(cluster, journal) {
            return false;
        }
        let changes = &journal[std::mem::replace(&mut self.seen, journal.len())..];
        if changes.is_empty() {
            return true;
        }
        if !self.plugins.all().iter().all(|state| state.survives(changes, cluster, &self.class)) {
            return false;
        }
        for counts in self.plugins.domain_counts() {
            counts.follow(cluster, changes, labels);
        }
        let mut changed = SmallVec::<[NodeId; 4]>::with_capacity(changes.len());
        for change in changes {
            let Some(node) = change.node().filter(|node| self.ranks[*node].is_some()) else {
                continue;
            };
            if matches!(change, ClusterChange::Node(_)) {
                self.read_node_objects(cluster, &[node]);
            }
            if changed.last() != Some(&node) {
                changed.push(node);
            }
        }
        self.classify(cluster, &changed);
        true
    }

    /// The work that upstream does once a pod, before it looks at any node.
    pub(super) fn pre_filter(&mut self, cluster: &Cluster, indexes: &mut SharedIndexes) {
        let mut input = PlanInput { cluster, class: &self.class, profile: &self.profile, indexes };
        for state in self.plugins.all() {
            state.pre_filter(&mut input);
            state.counts_changed();
        }
        let counts = Some(self.plugins.domain_counts().len());
        let before = std::mem::replace(&mut self.counts_classified, counts);
        if before != counts {
            let all = self.candidates.clone();
            if before.is_none() {
                self.read_node_objects(cluster, &all);
            }
            self.classify(cluster, &all);
        }
    }

    /// The ranks of the nodes in this node's class. Empty if it is ruled out.
    pub(super) fn class_of(&self, node: NodeId) -> &[u32] {
        self.ranks[node].map_or(&[], |rank| self.node_classes.of(rank))
    }

    /// The ranks of the nodes that could win for this node's class.
    pub(super) fn best_beside(&self, node: NodeId) -> &[u32] {
        self.ranks[node].map_or(&[], |rank| self.node_classes.best_beside(rank))
    }

    pub(super) fn passes_own_node_filters(
        &self,
        cluster: &Cluster,
        id: NodeId,
        load: &Load,
    ) -> bool {
        let node = NodeInfo { load, ..NodeInfo::new(cluster, id) };
        self.passes(&self.object_filters, node) && self.passes(&self.load_filters, node)
    }

    pub(super) fn filters_by_counts(&self) -> bool {
        self.count_filters.iter().any(|plugin| !self.plugins.filter(*plugin).skips_filter())
    }

    pub(super) fn passes_count_filters(&self, cluster: &Cluster, id: NodeId) -> bool {
        self.passes(&self.count_filters, NodeInfo::new(cluster, id))
    }

    fn passes(&self, plugins: &[Plugin], node: NodeInfo) -> bool {
        let mut filters = plugins.iter().map(|plugin| self.plugins.filter(*plugin));
        filters.all(|filter| filter.skips_filter() || filter.filter(node).is_none())
    }

    /// Each filter's objection to a node under `load`, in order. The scheduler reports the first.
    pub fn rejections<'a>(
        &'a self,
        id: NodeId,
        node: &'a Node,
        load: &'a Load,
    ) -> impl Iterator<Item = Rejection> + 'a {
        let filters = self.profile.filters.iter().map(|plugin| self.plugins.filter(*plugin));
        let filtered = filters
            .filter(|filter| !filter.skips_filter())
            .filter_map(move |filter| filter.filter(NodeInfo { id, node, load }));
        self.ranks[id].is_none().then_some(Rejection::NotNamed).into_iter().chain(filtered)
    }
}
