//! The disruption controller's arithmetic.

use std::collections::BTreeSet;

use super::{Cluster, PodId, WorkloadId};
use crate::model::{Budget, IntOrPercent, Text};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BudgetStatus {
    pub expected: u32,
    pub healthy: u32,
    pub needed: u32,
    pub allowed: u32,
}

impl Cluster {
    pub fn budget_status(&self, budget: &Budget) -> BudgetStatus {
        let (mut matching, mut healthy, mut owners) = (0, 0, BTreeSet::default());
        for (_, live) in self.classes.iter() {
            if live.counts.present > 0 && budget.covers(&live.class.namespace, &live.class.labels) {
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
        let class = self.class_of(pod);
        self.budgets
            .iter()
            .map(AsRef::as_ref)
            .filter(|budget| budget.covers(&class.namespace, &class.labels))
    }
}
