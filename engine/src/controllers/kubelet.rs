//! Pods start and stop, on nodes that are up.

use serde::{Deserialize, Serialize};

use super::timers::Timer;
use super::{ActionKind, ControlPlane, Stage, StepDescription};
use crate::cluster::{NodeId, PodId, Status};
use crate::model::{Kind, Phase, words};

/// Start times are multiples of this, so that pods which start together make one step.
const GRAIN_MS: u32 = 100;

/// How long pods take. Each start is drawn from the range by the seed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub start_min_ms: u32,
    pub start_max_ms: u32,
    pub stop_ms: u32,
}

impl Default for Timing {
    fn default() -> Self {
        Self { start_min_ms: 1000, start_max_ms: 3000, stop_ms: 1000 }
    }
}

impl ControlPlane {
    pub(super) fn begin_starting(&mut self, pod: PodId) {
        let Timing { start_min_ms, start_max_ms, .. } = self.timing;
        let choices = u64::from(start_max_ms.saturating_sub(start_min_ms) / GRAIN_MS) + 1;
        let grains =
            self.cluster.pods[pod].facts.hash.and("start").with(self.seed).below(choices) as i64;
        self.after(i64::from(start_min_ms) + grains * i64::from(GRAIN_MS), Timer::PodStarts, pod.0);
    }

    pub(super) fn begin_stopping(&mut self, pod: PodId) {
        let ceiling = self.cluster.class_of(pod).spec.grace_seconds.max(1).saturating_mul(1000);
        self.after(ceiling.min(self.timing.stop_ms.into()), Timer::PodStops, pod.0);
    }

    /// Lets a node's terminating pods finish.
    pub(super) fn resume_stopping(&mut self, node: NodeId) {
        for pod in self.cluster.nodes[node].pods.clone() {
            if self.cluster.pods[pod].status.terminating {
                self.begin_stopping(pod);
            }
        }
    }

    /// Keeps the pods that a running kubelet has and that `applies` to, and moves the clock if any are left.
    fn due_on_kubelets(
        &mut self,
        due: i64,
        pods: &mut Vec<PodId>,
        applies: fn(&Status) -> bool,
    ) -> bool {
        pods.sort();
        pods.dedup();
        pods.retain(|pod| {
            let status = &self.cluster.pods[*pod].status;
            applies(status)
                && status.presence().is_some_and(|at| self.cluster.nodes[at.node].is_running())
        });
        if !pods.is_empty() {
            self.set_clock(due);
        }
        !pods.is_empty()
    }

    pub(super) fn start_pods(&mut self, due: i64, mut pods: Vec<PodId>) {
        if !self.due_on_kubelets(due, &mut pods, |status| status.is_active() && !status.is_ready())
        {
            return;
        }
        for &pod in &pods {
            let wait = self.cluster.workloads[self.cluster.pods[pod].facts.workload]
                .spec
                .min_ready_seconds;
            self.change_pod(pod, |status| {
                *status = Status {
                    phase: Phase::Running,
                    ready_since: Some(due),
                    available: wait == 0,
                    ..*status
                }
            });
            if wait > 0 {
                self.after(i64::from(wait) * 1000, Timer::PodBecomesAvailable, pod.0);
            }
        }
        self.tell_of_readiness(pods, "Ready");
    }

    pub(super) fn make_available(&mut self, due: i64, mut pods: Vec<PodId>) {
        if self.due_on_kubelets(due, &mut pods, |status| {
            status.is_active() && status.is_ready() && !status.available
        }) {
            pods.iter().for_each(|pod| self.change_pod(*pod, |status| status.available = true));
            self.tell_of_readiness(pods, "available, after minReadySeconds");
        }
    }

    /// The first placement is only about where pods go, so there they start without a step.
    fn tell_of_readiness(&mut self, pods: Vec<PodId>, state: &str) {
        if self.stage != Stage::Commands {
            return;
        }
        let live = &self.cluster.workloads[self.cluster.pods[pods[0]].facts.workload];
        let title = format!(
            "{} {} {state}",
            self.cluster.pods_heading(&pods),
            words::agree(pods.len(), "is", "are")
        );
        let wanted = if live.spec.kind.can_scale() {
            format!(", and wants {}", live.spec.replicas)
        } else {
            String::new()
        };
        let subject = if live.spec.kind == Kind::Pod { "The group" } else { &live.spec.name };
        let summary = format!(
            "{subject} now has {} available{wanted}.",
            words::count(live.counts.available, "pod")
        );
        self.record_step(StepDescription::new(ActionKind::Ready, title, summary).about(pods));
    }

    pub(super) fn stop_pods(&mut self, due: i64, mut pods: Vec<PodId>) {
        if self.due_on_kubelets(due, &mut pods, |status| status.terminating) {
            pods.iter().for_each(|pod| self.remove_pod(*pod));
            let title = format!(
                "{} {} stopped",
                self.cluster.pods_heading(&pods),
                words::agree(pods.len(), "has", "have")
            );
            let summary = "A terminating pod no longer counts for spread, but only now does it give up its room and its anti-affinity.";
            let output = self.drain_lines_for_stopped(&pods);
            self.record_step(StepDescription {
                output,
                ..StepDescription::new(ActionKind::Stop, title, summary).about(pods)
            });
        }
    }
}
