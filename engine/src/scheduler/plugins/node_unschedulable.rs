//! Keeps pods off cordoned nodes.

use crate::model::{Effect, Plugin, Taint, keys};
use crate::scheduler::framework::{Filter, NodeInfo, PlanInput, PluginState, Reads};
use crate::scheduler::rejection::{Reason, Rejection};

pub const CORDONED: Reason = Reason {
    plugin: Plugin::NodeUnschedulable,
    message: "node(s) were unschedulable",
    preemption_might_help: false,
};

/// Mirrors `nodeunschedulable.NodeUnschedulable.Filter`.
#[derive(Clone)]
pub struct NodeUnschedulable {
    /// The toleration counts whether or not the node has the taint.
    is_tolerated: bool,
}

impl PluginState for NodeUnschedulable {
    fn new(input: &mut PlanInput) -> Self {
        let taint = Taint::new(keys::UNSCHEDULABLE, Effect::NoSchedule);
        Self { is_tolerated: taint.is_tolerated_by(&input.class.spec.tolerations) }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::NodeObject
    }
}

impl Filter for NodeUnschedulable {
    fn filter(&self, NodeInfo { node, .. }: NodeInfo) -> Option<Rejection> {
        (node.unschedulable && !self.is_tolerated).then_some(Rejection::Cordoned)
    }

    fn short(&self, _: &Rejection) -> String {
        "cordoned".into()
    }

    fn predicate(&self, _: &Rejection, _: NodeInfo) -> String {
        "is cordoned".into()
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster};

    #[test]
    fn a_cordoned_node_takes_only_pods_that_tolerate_it() {
        let mut cluster =
            TestCluster::new().node("a", "", "").node("b", "", "spec: {unschedulable: true}");
        let cases = [
            ("", [OK, "cordoned"]),
            ("tolerations: [{key: other, operator: Exists}]", [OK, "cordoned"]),
            ("tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists}]", [OK, OK]),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.verdicts(Plugin::NodeUnschedulable, spec), expected, "{spec}");
        }
    }
}
