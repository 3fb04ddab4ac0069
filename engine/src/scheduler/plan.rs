//! A pod class compiled against the cluster, so that placing each replica is only arithmetic.

use std::cell::RefCell;
use std::rc::Rc;

use smallvec::SmallVec;

use super::Rejection;
use super::candidates::Candidates;
use super::framework::{NodeInfo, PlanInput, Reads, SharedIndexes};
use super::label_index::LabelIndex;
use super::node_answers::{NodeAnswers, SharedAnswers};
use super::node_classes::NodeClasses;
use super::outlook::Outlooks;
use super::plugins::PluginStates;
use super::preemption::Prospects;
use super::rank_set::RankSet;
use crate::cluster::{Cluster, ClusterChange, Load, NodeId, PodClass, PodClassId, PodId};
use crate::model::{Node, Plugin, PodSpec, Profile};

#[derive(Clone)]
pub struct Plan {
    pub class: Rc<PodClass>,
    pub profile: Rc<Profile>,
    pub plugins: PluginStates,
    /// The pod being placed, unless the question is about one more of the class.
    pub(super) incoming: Option<PodId>,
    /// That pod sees this node unlike the other pods of its class.
    pub(super) nominated_node: Option<NodeId>,
    /// Kept once a pod of the class has tried to preempt.
    pub(super) prospects: Option<Prospects>,
    pub(super) outlooks: Outlooks,
    /// A reason that rules out every node before any is filtered.
    pub(super) refusal: Option<String>,
    /// Fewer than all nodes if a plugin names the nodes to try, or requires a label.
    pub(super) candidates: Candidates,
    pub(super) answers: Rc<RefCell<NodeAnswers>>,
    /// How much of `NodeAnswers::regrouped` the classes have taken in.
    pub(super) regrouped_seen: usize,
    /// Of the candidates that pass `object_filters` and `load_filters`, even with their nominees.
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

#[derive(Clone)]
pub(super) struct Scorer {
    pub plugin: Plugin,
    pub weight: i64,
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

impl Plan {
    /// The plan is ready after `pre_filter`.
    pub(super) fn new(
        cluster: &Cluster,
        class: PodClassId,
        indexes: &mut SharedIndexes,
        shared: &mut SharedAnswers,
        journal: &[ClusterChange],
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
        // Only a plugin that reads counts can stop skipping.
        let filters_of = |source| {
            let all =
                profile.filters.iter().copied().filter(|own| sources[*own as usize] == source);
            all.filter(|own| source == Source::Counts || !plugins.filter(*own).skips_filter())
                .collect()
        };
        let scorers = profile.scorers.iter().filter_map(|&(plugin, weight)| {
            let (source, state) = (sources[plugin as usize], plugins.scorer(plugin));
            let is_normalised = state.normalizer().is_some();
            (source == Source::Counts || !state.skips_score()).then_some(Scorer {
                plugin,
                weight,
                source,
                is_normalised,
            })
        });
        let enabled = Plugin::ALL.iter().filter(|plugin| profile.filters.contains(plugin));
        let filters = enabled.map(|plugin| plugins.filter(*plugin));
        let candidates = Candidates::choose(cluster, filters.clone(), &mut indexes.topologies);
        let mut plan = Self {
            refusal: filters.clone().find_map(|filter| filter.refusal()),
            node_classes: NodeClasses::among(candidates.nodes.len()),
            scorers: scorers.collect(),
            counts_classified: None,
            incoming: None,
            nominated_node: None,
            prospects: None,
            outlooks: Outlooks::default(),
            candidates,
            answers: Rc::default(),
            regrouped_seen: 0,
            object_filters: filters_of(Source::NodeObject),
            load_filters: filters_of(Source::OwnNode),
            count_filters: filters_of(Source::Counts),
            plugins,
            class,
            profile,
            seen: journal.len(),
        };
        shared.lend_to(&mut plan, cluster, indexes);
        plan.answers.borrow_mut().catch_up(cluster, &plan, journal);
        plan.regrouped_seen = plan.answers.borrow().regrouped.len();
        plan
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

    /// A copy of a plan that is up to date, for another scheduler.
    pub(super) fn for_new_journal(&self) -> Self {
        let answers = Rc::new(self.answers.borrow().for_new_journal().into());
        Self { seen: 0, answers, ..self.clone() }
    }

    /// After more, a new plan costs less than catching up.
    pub(super) fn most_changes(cluster: &Cluster) -> usize {
        64 + cluster.nodes.len() + cluster.pods.len() / 16
    }

    pub(super) fn is_stale(&self, cluster: &Cluster, journal: &[ClusterChange]) -> bool {
        journal.len() - self.seen > Self::most_changes(cluster)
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
        let since = std::mem::replace(&mut self.seen, journal.len());
        let changes = &journal[since..];
        if changes.is_empty() {
            return true;
        }
        let others = changes.iter().filter(|change| !matches!(change, ClusterChange::Pod(..)));
        let others: SmallVec<[_; 4]> = others.copied().collect();
        if !self.plugins.all().iter().all(|state| state.survives(&others, cluster, &self.class)) {
            return false;
        }
        self.answers.borrow_mut().catch_up(cluster, self, journal);
        self.follow(cluster, journal, since, labels);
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
        if std::mem::replace(&mut self.counts_classified, counts) != counts {
            self.prospects = None;
            self.outlooks = Outlooks::default();
            self.classify(cluster, &self.candidates.nodes.clone());
        }
    }

    /// The node that a change is about, unless the plan never tries it.
    pub(super) fn candidate_in(&self, change: &ClusterChange) -> Option<NodeId> {
        change.node().filter(|node| self.candidates.rank_of(*node).is_some())
    }

    /// The ranks of the nodes in this node's class. Empty if it is ruled out.
    pub(super) fn class_of(&self, node: NodeId) -> &RankSet {
        self.candidates.rank_of(node).map_or(RankSet::EMPTY, |rank| self.node_classes.of(rank))
    }

    /// The ranks of the nodes that could win for this node's class.
    pub(super) fn best_beside(&self, node: NodeId) -> &RankSet {
        let own_scores = &self.answers.borrow().own_scores;
        self.candidates
            .rank_of(node)
            .map_or(RankSet::EMPTY, |rank| self.node_classes.best_beside(rank, own_scores))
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
        let is_left_out = self.candidates.are_named && self.candidates.rank_of(id).is_none();
        is_left_out.then_some(Rejection::NotNamed).into_iter().chain(filtered)
    }
}
