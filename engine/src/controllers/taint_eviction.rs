//! Deletes pods from nodes with NoExecute taints. No budget is consulted.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::timers::Timer;
use super::{ActionKind, ControlPlane, InvolvedObject, KubernetesEvent, StepDescription};
use crate::cluster::{NodeId, PodId, WorkloadId};
use crate::model::{Code, Diagnostic, Effect, Kind, keys, words};

const OUT_OF_SERVICE_MS: i64 = 20_000;
/// A longer toleration is taken as for ever.
const LONGEST_SECONDS: i64 = 365 * 86_400;

#[derive(Clone, Default)]
pub struct Memory {
    due: FxHashMap<PodId, i64>,
    /// Pods that came to a node that already had the taint.
    newcomers: FxHashSet<PodId>,
    /// Where such a pod has been evicted, so that another would only repeat it.
    cycles: BTreeSet<(WorkloadId, NodeId)>,
}

impl ControlPlane {
    /// How long a pod may stay on its node, or `None` for ever.
    fn stay_ms(&self, pod: PodId, node: NodeId) -> Option<i64> {
        let tolerations = &self.cluster.class_of(pod).spec.tolerations;
        let taints = self.cluster.nodes[node]
            .node
            .taints
            .iter()
            .filter(|taint| taint.effect == Effect::NoExecute);
        let limits = taints.filter_map(|taint| {
            tolerations.iter().find(|own| own.tolerates(taint)).map_or(Some(0), |own| own.seconds)
        });
        limits
            .min()
            .filter(|seconds| *seconds <= LONGEST_SECONDS)
            .map(|seconds| seconds.max(0) * 1000)
    }

    fn review(&mut self, pod: PodId, node: NodeId) {
        match self.stay_ms(pod, node) {
            None => drop(self.taint_evictions.due.remove(&pod)),
            // A timer that is already running is not restarted by a further taint.
            Some(stay) if stay == 0 || !self.taint_evictions.due.contains_key(&pod) => {
                self.taint_evictions.due.insert(pod, self.cluster.now + stay);
                self.after(stay, Timer::TolerationEnds, pod.0);
            }
            Some(_) => {}
        }
    }

    pub(super) fn review_tolerations(&mut self, node: NodeId) {
        self.cluster.nodes[node].pods.clone().into_iter().for_each(|pod| self.review(pod, node));
        let state = &self.cluster.nodes[node].node;
        if !state.ready && state.taints.iter().any(|taint| taint.key == keys::OUT_OF_SERVICE) {
            self.after(OUT_OF_SERVICE_MS, Timer::OrphansCollected, node.0);
        }
    }

    pub(super) fn review_toleration_of_newcomer(&mut self, pod: PodId, node: NodeId) {
        if !self.may_delete() || self.stay_ms(pod, node).is_none() {
            return;
        }
        let workload = self.cluster.pods[pod].facts.workload;
        if self.taint_evictions.cycles.contains(&(workload, node)) {
            let (owner, node) =
                (&self.cluster.workloads[workload].spec.name, self.cluster.node_name(node));
            let message = format!(
                "Pods of {owner} return to {node} and are evicted again for its NoExecute taint, without end. The run stops following that here."
            );
            return self.diagnostics.add(Diagnostic::warning(Code::EndlessCycle, message));
        }
        self.taint_evictions.newcomers.insert(pod);
        self.review(pod, node);
    }

    pub(super) fn forget_eviction_cycles(&mut self) {
        self.taint_evictions.cycles = BTreeSet::default();
    }

    pub(super) fn evict_for_taints(&mut self, due: i64, mut pods: Vec<PodId>) {
        let memory = &mut self.taint_evictions;
        pods.retain(|pod| {
            memory.due.get(pod) == Some(&due)
                && memory.due.remove(pod).is_some()
                && self.cluster.pods[*pod].status.is_active()
        });
        let mut nodes: Vec<_> =
            pods.iter().filter_map(|pod| self.cluster.pods[*pod].status.node).collect();
        nodes.dedup();
        let Some(&first) = nodes.first() else { return };
        self.set_clock(due);
        let mut records = Vec::new();
        for &pod in &pods {
            let live = &self.cluster.pods[pod];
            if self.taint_evictions.newcomers.remove(&pod) {
                self.taint_evictions
                    .cycles
                    .extend(live.status.node.map(|node| (live.facts.workload, node)));
            }
            records.push(KubernetesEvent::normal(
                "TaintManagerEviction",
                InvolvedObject::Pod(pod),
                format!("Marking for deletion Pod {}", self.cluster.pod_key(pod)),
            ));
            self.delete_pod(pod);
        }
        let mut summary = "A pod goes when it no longer tolerates its node's NoExecute taint; no budget is asked. Terminating pods stop counting for spread.".to_owned();
        if !self.cluster.nodes[first].is_running() {
            summary += " With no kubelet to confirm, they stay Terminating";
            let is_stateful = |pod: &PodId| {
                self.cluster.workloads[self.cluster.pods[*pod].facts.workload].spec.kind
                    == Kind::StatefulSet
            };
            summary += if pods.iter().any(is_stateful) {
                ", and a StatefulSet makes no replacement while the name is taken."
            } else {
                "."
            };
        }
        let title = format!(
            "{} {} evicted from {}",
            self.cluster.pods_heading(&pods),
            words::agree(pods.len(), "is", "are"),
            self.nodes_heading(&nodes)
        );
        self.record_step(StepDescription {
            records,
            ..StepDescription::new(ActionKind::Evict, title, summary).about(pods)
        });
    }
}
