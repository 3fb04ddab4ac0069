//! ResourceClaims are not simulated. The plugin only adds its words to the FailedScheduling text.

use crate::cluster::Cluster;
use crate::scheduler::Plan;
use crate::scheduler::framework::{
    NodeResults, PlanInput, PluginState, PostFilter, PostFilterResult, Reads,
};

/// Mirrors `dynamicresources.DynamicResources.PostFilter`.
#[derive(Clone)]
pub struct DynamicResources;

impl PluginState for DynamicResources {
    fn new(_: &mut PlanInput) -> Self {
        Self
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }
}

impl PostFilter for DynamicResources {
    fn post_filter(_: &Cluster, plan: &mut Plan, _: &NodeResults) -> PostFilterResult {
        match plan.refusal {
            // Its PreFilter never ran, so it fails on its missing state.
            Some(_) => PostFilterResult::Error("not found".into()),
            None => PostFilterResult::Unschedulable("no new claims to deallocate".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::scheduler::test_cluster::{TestCluster, claim};

    #[test]
    fn it_fails_when_the_pod_was_refused_before_any_filter() {
        let mut cluster = TestCluster::new().node("a", "", "spec: {unschedulable: true}").object(
            "{apiVersion: v1, kind: PersistentVolumeClaim, \
                metadata: {name: data}, \
                spec: {storageClassName: ''}}",
        );
        let cases = [
            (String::new(), "unschedulable. no new claims to deallocate, preemption:"),
            (claim("data"), "immediate PersistentVolumeClaims. not found"),
        ];
        for (spec, expected) in cases {
            let message = cluster.explain(&spec).1.failure.unwrap().message;
            assert!(message.contains(expected), "{message}");
        }
    }
}
