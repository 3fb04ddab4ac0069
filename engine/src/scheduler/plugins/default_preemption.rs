//! What the FailedScheduling text says of preemption. `scheduler::preemption` chooses the victims.

use crate::cluster::Cluster;
use crate::scheduler::dry_run::DryRun;
use crate::scheduler::fit_error::histogram;
use crate::scheduler::framework::{
    NodeResults, PlanInput, PluginState, PostFilter, PostFilterResult, Reads,
};
use crate::scheduler::preemption::{ineligibility, lesser_pods};
use crate::scheduler::{NodeResult, Plan};

/// Mirrors `defaultpreemption.DefaultPreemption.PostFilter`.
#[derive(Clone)]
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
        let obstacle = if let Some(reason) = ineligibility(cluster, plan) {
            reason.into()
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
        let victims = lesser_pods(cluster, plan, *id);
        if victims.is_empty() {
            reasons.push("No preemption victims found for incoming pod".into());
        } else {
            reasons.extend(DryRun::without(cluster, plan, *id, &victims).rejection()?.reasons());
        }
    }
    Some(reasons)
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
