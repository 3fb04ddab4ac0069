//! How workloads and budgets stand.

use crate::cluster::{Cluster, WorkloadId};
use crate::view::{BudgetView, WorkloadView};

pub fn workloads(
    cluster: &Cluster,
    is_placing: bool,
    is_folded: impl Fn(WorkloadId) -> bool,
) -> Vec<WorkloadView> {
    let view = |id: WorkloadId| {
        let live = &cluster.workloads[id];
        let (spec, counts) = (&live.spec, live.counts);
        let replicas = cluster.wanted_pods(id);
        let state = if live.past_deadline { "rollout stuck" } else { "rolling out" };
        WorkloadView {
            id: id.0,
            kind: spec.kind.name().into(),
            name: spec.name.to_string(),
            namespace: spec.namespace.to_string(),
            replicas,
            available: counts.available,
            pending: counts.unplaced,
            placed: is_placing.then_some(counts.active - counts.unplaced),
            target: (!spec.kind.is_bare() && !spec.is_deleted).then(|| spec.target()),
            can_scale: spec.kind.can_scale(),
            can_roll: spec.kind.can_roll(),
            images: spec
                .template
                .spec
                .containers
                .iter()
                .map(|each| (each.name.to_string(), each.image.to_string()))
                .collect(),
            rollout: cluster
                .is_rolling(id)
                .then(|| format!("{state}: {} of {replicas} updated", cluster.updated(id))),
            majority_up: (cluster.has_quorum(id) && replicas > 0)
                .then_some(2 * counts.ready > replicas),
            folded: is_folded(id),
        }
    };
    cluster.workloads.iter().map(|(id, _)| view(id)).collect()
}

pub fn budgets(cluster: &Cluster) -> Vec<BudgetView> {
    let view = |budget: &std::rc::Rc<crate::model::Budget>| {
        let status = cluster.budget_status(budget);
        BudgetView {
            name: budget.name.to_string(),
            namespace: budget.namespace.to_string(),
            constraint: budget.constraint(),
            healthy: status.healthy,
            needed: status.needed,
            allowed_disruptions: status.allowed,
        }
    };
    cluster.budgets.iter().map(view).collect()
}
