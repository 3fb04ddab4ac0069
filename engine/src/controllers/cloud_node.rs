//! Deletes the Node of a machine that the cloud has terminated.

use std::collections::BTreeSet;

use super::{ActionKind, Context, Controller, DueTimer, Notification, StepDescription, Timer};
use crate::cluster::NodeId;
use crate::model::words;

const CHECK: Timer = Timer(0);
/// `--node-monitor-period`.
const PERIOD_MS: i64 = 5000;

/// Mirrors `CloudNodeLifecycleController.MonitorNodes`, which asks the cloud only about nodes that
/// are not Ready.
#[derive(Clone, Default)]
pub struct CloudNodeController {
    terminated: BTreeSet<NodeId>,
}

impl Controller for CloudNodeController {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        if let Notification::NodeSet { node, .. } = *notification {
            self.check_if_silent(context, node);
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        let nodes = due.subjects(NodeId);
        context.set_clock(due.time);
        nodes.iter().for_each(|node| context.delete_node(*node));
        let title = format!(
            "{} {} deleted",
            context.cluster.nodes_heading(&nodes),
            words::agree(nodes.len(), "is", "are")
        );
        let summary = "The machine no longer exists, so the cloud's controller deletes its Node. Pods left on it count for nothing, and are collected in a minute.";
        context.record_step(StepDescription::new(ActionKind::Node, title, summary));
    }
}

impl CloudNodeController {
    pub fn terminate(&mut self, context: &mut Context, node: NodeId) {
        context.fail_node(node);
        self.terminated.insert(node);
        self.check_if_silent(context, node);
    }

    fn check_if_silent(&mut self, context: &mut Context, node: NodeId) {
        if !context.cluster.nodes[node].node.ready && self.terminated.remove(&node) {
            context.after(PERIOD_MS, CHECK, node.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::testing::{TestCluster, workload};

    #[test]
    fn a_stateful_pod_of_a_terminated_machine_is_made_again() {
        let running = TestCluster::new("aa", &workload("StatefulSet", "replicas: 2,", ""));
        let after = running.then(|plane| {
            plane.call(|cloud: &mut CloudNodeController, context| {
                cloud.terminate(context, NodeId(0))
            })
        });
        assert!(after.steps(ActionKind::Node).contains(&"55: n0 is deleted".into()));
        assert_eq!(after.pods_by_node(), [2]);
    }
}
