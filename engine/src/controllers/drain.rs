//! kubectl drain: evicts each node's pods in turn, and retries what a budget refuses.

use std::collections::VecDeque;

use super::eviction::Refusal;
use super::timers::Timer;
use super::{ActionKind, ControlPlane, StepDescription};
use crate::cluster::{NodeId, PodId};
use crate::model::{Kind, words};

const RETRY_MS: i64 = 5000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DrainFlags {
    pub ignore_daemon_sets: bool,
    pub delete_empty_dir_data: bool,
    pub force: bool,
    pub disable_eviction: bool,
}

pub struct Drain {
    flags: DrainFlags,
    nodes: VecDeque<NodeId>,
    current: Option<Emptying>,
}

/// The node being drained.
struct Emptying {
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
    retry_is_due: bool,
}

impl ControlPlane {
    /// The nodes must already be cordoned.
    pub fn begin_drain(&mut self, nodes: &[NodeId], flags: DrainFlags) {
        self.drain = Some(Drain { flags, nodes: nodes.iter().copied().collect(), current: None });
    }

    fn emptying(&mut self) -> Option<&mut Emptying> {
        self.drain.as_mut()?.current.as_mut()
    }

    pub(super) fn advance_drain(&mut self) -> bool {
        let Some(drain) = &mut self.drain else { return false };
        let Some(current) = &mut drain.current else {
            match (drain.nodes.pop_front(), drain.flags) {
                (Some(node), flags) => self.begin_node(node, flags),
                (None, _) => self.drain = None,
            }
            return true;
        };
        if current.refused.is_empty()
            && current.evicted.iter().all(|pod| self.cluster.pods[*pod].status.gone)
        {
            let (node, error) = (current.node, current.error.take());
            drain.current = None;
            let name = self.cluster.node_name(node);
            match error {
                Some(error) => {
                    self.fail_node_drain(node, error, vec![Refusal::SeveralBudgets.cause()])
                }
                None => {
                    let description = StepDescription::new(
                        ActionKind::Drain,
                        format!("{name} is drained"),
                        "kubectl waits for the evicted pods to stop, but not for their replacements.",
                    );
                    self.record_step(StepDescription {
                        output: vec![format!("node/{name} drained")],
                        ..description
                    });
                }
            }
            return true;
        }
        if !current.refused.is_empty()
            && !current.retry_is_due
            && current.tried_at != self.events.len()
        {
            current.retry_is_due = true;
            let wait = RETRY_MS - (self.cluster.now - current.last_try) % RETRY_MS;
            self.after(wait, Timer::DrainRetries, 0);
        }
        false
    }

