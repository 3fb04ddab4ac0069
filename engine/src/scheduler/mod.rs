//! One pod against a cluster, as kube-scheduler 1.34 decides it.

mod candidates;
mod cause;
#[cfg(test)]
mod class_tests;
mod classify;
mod cycle;
mod domain_counts;
mod dry_run;
mod explanation;
mod fit_error;
mod framework;
mod label_index;
mod node_answers;
mod node_classes;
mod nominees;
mod origin;
mod outlook;
mod own_scores;
mod plan;
mod plugins;
mod preemption;
mod rank_set;
mod rejection;
pub mod reported;
mod snapshot;
#[cfg(test)]
mod test_cluster;
mod topology;

pub use cause::{PendingCause, grouped};
pub use cycle::tie_hash;
pub use domain_counts::term_matches;
pub use explanation::{Explanation, NodeResult};
pub use plan::Plan;
pub use plugins::spread::{Exclusion, SpreadConstraint};
pub use preemption::{Candidate, Criterion, LesserPod, PreemptionResult};
pub use rejection::Rejection;
pub use snapshot::{Objection, Snapshot};

use std::cell::OnceCell;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::cluster::{Cluster, ClusterChange, NodeId, PodClassId, PodId, WorkloadId};
use cycle::Cycle;
use framework::SharedIndexes;
use node_answers::SharedAnswers;
use origin::{Inheritance, Origin};
use topology::Topologies;

/// Plans are dropped once their rows, one a node, add up to this.
const MOST_PLAN_ROWS: usize = 2_600_000;
/// They are also dropped, to free the journal, once it has this many changes for each row.
const MOST_CHANGES_A_ROW: usize = 100;

/// Keeps a plan for each pod class, and brings it up to date when it is next used.
#[derive(Default)]
pub struct Scheduler {
    plans: FxHashMap<PodClassId, Plan>,
    /// The pod class that each workload last needed a new plan for.
    latest: FxHashMap<WorkloadId, PodClassId>,
    /// The changes since the plans were last dropped.
    journal: Vec<ClusterChange>,
    answers: SharedAnswers,
    indexes: SharedIndexes,
    cycle: Cycle,
    /// For its forks, until the cluster changes.
    origin: OnceCell<Rc<Origin>>,
    /// In a fork, for as long as the journal goes back to its start.
    inheritance: Option<Inheritance>,
}

impl Scheduler {
    /// For a copy of the cluster.
    pub fn fork(&self, cluster: &Cluster) -> Self {
        self.origin(cluster).fork_scheduler()
    }

    fn origin(&self, cluster: &Cluster) -> &Rc<Origin> {
        self.origin.get_or_init(|| Rc::new(Origin::new(cluster, self)))
    }

    /// Like `fork`, for a single copy: it takes along the plans for these classes, and no others.
    fn fork_with(&mut self, cluster: &Cluster, classes: &[PodClassId]) -> Self {
        let mut plans = FxHashMap::default();
        for &class in classes {
            plans.entry(class).or_insert_with(|| self.plan(cluster, class).for_new_journal());
        }
        Self { plans, indexes: self.indexes.for_new_journal(), ..Self::default() }
    }

    /// Must hear of every change to the cluster that it is asked about.
    pub fn notice(&mut self, change: ClusterChange) {
        self.origin.take();
        match change {
            ClusterChange::Topology => {
                self.drop_plans();
                self.indexes.topologies = Topologies::default();
            }
            _ if self.plans.is_empty() && self.inheritance.is_none() => {}
            _ => self.journal.push(change),
        }
    }

    /// The node for a pod, or `None` if it fits nowhere.
    pub fn decide(&mut self, cluster: &Cluster, pod: PodId, seed: u64) -> Option<NodeId> {
        let (plan, cycle) = self.prepare_for(cluster, pod);
        let hash = tie_hash(cluster, pod, seed);
        plan.open_nominated_node(cluster)
            .or_else(|| plan.without_held_nodes(cluster, |plan| cycle.decide(cluster, plan, hash)))
    }

    /// Where pods of lower priority could make room for a pod that fits nowhere.
    pub fn preempt(&mut self, cluster: &Cluster, pod: PodId, seed: u64) -> PreemptionResult {
        let chance = tie_hash(cluster, pod, seed).and("preemption");
        preemption::search(cluster, self.prepare_for(cluster, pod).0, chance)
    }

