//! kubectl drain: evicts each node's pods in turn, and retries what a budget refuses.

use std::collections::VecDeque;

use super::{
    ActionKind, Context, Controller, DueTimer, EvictionRefusal, Notification, StepDescription,
    Timer, causes,
};
use crate::cluster::{NodeId, PodId};
use crate::model::{Selector, words};

const RETRY_MS: i64 = 5000;
const RETRY: Timer = Timer(0);
const TIMEOUT: Timer = Timer(1);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DrainFlags {
    pub ignore_daemon_sets: bool,
    pub delete_empty_dir_data: bool,
    pub force: bool,
    pub disable_eviction: bool,
    /// Replaces each pod's own.
    pub grace_seconds: Option<i64>,
    /// For each node.
    pub timeout_ms: Option<i64>,
    pub pod_selector: Selector,
}

/// Mirrors kubectl's `RunDrain` and `Helper.DeleteOrEvictPods`.
#[derive(Clone, Default)]
pub struct DrainController {
    drain: Option<Drain>,
}

#[derive(Clone)]
struct Drain {
    flags: DrainFlags,
    nodes: VecDeque<NodeId>,
    current: Option<NodeDrain>,
}

/// The node being drained.
#[derive(Clone)]
struct NodeDrain {
    node: NodeId,
    /// Pods that are still to be evicted.
    refused: Vec<PodId>,
    /// Pods that kubectl waits to see gone.
    evicted: Vec<PodId>,
    /// An error that fails the node once the other pods are dealt with.
    error: Option<String>,
    last_try: i64,
    /// The number of events after the last try. Another is pointless until that grows.
    tried_at: usize,
    retry_at: Option<i64>,
    deadline: Option<i64>,
}

impl Controller for DrainController {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        if let Notification::PodsStopped(pods) = notification {
            context.add_output(self.drain_lines_for_stopped(context, pods));
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        let current = self.drain.as_mut().and_then(|drain| drain.current.as_mut());
        // A timer may be left over from an earlier node.
        let Some(current) = current else { return };
        if due.timer == TIMEOUT && current.deadline == Some(due.time) {
            context.set_clock(due.time);
            self.give_up(context);
        } else if due.timer == RETRY && current.retry_at.take_if(|at| *at == due.time).is_some() {
            context.set_clock(due.time);
            self.try_evictions(context, Vec::new(), false);
        }
    }

    fn on_idle(&mut self, context: &mut Context) -> bool {
        let Some(drain) = &mut self.drain else { return false };
        let Some(current) = &mut drain.current else {
            match (drain.nodes.pop_front(), drain.flags.clone()) {
                (Some(node), flags) => self.begin_node(context, node, flags),
                (None, _) => self.drain = None,
            }
            return true;
        };
        if current.refused.is_empty()
            && current.evicted.iter().all(|pod| context.cluster.pods[*pod].status.gone)
        {
            let (node, error) = (current.node, current.error.take());
            drain.current = None;
            let name = context.cluster.node_name(node);
            match error {
                Some(error) => fail_node_drain(
                    context,
                    node,
                    error,
                    vec![EvictionRefusal::SeveralBudgets.cause()],
                ),
                None => {
                    let description = StepDescription::new(
                        ActionKind::Drain,
                        format!("{name} is drained"),
                        "kubectl waits for the evicted pods to stop, but not for their replacements.",
                    );
                    context.record_step(StepDescription {
                        output: vec![format!("node/{name} drained")],
                        ..description
                    });
                }
            }
            return true;
        }
        if !current.refused.is_empty()
            && current.retry_at.is_none()
            && current.tried_at != context.events.len()
        {
            let wait = RETRY_MS - (context.cluster.now - current.last_try) % RETRY_MS;
            current.retry_at = Some(context.cluster.now + wait);
            context.after(wait, RETRY, 0);
        }
        false
    }

    /// At quiet kubectl would wait for ever. The drain goes on to the next node, as after a `--timeout`.
    fn on_quiet(&mut self, context: &mut Context) -> bool {
        self.give_up(context)
    }
}

impl DrainController {
    /// Fails the node that is being drained, if there is one.
    fn give_up(&mut self, context: &mut Context) -> bool {
        let Some(current) = self.drain.as_mut().and_then(|drain| drain.current.take()) else {
            return false;
        };
        let chain = (current.refused.first())
            .and_then(|pod| causes::eviction_chain(context, *pod))
            .or_else(|| causes::unready_chain(context, &current.evicted))
            .unwrap_or_else(|| vec!["The --timeout passed before it was empty.".into()]);
        let error = match current.refused.first() {
            Some(&pod) => format!(
                "error when evicting pods/{:?} -n {:?}: global timeout reached",
                context.cluster.pod_name(pod),
                context.cluster.class_of(pod).namespace
            ),
            None => "error when waiting for pods to terminate: context deadline exceeded".into(),
        };
        fail_node_drain(context, current.node, error, chain);
        true
    }

