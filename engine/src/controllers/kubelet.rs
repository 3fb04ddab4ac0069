//! Pods start and stop, on nodes that are up.

use serde::{Deserialize, Serialize};

use super::{
    ActionKind, Context, Controller, DueTimer, Notification, RunPhase, StepDescription, Timer,
};
use crate::cluster::{LiveNode, NodeId, PodId, Status};
use crate::model::{Phase, PodSpec, is_extended, keys, words};

const POD_STOPS: Timer = Timer(0);
const POD_STARTS: Timer = Timer(1);
const POD_BECOMES_AVAILABLE: Timer = Timer(2);

/// Start times are multiples of this, so that pods which start together make one step.
const GRAIN_MS: u32 = 100;

/// How long pods take, beyond their own probes and hooks. Each start is drawn from the range by the seed.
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

/// The kubelets of all nodes. Mirrors `Kubelet.SyncPod` and `Kubelet.SyncTerminatingPod`.
#[derive(Clone)]
pub struct Kubelet {
    timing: Timing,
}

impl Controller for Kubelet {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        match *notification {
            Notification::PodBound(pod, _) => self.begin_starting(context, pod),
            Notification::VolumesAttached(pod) => self.begin_starting(context, pod),
            Notification::PodTerminating(pod) => self.begin_stopping(context, pod),
            Notification::FirstAttemptsEnded => {
                for node in context.cluster.node_order.clone() {
                    self.resume_stopping(context, node);
                }
            }
            Notification::NodeRecovered(node) => {
                self.resume_stopping(context, node);
                for pod in context.cluster.nodes[node].pods.clone() {
                    self.begin_starting(context, pod);
                }
            }
            _ => {}
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        let pods = due.subjects(PodId);
        match due.timer {
            POD_STOPS => stop_pods(context, due.time, pods),
            POD_STARTS => start_pods(context, due.time, pods),
            _ => make_available(context, due.time, pods),
        }
    }
}

impl Kubelet {
    pub fn new(timing: Timing) -> Self {
        Self { timing }
    }

    fn begin_starting(&self, context: &mut Context, pod: PodId) {
        if context.cluster.cannot_start(pod) {
            return;
        }
        let Timing { start_min_ms, start_max_ms, .. } = self.timing;
        let choices = u64::from(start_max_ms.saturating_sub(start_min_ms) / GRAIN_MS) + 1;
        let grains =
            context.cluster.pods[pod].facts.hash.and("start").with(context.seed).below(choices)
                as i64;
        let probes_ms = context.cluster.class_of(pod).spec.ready_delay_seconds() * 1000;
        let start_ms = i64::from(start_min_ms) + grains * i64::from(GRAIN_MS);
        context.after(start_ms + probes_ms, POD_STARTS, pod.0);
    }

    fn begin_stopping(&self, context: &mut Context, pod: PodId) {
        let spec = &context.cluster.class_of(pod).spec;
        let ceiling = spec.grace_seconds.max(1).saturating_mul(1000);
        let stop_ms = spec.pre_stop_seconds() * 1000 + i64::from(self.timing.stop_ms);
        context.after(ceiling.min(stop_ms), POD_STOPS, pod.0);
    }

    /// Lets a node's terminating pods finish.
    fn resume_stopping(&self, context: &mut Context, node: NodeId) {
        for pod in context.cluster.nodes[node].pods.clone() {
            if context.cluster.pods[pod].status.terminating {
                self.begin_stopping(context, pod);
            }
        }
    }
}

/// The reason for which the node's kubelet would not run a pod that the scheduler never saw.
/// Mirrors `predicateAdmitHandler.Admit`.
pub(super) fn rejection(live: &LiveNode, spec: &PodSpec) -> Option<String> {
    let (room, load) = (&live.node.allocatable, &live.load);
    let mut asks = [(keys::PODS, 1, load.pods)].into_iter().chain(
        spec.requests.real.iter().map(|(name, asked)| (name, asked, load.requested.get(name))),
    );
    // The kubelet does not judge an extended resource that its node does not have.
    let lacking = asks.find(|(name, asked, used)| {
        asked.saturating_add(*used) > room.get(name) && (room.get(name) > 0 || !is_extended(name))
    });
    let is_taken = |port| load.ports.iter().any(|held| held.conflicts_with(port));
    match lacking {
        _ if !live.is_running() => None,
        Some((name, ..)) => Some(format!("OutOf{name}")),
        None if !spec.selects(&live.node) => Some("NodeAffinity".into()),
        None => spec.host_ports.iter().any(is_taken).then(|| "NodePorts".into()),
    }
}

/// Keeps the pods that a running kubelet has and that `applies` to, and moves the clock if any are left.
fn due_on_kubelets(
    context: &mut Context,
    due: i64,
    pods: &mut Vec<PodId>,
    applies: fn(&Status) -> bool,
) -> bool {
    pods.sort();
    pods.dedup();
    pods.retain(|pod| {
        let status = &context.cluster.pods[*pod].status;
        applies(status)
            && status.presence().is_some_and(|at| context.cluster.nodes[at.node].is_running())
    });
    if !pods.is_empty() {
        context.set_clock(due);
    }
    !pods.is_empty()
}

