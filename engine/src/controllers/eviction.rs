//! The eviction API, which is the only thing that enforces budgets.

use super::ControlPlane;
use crate::cluster::{BudgetStatus, PodId};
use crate::model::{Budget, Phase, words};

pub enum Refusal {
    /// HTTP 429, which kubectl retries.
    OverBudget(Box<Budget>, BudgetStatus),
    /// HTTP 500.
    SeveralBudgets,
}

impl Refusal {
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

impl ControlPlane {
    pub(super) fn evict(&mut self, pod: PodId) -> Result<(), Refusal> {
        self.eviction_refusal(pod).map_or(Ok(()), Err)?;
        self.delete_pod(pod);
        Ok(())
    }

    pub(super) fn eviction_refusal(&self, pod: PodId) -> Option<Refusal> {
        let status = self.cluster.pods[pod].status;
        let mut budgets = self.cluster.budgets_of(pod);
        let budget =
            budgets.next().filter(|_| status.is_active() && status.phase != Phase::Pending)?;
        if budgets.next().is_some() {
            return Some(Refusal::SeveralBudgets);
        }
        let state = self.cluster.budget_status(budget);
        let is_free = !status.is_ready()
            && (budget.always_evicts_unhealthy
                || state.healthy >= state.needed && state.needed > 0);
        (!is_free && state.allowed == 0)
            .then(|| Refusal::OverBudget(Box::new(budget.clone()), state))
    }

    /// Why a budget has no disruption to give.
    pub(super) fn budget_chain(&mut self, budget: &Budget, status: BudgetStatus) -> Vec<String> {
        let covered = self
            .cluster
            .classes
            .iter()
            .filter(|(_, live)| budget.covers(&live.class.namespace, &live.class.labels));
        let pods: Vec<_> = covered.flat_map(|(_, live)| live.members.iter().copied()).collect();
        self.pending_chain(&pods).or_else(|| self.unready_chain(&pods)).unwrap_or_else(|| {
            vec![match status.expected {
                0 => "The budget expects no pods, since theirs have no controller with a replica count, so it allows no disruption.".into(),
                _ => format!("With {}, it allows no disruption even when all of {} are healthy.", budget.constraint(), words::count(status.healthy, "pod")),
            }]
        })
    }
}