    pub(super) fn is_over(&self) -> bool {
        self.drain.is_none()
    }

    /// The nodes must already be cordoned.
    pub fn begin(&mut self, nodes: &[NodeId], flags: DrainFlags) {
        self.drain = Some(Drain { flags, nodes: nodes.iter().copied().collect(), current: None });
    }

    fn begin_node(&mut self, context: &mut Context, node: NodeId, flags: DrainFlags) {
        let cluster = &context.cluster;
        let owner_is = |pod: PodId, kind: &str| {
            let workload = &cluster.workloads[cluster.pods[pod].facts.workload].spec;
            workload.controller_kind().unwrap_or("") == kind
        };
        let unmirrored = cluster.nodes[node].pods.iter().copied().filter(|pod| {
            !owner_is(*pod, "Node") && flags.pod_selector.matches(&cluster.class_of(*pod).labels)
        });
        let (daemons, mut pods): (Vec<_>, Vec<_>) =
            unmirrored.partition(|pod| owner_is(*pod, "DaemonSet"));
        let named = |pods: &[PodId]| {
            pods.iter().map(|pod| cluster.pod_key(*pod)).collect::<Vec<_>>().join(", ")
        };
        let those = |test: &dyn Fn(PodId) -> bool| {
            pods.iter().copied().filter(|pod| test(*pod)).collect::<Vec<_>>()
        };
        let objections = [
            (
                flags.ignore_daemon_sets,
                "DaemonSet-managed Pods (use --ignore-daemonsets to ignore)",
                daemons.clone(),
            ),
            (
                flags.delete_empty_dir_data,
                "Pods with local storage (use --delete-emptydir-data to override)",
                those(&|pod| cluster.class_of(pod).spec.has_empty_dir),
            ),
            (
                flags.force,
                "cannot delete Pods that declare no controller (use --force to override)",
                those(&|pod| owner_is(pod, "")),
            ),
        ];
        let raised = objections.iter().filter(|(waived, _, pods)| !waived && !pods.is_empty());
        let errors: Vec<_> = raised
            .map(|(_, what, pods)| format!("cannot delete {what}: {}", named(pods)))
            .collect();
        if !errors.is_empty() {
            let error = if errors.len() == 1 {
                errors.concat()
            } else {
                format!("[{}]", errors.join(", "))
            };
            return fail_node_drain(context, node, error, errors);
        }
        let output = Vec::from_iter(
            (!daemons.is_empty())
                .then(|| format!("Warning: ignoring DaemonSet-managed Pods: {}", named(&daemons))),
        );
        // kubectl evicts them all at once, so chance decides who gets a budget's last disruption.
        pods.sort_by_cached_key(|pod| {
            cluster.pods[*pod].facts.hash.and("drain").with(context.seed)
        });
        if let Some(drain) = &mut self.drain {
            let (evicted, last_try) = (Vec::new(), context.cluster.now);
            drain.current = Some(NodeDrain {
                node,
                refused: pods,
                evicted,
                error: None,
                last_try,
                tried_at: 0,
                retry_at: None,
                deadline: flags.timeout_ms.map(|wait| last_try + wait),
            });
        }
        if let Some(wait) = flags.timeout_ms {
            context.after(wait, TIMEOUT, 0);
        }
        self.try_evictions(context, output, true);
    }

