//! Asks the plugins that read only one node, and keeps their answers.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Plan;
use super::framework::{NodeBatch, PlanInput, SharedIndexes};
use super::own_scores::OwnScores;
use super::plan::Source;
use crate::cluster::{Cluster, ClusterChange, NodeId, PodClass, Table};
use crate::model::{Labels, PodSpec};

/// For the candidates of a plan.
#[derive(Clone, Default)]
pub struct NodeAnswers {
    /// Whether each passes the plan's `object_filters`.
    is_open: Table<NodeId, bool>,
    /// Whether it passes the `load_filters` too.
    pub passes: Table<NodeId, bool>,
    /// For each of the plan's `scorers`, before they are normalised. `None` while all are zero.
    pub raw_scores: Vec<Option<Table<NodeId, i32>>>,
    /// Of the scores that are not normalised.
    pub own_scores: OwnScores,
    /// A node is added whenever it changes in more than its own score, and so may change its class.
    pub regrouped: Vec<NodeId>,
    /// How much of the journal it has taken in, or `None` before any node is read.
    seen: Option<usize>,
    buffers: Buffers,
}

#[derive(Clone, Default)]
struct Buffers {
    nodes: Vec<NodeId>,
    passing: Vec<NodeId>,
    scores: Vec<i32>,
}

/// Plans whose pods ask the same of a node hold the same answers, so that workloads which place
/// pods in turns do not each score every node that the others changed.
#[derive(Default)]
pub struct SharedAnswers(FxHashMap<Rc<PodSpec>, Weak<RefCell<NodeAnswers>>>);

impl SharedAnswers {
    /// Leaves a plan its own if a plugin's answers depend on the pod's labels or claims.
    pub fn lend_to(&mut self, plan: &mut Plan, cluster: &Cluster, indexes: &mut SharedIndexes) {
        if plan.candidates.nodes.len() < 2 {
            return;
        }
        let bare = bare_class(&plan.class);
        let input = PlanInput { cluster, class: &plan.class, profile: &plan.profile, indexes };
        let mut filters = plan.object_filters.iter().chain(&plan.load_filters);
        let mut scorers = plan.scorers.iter().filter(|own| own.source != Source::Counts);
        if filters.all(|plugin| plan.plugins.filter(*plugin).suits(&bare, &input))
            && scorers.all(|own| plan.plugins.scorer(own.plugin).suits(&bare, &input))
        {
            let held = self.0.entry(bare.spec).or_default();
            match held.upgrade() {
                Some(answers) => plan.answers = answers,
                None => *held = Rc::downgrade(&plan.answers),
            }
        }
    }
}

/// Without labels, claims and the rules about other pods.
fn bare_class(class: &PodClass) -> PodClass {
    let (spread, pod_terms, claims) = Default::default();
    PodClass {
        workload: class.workload,
        namespace: class.namespace.clone(),
        labels: Labels::default(),
        spec: Rc::new(PodSpec { spread, pod_terms, claims, ..(*class.spec).clone() }),
        own_claims: Vec::new(),
        priority: class.priority,
        owner_selector: None,
    }
}

impl NodeAnswers {
    pub fn for_new_journal(&self) -> Self {
        Self { seen: Some(0), ..self.clone() }
    }

    /// `plan` is any of those that hold these answers.
    pub fn catch_up(&mut self, cluster: &Cluster, plan: &Plan, journal: &[ClusterChange]) {
        let Some(seen) = self.seen.replace(journal.len()) else {
            return self.read_all(cluster, plan);
        };
        let mut nodes = std::mem::take(&mut self.buffers.nodes);
        nodes.clear();
        for change in &journal[seen..] {
            let Some(node) = plan.candidate_in(change) else { continue };
            if matches!(change, ClusterChange::Node(_)) {
                self.read_objects(cluster, plan, &[node]);
                self.regrouped.push(node);
            }
            nodes.push(node);
        }
        nodes.dedup();
        let is_many = nodes.len() > plan.candidates.nodes.len();
        self.read_loads(cluster, plan, if is_many { &plan.candidates.nodes } else { &nodes });
        self.buffers.nodes = nodes;
    }