fn start_pods(context: &mut Context, due: i64, mut pods: Vec<PodId>) {
    if !due_on_kubelets(context, due, &mut pods, |status| status.is_active() && !status.is_ready())
    {
        return;
    }
    for &pod in &pods {
        let wait = context.cluster.workloads[context.cluster.pods[pod].facts.workload]
            .spec
            .min_ready_seconds;
        context.change_pod(pod, |status| {
            *status = Status {
                phase: Phase::Running,
                ready_since: Some(due),
                available: wait == 0,
                ..*status
            }
        });
        if wait > 0 {
            context.after(i64::from(wait) * 1000, POD_BECOMES_AVAILABLE, pod.0);
        }
    }
    record_readiness(context, pods, "Ready");
}

fn make_available(context: &mut Context, due: i64, mut pods: Vec<PodId>) {
    if due_on_kubelets(context, due, &mut pods, |status| {
        status.is_active() && status.is_ready() && !status.available
    }) {
        pods.iter().for_each(|pod| context.change_pod(*pod, |status| status.available = true));
        record_readiness(context, pods, "available, after minReadySeconds");
    }
}

/// The first placement is only about where pods go, so there they start without a step.
fn record_readiness(context: &mut Context, pods: Vec<PodId>, state: &str) {
    if context.phase != RunPhase::Commands {
        return;
    }
    let live = &context.cluster.workloads[context.cluster.pods[pods[0]].facts.workload];
    let title = format!(
        "{} {} {state}",
        context.cluster.pods_heading(&pods),
        words::agree(pods.len(), "is", "are")
    );
    let wanted = if live.spec.kind.can_scale() || live.spec.kind.has_groups() {
        format!(", and wants {}", live.spec.total_replicas())
    } else {
        String::new()
    };
    let subject = if live.spec.kind.is_bare() { "The group" } else { &live.spec.name };
    let summary = format!(
        "{subject} now has {} available{wanted}.",
        words::count(live.counts.available, "pod")
    );
    context.record_step(StepDescription::new(ActionKind::Ready, title, summary).about(pods));
}

fn stop_pods(context: &mut Context, due: i64, mut pods: Vec<PodId>) {
    if due_on_kubelets(context, due, &mut pods, |status| status.terminating) {
        pods.iter().for_each(|pod| context.remove_pod(*pod));
        let title = format!(
            "{} {} stopped",
            context.cluster.pods_heading(&pods),
            words::agree(pods.len(), "has", "have")
        );
        let summary = "A terminating pod no longer counts for spread, but only now does it free its resources and stop counting for anti-affinity.";
        context.record_step(
            StepDescription::new(ActionKind::Stop, title, summary).about(pods.clone()),
        );
        context.notify(Notification::PodsStopped(pods));
    }
}

#[cfg(test)]
mod tests {
    use crate::controllers::testing::{TestCluster, workload};
    use crate::controllers::{ActionKind, Context};

    #[test]
    fn a_pod_is_ready_and_then_available() {
        let cases: [(_, &[&str]); 2] = [
            (0, &["1: Pod 1 is Ready"]),
            (5, &["1: Pod 1 is Ready", "6: Pod 1 is available, after minReadySeconds"]),
        ];
        for (wait, steps) in cases {
            let web = |replicas| {
                workload(
                    "Deployment",
                    &format!("replicas: {replicas}, minReadySeconds: {wait},"),
                    "",
                )
            };
            assert_eq!(
                TestCluster::new("a", &web(0)).apply(&web(1)).steps(ActionKind::Ready),
                steps
            );
        }
    }

    #[test]
    fn probes_and_hooks_add_to_the_timing() {
        let probe =
            |kind: &str, seconds: u32| format!("{kind}Probe: {{initialDelaySeconds: {seconds}}},");
        let sidecar = format!(
            "initContainers: [{{name: proxy, image: proxy, restartPolicy: Always, {}}}],",
            probe("startup", 20)
        );
        let hook = |action: &str| format!("lifecycle: {{preStop: {action}}},");
        let cases = [
            ("", probe("readiness", 420), 421, 1),
            ("", probe("readiness", 5) + &probe("startup", 60), 61, 1),
            ("", probe("liveness", 60), 1, 1),
            (&sidecar, probe("readiness", 5), 26, 1),
            ("", hook("{sleep: {seconds: 15}}"), 1, 16),
            ("", hook("{exec: {command: [sh, -c, sleep 15]}}"), 1, 16),
            ("terminationGracePeriodSeconds: 10,", hook("{exec: {command: [sleep, '15']}}"), 1, 10),
        ];
        for (pod, container, ready, stopped) in cases {
            let web = |replicas| {
                workload("Deployment", &format!("replicas: {replicas},"), pod)
                    .replace("name: main,", &format!("name: main, {container}"))
            };
            let started = TestCluster::new("a", &web(0)).apply(&web(1));
            assert_eq!(started.steps(ActionKind::Ready), [format!("{ready}: Pod 1 is Ready")]);
            let ended = started.apply(&web(0));
            assert_eq!(ended.steps(ActionKind::Stop), [format!("{stopped}: Pod 1 has stopped")]);
        }
    }

    #[test]
    fn a_pod_on_a_failed_node_stops_only_when_the_node_recovers() {
        let web = workload("StatefulSet", "", "nodeName: n0,");
        let failed = TestCluster::new("ab", &web).on_nodes(&[0], Context::fail_node);
        assert!(failed.steps(ActionKind::Stop).is_empty());
        assert_eq!(
            failed.on_nodes(&[0], Context::recover_node).steps(ActionKind::Stop),
            ["1: web-0 has stopped"]
        );
    }
}
