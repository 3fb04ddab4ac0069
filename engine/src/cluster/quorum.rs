//! Which workloads need a majority of their pods. No field of Kubernetes says so.

use super::{Cluster, WorkloadId};
use crate::model::Budget;

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

/// The labels that operators give to pods that vote.
const VOTERS: [(&str, &str); 7] = [
    ("strimzi.io/component-type", "zookeeper"),
    ("strimzi.io/controller-role", "true"),
    ("elasticsearch.k8s.elastic.co/node-master", "true"),
    ("app.kubernetes.io/part-of", "rabbitmq"),
    (MANAGED_BY, "cockroach-operator"),
    (MANAGED_BY, "etcd-druid"),
    (MANAGED_BY, "etcd-operator"),
];

impl Cluster {
    /// By its annotation, a known operator's label, or a budget that keeps exactly a majority.
    pub fn has_quorum(&self, id: WorkloadId) -> bool {
        let workload = &self.workloads[id].spec;
        let (size, labels) = (workload.replicas, &workload.template.labels);
        let votes = |(key, value): &(&str, &str)| labels.get(key).is_some_and(|own| own == value);
        let keeps_majority = |budget: &Budget| {
            let by_loss =
                budget.max_unavailable.map(|most| size.saturating_sub(most.rounded_up(size)));
            let needed = by_loss.or(budget.min_available.map(|least| least.rounded_up(size)));
            size >= 3 && needed == Some(size / 2 + 1) && budget.covers(&workload.namespace, labels)
        };
        workload.has_quorum.unwrap_or_else(|| {
            workload.kind.has_ordinals()
                && (VOTERS.iter().any(votes) || self.budgets.iter().any(|own| keeps_majority(own)))
        })
    }
}