    /// A retry that evicts nothing makes no step.
    fn try_evictions(&mut self, context: &mut Context, mut output: Vec<String>, is_first: bool) {
        let Some((flags, mut current)) = self
            .drain
            .as_mut()
            .and_then(|drain| Some((drain.flags.clone(), drain.current.take()?)))
        else {
            return;
        };
        let (mut granted, mut held) = (Vec::new(), None);
        for pod in std::mem::take(&mut current.refused) {
            let (name, namespace) = (
                context.cluster.pod_name(pod).clone(),
                context.cluster.class_of(pod).namespace.clone(),
            );
            if let Some(seconds) = flags.grace_seconds
                && (flags.disable_eviction || context.eviction_refusal(pod).is_none())
            {
                context.set_grace_period(pod, seconds);
            }
            let verdict = if flags.disable_eviction {
                context.delete_pod(pod);
                Ok(())
            } else {
                output.push(format!("evicting pod {namespace}/{name}"));
                context.evict(pod)
            };
            let subject = format!("error when evicting pods/{name:?} -n {namespace:?}");
            match verdict {
                Ok(()) => granted.push(pod),
                Err(refusal @ EvictionRefusal::SeveralBudgets) => {
                    current.error = Some(format!("{subject}: {}", refusal.message()))
                }
                Err(refusal) => {
                    output.push(format!("{subject} (will retry after 5s): {}", refusal.message()));
                    current.refused.push(pod);
                    held = Some(refusal);
                }
            }
        }
        if flags.grace_seconds == Some(0) {
            output.extend(granted.iter().map(|pod| gone_line(context, &flags, *pod)));
        }
        let node = context.cluster.node_name(current.node);
        let mut description = match granted.len() {
            0 => StepDescription::new(
                ActionKind::Evict,
                format!("An eviction from {node} is refused"),
                "",
            )
            .about(current.refused.clone()),
            count => {
                let title = format!(
                    "{} {} evicted from {node}",
                    context.cluster.pods_heading(&granted),
                    words::agree(count, "is", "are")
                );
                let has_budget = !flags.disable_eviction
                    && granted.iter().any(|pod| context.cluster.budgets_of(*pod).next().is_some());
                let summary = if has_budget {
                    "The budget allows it. "
                } else {
                    "No budget prevents it, so all are evicted at once. "
                };
                StepDescription::new(ActionKind::Evict, title, summary).about(granted.clone())
            }
        };
        if let Some(refusal @ EvictionRefusal::OverBudget(budget, _)) = &held {
            description.summary += &format!(
                "{} kubectl tries {} again every 5 s.",
                refusal.cause(),
                words::count(current.refused.len(), "pod")
            );
            description.span = Some(budget.span);
        }
        if !granted.is_empty() || is_first && held.is_some() {
            description.summary.truncate(description.summary.trim_end().len());
            context.record_step(StepDescription { output, ..description });
        }
        current.evicted.extend(granted);
        (current.last_try, current.tried_at) = (context.cluster.now, context.events.len());
        if let Some(drain) = &mut self.drain {
            drain.current = Some(current);
        }
    }

    fn drain_lines_for_stopped(&self, context: &Context, pods: &[PodId]) -> Vec<String> {
        let Some((flags, current)) =
            self.drain.as_ref().and_then(|drain| Some((&drain.flags, drain.current.as_ref()?)))
        else {
            return Vec::new();
        };
        pods.iter()
            .filter(|pod| current.evicted.contains(pod))
            .map(|pod| gone_line(context, flags, *pod))
            .collect()
    }
}

fn gone_line(context: &Context, flags: &DrainFlags, pod: PodId) -> String {
    let verb = if flags.disable_eviction { "deleted" } else { "evicted" };
    format!("pod/{} {verb}", context.cluster.pod_name(pod))
}

fn fail_node_drain(context: &mut Context, node: NodeId, error: String, chain: Vec<String>) {
    let name = context.cluster.node_name(node);
    let title = format!("The drain of {name} is stuck");
    context.stuck.get_or_insert_with(|| format!("{title}. {}", chain.join(" ")));
    let output = vec![format!(
        "error: unable to drain node {name:?} due to error: {error}, continuing command..."
    )];
    let description = StepDescription::new(
        ActionKind::Stuck,
        title,
        "kubectl cannot empty the node, which stays cordoned.",
    )
    .about(context.cluster.nodes[node].pods.clone());
    context.record_step(StepDescription { chain, output, ..description });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::testing::{TestCluster, budget, workload};

    #[test]
    fn a_budget_sets_the_pace() {
        let cases: [(_, &[&str]); 3] =
            [(0, &["1: n0 is drained"]), (3, &["6: n0 is drained"]), (4, &[])];
        for (min_available, steps) in cases {
            let web = workload("Deployment", "replicas: 4,", "") + &budget(min_available);
            let running = TestCluster::new("ab", &web);
            assert_eq!(running.pods_by_node(), [2, 2]);
            let after = running.then(|plane| {
                plane
                    .change(|context| context.change_node(NodeId(0), |node| node.set_cordon(true)));
                plane.call(|drain: &mut DrainController, _| {
                    drain.begin(&[NodeId(0)], DrainFlags::default())
                });
            });
            assert_eq!(after.steps(ActionKind::Drain), steps, "minAvailable {min_available}");
            assert_eq!(after.steps(ActionKind::Stuck).is_empty(), !steps.is_empty());
        }
    }
}
