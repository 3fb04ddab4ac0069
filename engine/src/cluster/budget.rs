//! The disruption controller's arithmetic.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Cluster, LivePodClass, PodClassId, PodId, WorkloadId};
use crate::model::{Budget, IntOrPercent, Text};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BudgetStatus {
    pub expected: u32,
    pub healthy: u32,
    pub needed: u32,
    pub allowed: u32,
}

impl LivePodClass {
    pub fn is_under(&self, budget: &Budget) -> bool {
        self.budgets.iter().any(|own| own.has_name_of(budget))
    }
}

impl Cluster {
    pub(super) fn set_budget(&mut self, budget: &Rc<Budget>) {
        let replace = |held: &mut Vec<Rc<Budget>>, is_wanted: bool| {
            held.retain(|old| !old.has_name_of(budget));
            held.extend(is_wanted.then(|| budget.clone()));
        };
        replace(&mut self.budgets, true);
        for id in (0..self.classes.next_id().0).map(PodClassId) {
            let LivePodClass { class, budgets, .. } = &mut self.classes[id];
            replace(budgets, budget.covers(&class.namespace, &class.labels));
        }
    }

    /// Of one of this cluster's budgets.
    pub fn budget_status(&self, budget: &Budget) -> BudgetStatus {
        let (mut matching, mut healthy, mut owners) = (0, 0, BTreeSet::default());
        for (_, live) in self.classes.iter() {
            if live.counts.present > 0 && live.is_under(budget) {
                matching += live.counts.present;
                healthy += live.counts.ready;
                let role =
                    self.workloads[live.class.workload].spec.role_by_labels(&live.class.labels);
                owners.insert((live.class.workload, role.map(|role| &role.name)));
            }
        }
        let scale_of = |(owner, role): (WorkloadId, Option<&Text>)| {
            let workload = &self.workloads[owner].spec;
            // A LeaderWorkerSet's leaders and workers have StatefulSets of their own.
            let set = workload.role_sets().find(|set| Some(&set.role.name) == role);
            match workload.controller_kind() {
                None => Some(0),
                Some(_) => (workload.kind.can_scale() || workload.kind.is_bare())
                    .then(|| set.map_or(workload.total_replicas(), |set| set.count)),
            }
        };
        // An owner without a scale fails the controller's sync, which leaves nothing allowed.
        let scale = owners.into_iter().map(scale_of).sum::<Option<u32>>().unwrap_or(0);
        let (expected, needed) = match (budget.min_available, budget.max_unavailable) {
            (_, Some(most)) => (scale, scale.saturating_sub(most.rounded_up(scale))),
            (Some(IntOrPercent::Count(least)), _) => (matching, least),
            (Some(least), _) => (scale, least.rounded_up(scale)),
            (None, None) => (0, 0),
        };
        let allowed = if expected == 0 { 0 } else { healthy.saturating_sub(needed) };
        BudgetStatus { expected, healthy, needed, allowed }
    }

    pub fn budgets_of(&self, pod: PodId) -> impl Iterator<Item = &Budget> {
        self.classes[self.pods[pod].status.class].budgets.iter().map(AsRef::as_ref)
    }

    /// The same, as indexes into `budgets`.
    pub fn budget_indexes_of(&self, pod: PodId) -> impl Iterator<Item = usize> {
        self.budgets_of(pod)
            .filter_map(|own| self.budgets.iter().position(|it| it.has_name_of(own)))
    }
}
