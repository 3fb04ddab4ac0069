//! The eviction API, which is the only thing that enforces budgets.

use super::Context;
use crate::cluster::{BudgetStatus, PodId};
use crate::model::{Budget, Phase};

pub enum EvictionRefusal {
    /// HTTP 429, which kubectl retries.
    OverBudget(Box<Budget>, BudgetStatus),
    /// HTTP 500.
    SeveralBudgets,
}

impl EvictionRefusal {
    pub fn message(&self) -> &'static str {
        match self {
            Self::OverBudget(..) => {
                "Cannot evict pod as it would violate the pod's disruption budget."
            }
            Self::SeveralBudgets => {
                "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support."
            }
        }
    }

    pub fn cause(&self) -> String {
        match self {
            Self::OverBudget(budget, status) => {
                format!(
                    "The disruption budget {} needs {} healthy pods and has {} currently.",
                    budget.name, status.needed, status.healthy
                )
            }
            Self::SeveralBudgets => self.message().into(),
        }
    }
}

impl Context {
    pub fn evict(&mut self, pod: PodId) -> Result<(), EvictionRefusal> {
        self.eviction_refusal(pod).map_or(Ok(()), Err)?;
        self.disrupt_pod(pod);
        Ok(())
    }

    /// Deletes the pod with the condition DisruptionTarget, which a plain deletion does not add.
    pub fn disrupt_pod(&mut self, pod: PodId) {
        let workload = &self.cluster.workloads[self.cluster.pods[pod].facts.workload].spec;
        if !workload.failure_rules.is_empty() {
            self.disruption_targets.insert(pod);
        }
        self.delete_pod(pod);
    }

    pub fn is_disruption_target(&self, pod: PodId) -> bool {
        self.disruption_targets.contains(&pod)
    }

    pub fn eviction_refusal(&self, pod: PodId) -> Option<EvictionRefusal> {
        let status = self.cluster.pods[pod].status;
        let mut budgets = self.cluster.budgets_of(pod);
        let budget =
            budgets.next().filter(|_| status.is_active() && status.phase != Phase::Pending)?;
        if budgets.next().is_some() {
            return Some(EvictionRefusal::SeveralBudgets);
        }
        let state = self.cluster.budget_status(budget);
        let is_free = !status.is_ready()
            && (budget.always_evicts_unhealthy
                || state.healthy >= state.needed && state.needed > 0);
        (!is_free && state.allowed == 0)
            .then(|| EvictionRefusal::OverBudget(Box::new(budget.clone()), state))
    }
}
