//! The victims on one node, and what choosing that node would cost.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::lesser_pods;
use crate::cluster::{Cluster, NodeId, PodClassId, PodId};
use crate::scheduler::Plan;
use crate::scheduler::dry_run::DryRun;

#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    pub node: NodeId,
    /// In the order in which they were put back.
    pub lesser_pods: Vec<LesserPod>,
    pub cost: Cost,
}

/// A pod of lower priority on a candidate node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LesserPod {
    pub pod: PodId,
    /// The index of a budget that has no disruption left for it.
    pub broken_budget: Option<usize>,
    pub is_victim: bool,
}

/// The least wins, field by field. Mirrors `pickOneNodeForPreemption`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cost {
    pub past_budgets: usize,
    pub top_priority: i32,
    /// Of each victim's priority + 2³¹, which is never negative.
    priority_sum: i64,
    pub victims: usize,
    /// The earliest start among the victims of the top priority.
    pub started_seconds: Reverse<i32>,
}

/// What sets a node before another.
pub enum Criterion {
    Budgets,
    TopPriority,
    Count,
    PrioritySum,
    StartTime,
}

impl Cost {
    /// `None` for a tie.
    pub fn first_difference(&self, other: &Self) -> Option<Criterion> {
        Some(match () {
            _ if self.past_budgets != other.past_budgets => Criterion::Budgets,
            _ if self.top_priority != other.top_priority => Criterion::TopPriority,
            _ if self.victims < other.victims => Criterion::Count,
            _ if self.priority_sum != other.priority_sum => Criterion::PrioritySum,
            _ if self != other => Criterion::StartTime,
            _ => return None,
        })
    }
}

/// The greatest is the most important: it has the higher priority, or else started earlier.
fn importance(cluster: &Cluster, pod: PodId) -> (i32, Reverse<i32>) {
    (cluster.class_of(pod).priority, Reverse(cluster.pods[pod].status.started_seconds))
}

impl Candidate {
    /// Takes off all pods of lower priority, and puts back each that leaves room for the incoming
    /// one. Mirrors `DefaultPreemption.SelectVictimsOnNode`.
    pub(super) fn on(
        cluster: &Cluster,
        plan: &mut Plan,
        node: NodeId,
        allowances: &mut Allowances,
    ) -> Option<Self> {
        let mut pods = lesser_pods(cluster, plan, node);
        let mut run = DryRun::without(cluster, plan, node, &pods);
        if run.rejection().is_some() {
            return None;
        }
        pods.sort_by_key(|pod| Reverse(importance(cluster, *pod)));
        let mut lesser_pods = allowances.spend_on(cluster, &pods);
        lesser_pods.sort_by_key(|lesser| lesser.broken_budget.is_none());
        for lesser in &mut lesser_pods {
            run.shift(lesser.pod, 1);
            lesser.is_victim = run.rejection().is_some();
            if lesser.is_victim {
                run.shift(lesser.pod, -1);
            }
        }
        let victims = lesser_pods.iter().filter(|lesser| lesser.is_victim);
        let ranks = victims.clone().map(|victim| importance(cluster, victim.pod));
        let (top_priority, started_seconds) = ranks.clone().max()?;
        let cost = Cost {
            past_budgets: victims.clone().filter(|victim| victim.broken_budget.is_some()).count(),
            top_priority,
            priority_sum: ranks.map(|(priority, _)| i64::from(priority) + (1 << 31)).sum(),
            victims: victims.count(),
            started_seconds,
        };
        Some(Self { node, lesser_pods, cost })
    }

    /// Whether the budgets protect the same pods as when it was made.
    pub(super) fn has_same_budgets(&self, cluster: &Cluster, allowances: &mut Allowances) -> bool {
        if cluster.budgets.is_empty() {
            return true;
        }
        let mut then = self.lesser_pods.clone();
        then.sort_by_key(|lesser| (Reverse(importance(cluster, lesser.pod)), lesser.pod));
        let now =
            allowances.spend_on(cluster, &Vec::from_iter(then.iter().map(|lesser| lesser.pod)));
        then.iter().zip(now).all(|(then, now)| then.broken_budget == now.broken_budget)
    }

    pub fn victims(&self) -> impl Iterator<Item = PodId> + Clone {
        self.lesser_pods.iter().filter(|lesser| lesser.is_victim).map(|victim| victim.pod)
    }
}

/// What the budgets allow, worked out once for all the nodes of a search.
#[derive(Default)]
pub(super) struct Allowances {
    /// By the budget's index.
    allowed: FxHashMap<usize, u32>,
    budgets: FxHashMap<PodClassId, SmallVec<[usize; 2]>>,
}

impl Allowances {
    /// Each pod in turn spends one disruption of every budget that covers it. Mirrors
    /// `filterPodsWithPDBViolation`.
    fn spend_on(&mut self, cluster: &Cluster, pods: &[PodId]) -> Vec<LesserPod> {
        let mut left = FxHashMap::default();
        let spend = |&pod: &PodId| {
            let (class, mut broken_budget) = (cluster.pods[pod].status.class, None);
            for &index in &*self.budgets.entry(class).or_insert_with(|| covering(cluster, pod)) {
                let allowed = || cluster.budget_status(&cluster.budgets[index]).allowed;
                let allowed = *self.allowed.entry(index).or_insert_with(allowed);
                let left: &mut u32 = left.entry(index).or_insert(allowed);
                match left.checked_sub(1) {
                    Some(less) => *left = less,
                    None => broken_budget = Some(index),
                }
            }
            LesserPod { pod, broken_budget, is_victim: false }
        };
        pods.iter().map(spend).collect()
    }
}

/// Unlike in an eviction, an empty selector covers no pod, and no budget covers a pod without labels.
fn covering(cluster: &Cluster, pod: PodId) -> SmallVec<[usize; 2]> {
    let has_labels = !cluster.class_of(pod).labels.is_empty();
    let covers = |index: &usize| {
        has_labels && cluster.budgets[*index].selector.as_ref().is_some_and(|own| !own.is_empty())
    };
    cluster.budget_indexes_of(pod).filter(covers).collect()
}