    fn begin_node(&mut self, node: NodeId, flags: DrainFlags) {
        let cluster = &self.cluster;
        let owner_is = |pod: PodId, kind: &str| {
            let workload = &cluster.workloads[cluster.pods[pod].facts.workload].spec;
            match workload.kind {
                Kind::Pod => workload.stored.owner.as_ref().map_or("", |owner| &owner.kind) == kind,
                own => own.name() == kind,
            }
        };
        let unmirrored =
            cluster.nodes[node].pods.iter().copied().filter(|pod| !owner_is(*pod, "Node"));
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
            return self.fail_node_drain(node, error, errors);
        }
        let output = Vec::from_iter(
            (!daemons.is_empty())
                .then(|| format!("Warning: ignoring DaemonSet-managed Pods: {}", named(&daemons))),
        );
        // kubectl evicts them all at once, so chance decides who gets a budget's last disruption.
        pods.sort_by_cached_key(|pod| cluster.pods[*pod].facts.hash.and("drain").with(self.seed));
        if let Some(drain) = &mut self.drain {
            let (evicted, last_try) = (Vec::new(), self.cluster.now);
            drain.current = Some(Emptying {
                node,
                refused: pods,
                evicted,
                error: None,
                last_try,
                tried_at: 0,
                retry_is_due: false,
            });
        }
        self.try_evictions(output, true);
    }

    pub(super) fn retry_evictions(&mut self, due: i64) {
        if self.emptying().is_some_and(|current| std::mem::take(&mut current.retry_is_due)) {
            self.set_clock(due);
            self.try_evictions(Vec::new(), false);
        }
    }

    /// A retry that evicts nothing makes no step.
    fn try_evictions(&mut self, mut output: Vec<String>, is_first: bool) {
        let Some((flags, mut current)) =
            self.drain.as_mut().and_then(|drain| Some((drain.flags, drain.current.take()?)))
        else {
            return;
        };
        let (mut granted, mut held) = (Vec::new(), None);
        for pod in std::mem::take(&mut current.refused) {
            let (name, namespace) =
                (self.cluster.pod_name(pod).clone(), self.cluster.class_of(pod).namespace.clone());
            let verdict = if flags.disable_eviction {
                self.delete_pod(pod);
                Ok(())
            } else {
                output.push(format!("evicting pod {namespace}/{name}"));
                self.evict(pod)
            };
            let subject = format!("error when evicting pods/{name:?} -n {namespace:?}");
            match verdict {
                Ok(()) => granted.push(pod),
                Err(refusal @ Refusal::SeveralBudgets) => {
                    current.error = Some(format!("{subject}: {}", refusal.message()))
                }
                Err(refusal) => {
                    output.push(format!("{subject} (will retry after 5s): {}", refusal.message()));
                    current.refused.push(pod);
                    held = Some(refusal);
                }
            }
        }
        let node = self.cluster.node_name(current.node);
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
                    self.cluster.pods_heading(&granted),
                    words::agree(count, "is", "are")
                );
                let has_budget = !flags.disable_eviction
                    && granted.iter().any(|pod| self.cluster.budgets_of(*pod).next().is_some());
                let summary = if has_budget {
                    "The budget allows it. "
                } else {
                    "No budget stands in the way, so all go at once. "
                };
                StepDescription::new(ActionKind::Evict, title, summary).about(granted.clone())
            }
        };
        if let Some(refusal @ Refusal::OverBudget(budget, _)) = &held {
            description.summary += &format!(
                "{} kubectl tries {} again every 5 s.",
                refusal.cause(),
                words::count(current.refused.len(), "pod")
            );
            description.span = Some(budget.span);
        }
        if !granted.is_empty() || is_first && held.is_some() {
            description.summary.truncate(description.summary.trim_end().len());
            self.record_step(StepDescription { output, ..description });
        }
        current.evicted.extend(granted);
        (current.last_try, current.tried_at) = (self.cluster.now, self.events.len());
        if let Some(drain) = &mut self.drain {
            drain.current = Some(current);
        }
    }

    pub(super) fn drain_lines_for_stopped(&self, pods: &[PodId]) -> Vec<String> {
        let Some((flags, current)) =
            self.drain.as_ref().and_then(|drain| Some((drain.flags, drain.current.as_ref()?)))
        else {
            return Vec::new();
        };
        let verb = if flags.disable_eviction { "deleted" } else { "evicted" };
        pods.iter()
            .filter(|pod| current.evicted.contains(pod))
            .map(|pod| format!("pod/{} {verb}", self.cluster.pod_name(*pod)))
            .collect()
    }

    /// At quiet kubectl would wait for ever. The drain goes on to the next node, as after a `--timeout`.
    pub(super) fn give_up_on_node(&mut self) -> bool {
        let Some(current) = self.drain.as_mut().and_then(|drain| drain.current.take()) else {
            return false;
        };
        let (error, chain) = match current
            .refused
            .first()
            .and_then(|pod| Some((*pod, self.eviction_refusal(*pod)?)))
        {
            Some((pod, refusal)) => {
                let mut chain = vec![
                    format!("The eviction of {} is refused.", self.cluster.pod_title(pod)),
                    refusal.cause(),
                ];
                if let Refusal::OverBudget(budget, status) = &refusal {
                    chain.extend(self.budget_chain(budget, *status));
                }
                let namespace = &self.cluster.class_of(pod).namespace;
                (
                    format!(
                        "error when evicting pods/{:?} -n {namespace:?}: global timeout reached",
                        self.cluster.pod_name(pod)
                    ),
                    chain,
                )
            }
            None => (
                "error when waiting for pods to terminate: context deadline exceeded".into(),
                self.unready_chain(&current.evicted).unwrap_or_default(),
            ),
        };
        self.fail_node_drain(current.node, error, chain);
        true
    }

    fn fail_node_drain(&mut self, node: NodeId, error: String, chain: Vec<String>) {
        let name = self.cluster.node_name(node);
        let title = format!("The drain of {name} is stuck");
        self.stuck.get_or_insert_with(|| format!("{title}. {}", chain.join(" ")));
        let output = vec![format!(
            "error: unable to drain node {name:?} due to error: {error}, continuing command..."
        )];
        let description = StepDescription::new(
            ActionKind::Stuck,
            title,
            "kubectl cannot empty the node, which stays cordoned.",
        )
        .about(self.cluster.nodes[node].pods.clone());
        self.record_step(StepDescription { chain, output, ..description });
    }
}
