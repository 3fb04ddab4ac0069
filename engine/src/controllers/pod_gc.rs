//! Removes the pods that no kubelet will ever report on.

use super::{ActionKind, Context, Controller, DueTimer, Notification, StepDescription, Timer};
use crate::cluster::{NodeId, PodId};
use crate::model::{keys, words};

const COLLECTION: Timer = Timer(0);
/// The collector's cycle.
const OUT_OF_SERVICE_MS: i64 = 20_000;
/// 40 s of quarantine, found on a 20 s cycle.
const DELETED_NODE_MS: i64 = 60_000;

/// Mirrors `PodGCController.gcOrphaned` and `PodGCController.gcTerminating`.
#[derive(Clone)]
pub struct PodGcController;

impl Controller for PodGcController {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        match *notification {
            Notification::NodeDeleted(node) => context.after(DELETED_NODE_MS, COLLECTION, node.0),
            Notification::NodeSet { node, .. } if context.may_delete() => {
                check_service(context, node)
            }
            Notification::FirstAttemptsEnded => {
                for node in context.cluster.node_order.clone() {
                    check_service(context, node);
                }
            }
            _ => {}
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        collect_orphans(context, due.time, due.subjects(NodeId));
    }
}

fn check_service(context: &mut Context, id: NodeId) {
    let node = &context.cluster.nodes[id].node;
    if !node.ready && node.taints.iter().any(|taint| taint.key == keys::OUT_OF_SERVICE) {
        context.after(OUT_OF_SERVICE_MS, COLLECTION, id.0);
    }
}

/// Takes all pods off a deleted node, and terminating ones off a node that is out of service.
fn collect_orphans(context: &mut Context, due: i64, nodes: Vec<NodeId>) {
    let is_orphan = |node: NodeId, pod: PodId| {
        !context.cluster.nodes[node].exists || context.cluster.pods[pod].status.terminating
    };
    let on_node = |node: &NodeId| {
        context.cluster.nodes[*node]
            .pods
            .iter()
            .copied()
            .filter(|pod| is_orphan(*node, *pod))
            .collect::<Vec<_>>()
    };
    let mut pods: Vec<_> = nodes.iter().flat_map(on_node).collect();
    pods.sort();
    pods.dedup();
    if !pods.is_empty() {
        context.set_clock(due);
        pods.iter().for_each(|pod| context.remove_pod(*pod));
        let title = format!(
            "{} {} collected",
            context.cluster.pods_heading(&pods),
            words::agree(pods.len(), "is", "are")
        );
        let summary = "The node is deleted or out of service, so the garbage collector removes its pods without waiting for a kubelet.";
        context.record_step(StepDescription::new(ActionKind::Stop, title, summary).about(pods));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::testing::{TestCluster, workload};
    use crate::model::{Effect, Taint};

    #[test]
    fn pods_go_from_a_node_that_is_deleted_or_out_of_service() {
        let web = workload("StatefulSet", "", "nodeSelector: {kubernetes.io/hostname: n0},");
        let failed = TestCluster::new("ab", &web).on_nodes(&[0], Context::fail_node);
        let out_of_service: fn(&mut Context, NodeId) = |context, id| {
            context.change_node(id, |node| {
                node.add_taint(Taint::new(keys::OUT_OF_SERVICE, Effect::NoExecute))
            })
        };
        for (act, step) in [
            (out_of_service, "20: web-0 is collected"),
            (Context::delete_node, "60: web-0 is collected"),
        ] {
            assert_eq!(failed.on_nodes(&[0], act).steps(ActionKind::Stop), [step]);
        }
    }
}