    fn read_all(&mut self, cluster: &Cluster, plan: &Plan) {
        self.is_open = Table::filled(cluster.nodes.len(), false);
        self.passes = self.is_open.clone();
        self.raw_scores = vec![None; plan.scorers.len()];
        self.own_scores = OwnScores::among(plan.candidates.nodes.len());
        self.read_objects(cluster, plan, &plan.candidates.nodes);
        self.read_loads(cluster, plan, &plan.candidates.nodes);
        (self.regrouped, self.buffers) = Default::default();
    }

    /// For nodes that changed in more than their pods. `read_loads` must follow.
    fn read_objects(&mut self, cluster: &Cluster, plan: &Plan, nodes: &[NodeId]) {
        let passing = &mut self.buffers.passing;
        nodes.clone_into(passing);
        for plugin in &plan.object_filters {
            plan.plugins.filter(*plugin).retain_passing(cluster, passing);
        }
        nodes.iter().for_each(|node| self.is_open[*node] = false);
        passing.iter().for_each(|node| self.is_open[*node] = true);
        self.score_passing(cluster, plan, Source::NodeObject);
    }

    fn read_loads(&mut self, cluster: &Cluster, plan: &Plan, nodes: &[NodeId]) {
        let passing = &mut self.buffers.passing;
        passing.clear();
        passing.extend(nodes.iter().filter(|node| self.is_open[**node]));
        for plugin in &plan.load_filters {
            plan.plugins.filter(*plugin).retain_passing(cluster, passing);
        }
        let mut passing = passing.iter().peekable();
        for node in nodes {
            let passes = passing.next_if_eq(&node).is_some();
            if std::mem::replace(&mut self.passes[*node], passes) != passes {
                self.regrouped.push(*node);
            }
        }
        self.score_passing(cluster, plan, Source::OwnNode);
        self.add_up_passing(plan);
    }

    fn score_passing(&mut self, cluster: &Cluster, plan: &Plan, source: Source) {
        let Buffers { passing, scores, .. } = &mut self.buffers;
        if plan.candidates.nodes.len() < 2 || passing.is_empty() {
            return;
        }
        let nodes = NodeBatch { cluster, ids: passing, class_size: &|_| 1 };
        let scorers = plan.scorers.iter().zip(&mut self.raw_scores);
        for (scorer, raw) in scorers.filter(|(scorer, _)| scorer.source == source) {
            scores.clear();
            plan.plugins.scorer(scorer.plugin).score(&nodes, scores);
            if raw.is_none() && scores.iter().all(|score| *score == 0) {
                continue;
            }
            let raw = raw.get_or_insert_with(|| Table::filled(cluster.nodes.len(), 0));
            for (&node, &score) in passing.iter().zip(&*scores) {
                if std::mem::replace(&mut raw[node], score) != score && scorer.is_normalised {
                    self.regrouped.push(node);
                }
            }
        }
    }

    fn add_up_passing(&mut self, plan: &Plan) {
        let scorers = plan.scorers.iter().zip(&self.raw_scores);
        let own = scorers.filter(|(scorer, _)| !scorer.is_normalised);
        let own = own.filter_map(|(scorer, raw)| Some((scorer.weight, raw.as_ref()?)));
        let own: SmallVec<[_; 4]> = own.collect();
        // Only differences matter, so the sum is lifted above all that negative weights take off.
        let lift: i64 = plan.scorers.iter().map(|scorer| -100 * scorer.weight.min(0)).sum();
        for &node in &self.buffers.passing {
            let sum: i64 = own.iter().map(|(weight, raw)| weight * i64::from(raw[node])).sum();
            if let Some(rank) = plan.candidates.rank_of(node) {
                self.own_scores.set(rank, (lift + sum) as u64);
            }
        }
    }
}
