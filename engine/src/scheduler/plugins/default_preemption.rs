//! Preemption's dry run, which the FailedScheduling text reports on. No victim is ever evicted.

use crate::cluster::{Cluster, NodeId, PodOnNode};
use crate::scheduler::fit_error::histogram;
use crate::scheduler::framework::{
    NodeResults, PlanInput, PluginState, PostFilter, PostFilterResult, Reads,
};
use crate::scheduler::{NodeResult, Plan, Rejection};

/// Mirrors `defaultpreemption.DefaultPreemption.PostFilter`.
pub struct DefaultPreemption;

impl PluginState for DefaultPreemption {
    fn new(_: &mut PlanInput) -> Self {
        Self
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }
}

impl PostFilter for DefaultPreemption {
    fn post_filter(cluster: &Cluster, plan: &mut Plan, nodes: &NodeResults) -> PostFilterResult {
        let obstacle = if plan.class.spec.never_preempts {
            "not eligible due to preemptionPolicy=Never.".into()
        } else if let Some(reasons) = obstacles(cluster, plan, nodes) {
            histogram(nodes.len(), reasons)
        } else {
            return PostFilterResult::WouldPreempt;
        };
        PostFilterResult::Unschedulable(format!("preemption: {obstacle}"))
    }
}

/// What stops preemption on each node, or `None` if it would work on one.
fn obstacles(cluster: &Cluster, plan: &mut Plan, verdicts: &NodeResults) -> Option<Vec<String>> {
    let mut reasons = Vec::new();
    for (id, verdict) in verdicts {
        if !matches!(verdict, NodeResult::Rejected(rejection) if rejection.preemption_might_help())
        {
            reasons.push("Preemption is not helpful for scheduling".into());
            continue;
        }
        let presences =
            cluster.nodes[*id].pods.iter().filter_map(|pod| cluster.pods[*pod].status.presence());
        let victims: Vec<_> = presences
            .filter(|pod| cluster.classes[pod.class].class.priority < plan.class.priority)
            .collect();
        if victims.is_empty() {
            reasons.push("No preemption victims found for incoming pod".into());
        } else {
            reasons.extend(rejection_without(cluster, plan, *id, &victims)?.reasons());
        }
    }
    Some(reasons)
}

fn rejection_without(
    cluster: &Cluster,
    plan: &mut Plan,
    id: NodeId,
    victims: &[PodOnNode],
) -> Option<Rejection> {
    let shift = |plan: &mut Plan, sign| {
        for counts in plan.plugins.domain_counts() {
            victims.iter().for_each(|victim| counts.adjust_for_preemption(cluster, *victim, sign));
        }
        plan.plugins.all().into_iter().for_each(|state| state.counts_changed());
    };
    let mut load = cluster.nodes[id].load.clone();
    for class in victims.iter().map(|victim| &cluster.classes[victim.class].class) {
        load.add(&class.spec, -1);
        load.remove_claims(class);
    }
    shift(plan, -1);
    let rejection = plan.rejections(id, &cluster.nodes[id].node, &load).next();
    shift(plan, 1);
    rejection
}

#[cfg(test)]
mod tests {
    use crate::scheduler::test_cluster::{TestCluster, requests};

    #[test]
    fn the_dry_run_says_what_stops_preemption() {
        let mut cluster = TestCluster::new()
            .node("a", "", "")
            .pod("a", "db", &requests("cpu: 2"))
            .pod("a", "db", &(requests("cpu: 1") + ", priority: 9"));
        let cases = [
            ("cpu: 3", "priority: 1", None),
            ("cpu: 3", "priority: 0", Some("1 No preemption victims found for incoming pod.")),
            ("cpu: 4", "priority: 1", Some("1 Insufficient cpu.")),
            ("cpu: 5", "priority: 1", Some("1 Preemption is not helpful for scheduling.")),
            ("cpu: 3", "priority: 1, preemptionPolicy: Never", Some("preemptionPolicy=Never.")),
        ];
        for (amounts, fields, ending) in cases {
            let error =
                cluster.explain(&format!("{}, {fields}", requests(amounts))).1.failure.unwrap();
            assert_eq!(error.would_preempt, ending.is_none(), "{amounts}, {fields}");
            assert!(
                ending.is_none_or(|ending| error.message.ends_with(ending)),
                "{}",
                error.message
            );
        }
    }
}