    /// The same decision as `decide`, with all its working.
    pub fn explain_pod(&mut self, cluster: &Cluster, pod: PodId) -> Explanation {
        let (plan, cycle) = self.prepare_for(cluster, pod);
        Explanation::new(cluster, plan, cycle)
    }

    /// For one more pod of a class.
    pub fn explain(&mut self, cluster: &Cluster, class: PodClassId) -> (Plan, Explanation) {
        let (plan, cycle) = self.prepare(cluster, class);
        let explanation = Explanation::new(cluster, plan, cycle);
        (plan.clone(), explanation)
    }

    /// The same for a cluster that has stopped changing. Its forks then find the plan made.
    pub fn explain_at_rest(&self, cluster: &Cluster, class: PodClassId) -> (Plan, Explanation) {
        self.origin(cluster).explain(class)
    }

    /// The same for a single question, where nothing is gained by keeping counts.
    pub fn explain_once(cluster: &Cluster, class: PodClassId) -> (Plan, Explanation) {
        Self::explain_anew(cluster, class, None)
    }

    /// The same for a pod that exists, and so may have a nominated node.
    pub fn explain_pod_once(cluster: &Cluster, pod: PodId) -> (Plan, Explanation) {
        Self::explain_anew(cluster, cluster.pods[pod].status.class, Some(pod))
    }

    fn explain_anew(
        cluster: &Cluster,
        class: PodClassId,
        pod: Option<PodId>,
    ) -> (Plan, Explanation) {
        let Self { mut indexes, mut answers, mut cycle, .. } = Self::default();
        indexes.terms.catch_up(cluster);
        let mut plan = Plan::new(cluster, class, &mut indexes, &mut answers, &[]);
        plan.pre_filter(cluster, &mut indexes);
        plan.set_incoming(cluster, pod);
        let explanation = Explanation::new(cluster, &mut plan, &mut cycle);
        (plan, explanation)
    }

    pub fn plan(&mut self, cluster: &Cluster, class: PodClassId) -> &Plan {
        self.prepare(cluster, class).0
    }

    fn prepare_for(&mut self, cluster: &Cluster, pod: PodId) -> (&mut Plan, &mut Cycle) {
        let (plan, cycle) = self.prepare(cluster, cluster.pods[pod].status.class);
        plan.set_incoming(cluster, Some(pod));
        (plan, cycle)
    }

    fn prepare(&mut self, cluster: &Cluster, class: PodClassId) -> (&mut Plan, &mut Cycle) {
        self.indexes.terms.catch_up(cluster);
        if !self.plans.contains_key(&class) {
            let plan = self
                .take_siblings_plan(cluster, class)
                .or_else(|| self.inheritance.as_mut()?.plan(class, &self.journal));
            self.plans.extend(plan.map(|plan| (class, plan)));
        }
        let (journal, labels) = (&self.journal, &mut self.indexes.labels);
        let is_usable =
            self.plans.get_mut(&class).is_some_and(|plan| plan.catch_up(cluster, journal, labels));
        if !is_usable {
            self.plans.retain(|own, plan| *own != class && !plan.is_stale(cluster, journal));
            let rows = (self.plans.len() + 1) * cluster.nodes.len().max(100);
            if rows > MOST_PLAN_ROWS || journal.len() > rows * MOST_CHANGES_A_ROW {
                self.drop_plans();
            }
        }
        let Self { plans, journal, answers, indexes, .. } = self;
        let new = || Plan::new(cluster, class, indexes, answers, journal);
        let plan = plans.entry(class).or_insert_with(new);
        plan.pre_filter(cluster, indexes);
        plan.set_incoming(cluster, None);
        (plan, &mut self.cycle)
    }

    fn take_siblings_plan(&mut self, cluster: &Cluster, class: PodClassId) -> Option<Plan> {
        let sibling = self.latest.insert(cluster.classes[class].class.workload, class)?;
        let Entry::Occupied(mut held) = self.plans.entry(sibling) else { return None };
        held.get_mut().pass_to(cluster, class, &mut self.indexes).then(|| held.remove())
    }

    fn drop_plans(&mut self) {
        self.plans.clear();
        self.journal.clear();
        self.indexes.labels.forget_changes();
        self.inheritance = None;
        self.answers = SharedAnswers::default();
    }
}
