//! Deletes pods from nodes with NoExecute taints. No budget is consulted.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ActionKind, Context, Controller, DueTimer, InvolvedObject, KubernetesEvent, Notification,
    StepDescription, Timer,
};
use crate::cluster::{NodeId, PodId, WorkloadId};
use crate::model::{Code, Diagnostic, Effect, words};

const TOLERATION_ENDS: Timer = Timer(0);
/// A longer toleration is taken as for ever.
const LONGEST_SECONDS: i64 = 365 * 86_400;

/// Mirrors the taint eviction controller's `processPodOnNode`.
#[derive(Clone, Default)]
pub struct TaintEvictionController {
    due: FxHashMap<PodId, i64>,
    /// Pods that came to a node that already had the taint.
    newcomers: FxHashSet<PodId>,
    /// Where such a pod has been evicted, so that another would only repeat it.
    cycles: BTreeSet<(WorkloadId, NodeId)>,
}

impl Controller for TaintEvictionController {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        match *notification {
            _ if !context.may_delete() => {}
            Notification::PodBound(pod, node) => {
                self.review_toleration_of_newcomer(context, pod, node)
            }
            Notification::NodeSet { node, .. } => self.review_tolerations(context, node),
            Notification::FirstAttemptsEnded => {
                for node in context.cluster.node_order.clone() {
                    self.review_tolerations(context, node);
                }
            }
            _ => {}
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        self.evict_for_taints(context, due.time, due.subjects(PodId));
    }

    fn conclude(&mut self, _context: &mut Context) {
        self.cycles.clear();
    }
}

impl TaintEvictionController {
    fn review(&mut self, context: &mut Context, pod: PodId, node: NodeId) {
        match stay_ms(context, pod, node) {
            None => drop(self.due.remove(&pod)),
            // A timer that is already running is not restarted by a further taint.
            Some(stay) if stay == 0 || !self.due.contains_key(&pod) => {
                self.due.insert(pod, context.cluster.now + stay);
                context.after(stay, TOLERATION_ENDS, pod.0);
            }
            Some(_) => {}
        }
    }

    fn review_tolerations(&mut self, context: &mut Context, node: NodeId) {
        context.cluster.nodes[node]
            .pods
            .clone()
            .into_iter()
            .for_each(|pod| self.review(context, pod, node));
    }

    fn review_toleration_of_newcomer(&mut self, context: &mut Context, pod: PodId, node: NodeId) {
        if stay_ms(context, pod, node).is_none() {
            return;
        }
        let workload = context.cluster.pods[pod].facts.workload;
        if self.cycles.contains(&(workload, node)) {
            let (owner, node) =
                (&context.cluster.workloads[workload].spec.name, context.cluster.node_name(node));
            let message = format!(
                "Pods of {owner} return to {node} and are evicted again for its NoExecute taint, without end. The run stops following that here."
            );
            return context.diagnostics.add(Diagnostic::warning(Code::EndlessCycle, message));
        }
        self.newcomers.insert(pod);
        self.review(context, pod, node);
    }

    fn evict_for_taints(&mut self, context: &mut Context, due: i64, mut pods: Vec<PodId>) {
        pods.retain(|pod| {
            self.due.get(pod) == Some(&due)
                && self.due.remove(pod).is_some()
                && context.cluster.pods[*pod].status.is_active()
        });
        let mut nodes: Vec<_> =
            pods.iter().filter_map(|pod| context.cluster.pods[*pod].status.node).collect();
        nodes.dedup();
        let Some(&first) = nodes.first() else { return };
        context.set_clock(due);
        let mut records = Vec::new();
        for &pod in &pods {
            let live = &context.cluster.pods[pod];
            if self.newcomers.remove(&pod) {
                self.cycles.extend(live.status.node.map(|node| (live.facts.workload, node)));
            }
            records.push(KubernetesEvent::normal(
                "TaintManagerEviction",
                InvolvedObject::Pod(pod),
                format!("Marking for deletion Pod {}", context.cluster.pod_key(pod)),
            ));
            context.disrupt_pod(pod);
        }
        let mut summary = "A pod goes when it no longer tolerates its node's NoExecute taint; no budget is asked. Terminating pods stop counting for spread.".to_owned();
        if !context.cluster.nodes[first].is_running() {
            summary += " With no kubelet to confirm, they stay Terminating";
            let is_stateful = |pod: &PodId| {
                context.cluster.workloads[context.cluster.pods[*pod].facts.workload]
                    .spec
                    .kind
                    .has_ordinals()
            };
            summary += if pods.iter().any(is_stateful) {
                ", and a StatefulSet makes no replacement while the name is taken."
            } else {
                "."
            };
        }
        let title = format!(
            "{} {} evicted from {}",
            context.cluster.pods_heading(&pods),
            words::agree(pods.len(), "is", "are"),
            context.cluster.nodes_heading(&nodes)
        );
        context.record_step(StepDescription {
            records,
            ..StepDescription::new(ActionKind::Evict, title, summary).about(pods)
        });
    }
}

/// How long a pod may stay on its node, or `None` for ever.
fn stay_ms(context: &Context, pod: PodId, node: NodeId) -> Option<i64> {
    let tolerations = &context.cluster.class_of(pod).spec.tolerations;
    let taints = context.cluster.nodes[node]
        .node
        .taints
        .iter()
        .filter(|taint| taint.effect == Effect::NoExecute);
    let limits = taints.filter_map(|taint| {
        tolerations.iter().find(|own| own.tolerates(taint)).map_or(Some(0), |own| own.seconds)
    });
    limits.min().filter(|seconds| *seconds <= LONGEST_SECONDS).map(|seconds| seconds.max(0) * 1000)
}

#[cfg(test)]
mod tests {
    use crate::controllers::ActionKind;
    use crate::controllers::testing::{TestCluster, workload};
    use crate::model::{Effect, Taint};

    #[test]
    fn a_pod_stays_as_long_as_it_tolerates_the_taint() {
        let cases: [(_, &[&str]); 3] = [
            ("", &["0: Pod 1 is evicted from n0"]),
            (
                "{key: busy, operator: Exists, effect: NoExecute, tolerationSeconds: 30}",
                &["30: Pod 1 is evicted from n0", "60: Pod 2 is evicted from n0"],
            ),
            ("{key: busy, operator: Exists}", &[]),
        ];
        for (toleration, steps) in cases {
            let web = workload("Deployment", "", &format!("tolerations: [{toleration}],"));
            let tainted = TestCluster::new("a", &web).on_nodes(&[0], |context, id| {
                context
                    .change_node(id, |node| node.add_taint(Taint::new("busy", Effect::NoExecute)))
            });
            assert_eq!(tainted.steps(ActionKind::Evict), steps, "{toleration}");
        }
    }
}
