//! The scheduling queue: who is tried next, and when a Pending pod is tried again. Mirrors
//! kube-scheduler's `PriorityQueue`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use super::{Context, Notification, StepKind};
use crate::cluster::{ClusterChange, Event, NodeId, PodClassId, PodId, Status};
use crate::model::{Diagnostic, Span};

/// An unschedulable pod that nothing wakes is tried again after this long.
const SWEEP_MS: i64 = 300_000;

#[derive(Clone, Default)]
pub struct SchedulingQueue {
    /// By priority, then place in the input, then creation.
    active: BinaryHeap<(i32, Reverse<(u32, PodId)>)>,
    /// Pods of one pod class fit or fail alike, so a retry asks only about the first.
    unschedulable: BTreeMap<PodClassId, VecDeque<PodId>>,
    /// The unschedulable pod classes that the current round of retries has yet to try, last first.
    round: Vec<PodClassId>,
    woken: bool,
    /// A pod began to terminate, which frees a spread count but wakes nobody.
    unswept: bool,
    /// Whether the last change was a live pod leaving, which is half of a termination.
    leaving: bool,
    /// The pod class that just failed, with the number of events after that.
    just_failed: Option<(PodClassId, usize)>,
}

impl SchedulingQueue {
    /// For a control plane that counts its events anew.
    pub fn fork(&self) -> Self {
        Self { just_failed: None, ..self.clone() }
    }

    pub fn len(&self) -> usize {
        self.active.len()
    }

    pub fn push(&mut self, pod: PodId, priority: i32, place: u32) {
        self.active.push((priority, Reverse((place, pod))));
    }

    pub fn notice(&mut self, change: ClusterChange) {
        let was_leaving = std::mem::take(&mut self.leaving);
        match change {
            _ if self.unschedulable.is_empty() => {}
            ClusterChange::Pod(presence, 1) if presence.terminating && was_leaving => {
                self.unswept = true
            }
            ClusterChange::Pod(presence, -1) if !presence.terminating => {
                self.woken |= was_leaving;
                self.leaving = true;
            }
            _ => self.woken = true,
        }
    }
}

pub(super) fn schedule_next(context: &mut Context) -> bool {
    let Some((_, Reverse((_, pod)))) = context.queue.active.pop() else { return false };
    let status = context.cluster.pods[pod].status;
    if !status.awaits_node() {
        return true;
    }
    let fails_again = context.queue.just_failed == Some((status.class, context.events.len()));
    let node = if fails_again {
        None
    } else {
        context.scheduler.decide(&context.cluster, pod, context.seed)
    };
    if node.is_none() {
        if !context.queue.unschedulable.contains_key(&status.class) {
            warn_if_preempting(context, pod);
        }
        context.queue.unschedulable.entry(status.class).or_default().push_back(pod);
    }
    record_attempt(context, pod, node);
    context.queue.just_failed = node.is_none().then_some((status.class, context.events.len()));
    true
}

/// A retry that fails again makes no step.
pub(super) fn retry_unschedulable(context: &mut Context) -> bool {
    if context.queue.round.is_empty() {
        if !(std::mem::take(&mut context.queue.woken) | std::mem::take(&mut context.queue.leaving))
        {
            return false;
        }
        context.queue.unswept = false;
        context.queue.round = unschedulable_in_order(context);
        context.queue.round.reverse();
    }
    if let Some(&class) = context.queue.round.last() {
        match node_for_first_unschedulable(context, class) {
            Some((pod, node)) => record_attempt(context, pod, Some(node)),
            None => drop(context.queue.round.pop()),
        }
    }
    true
}

pub(super) fn sweep_unschedulable(context: &mut Context) -> bool {
    let fits = std::mem::take(&mut context.queue.unswept)
        && unschedulable_in_order(context)
            .into_iter()
            .any(|class| node_for_first_unschedulable(context, class).is_some());
    if fits {
        context.set_clock(context.cluster.now + SWEEP_MS);
        context.queue.woken = true;
    }
    fits
}

fn unschedulable_in_order(context: &Context) -> Vec<PodClassId> {
    let mut classes: Vec<_> = context.queue.unschedulable.keys().copied().collect();
    classes.sort_by_cached_key(|class| {
        (
            Reverse(context.cluster.classes[*class].class.priority),
            context.queue.unschedulable.get(class).and_then(|pods| pods.front().copied()),
        )
    });
    classes
}

fn node_for_first_unschedulable(
    context: &mut Context,
    class: PodClassId,
) -> Option<(PodId, NodeId)> {
    let pods = context.queue.unschedulable.get_mut(&class)?;
    let still_waits = |pod: &PodId| {
        context.cluster.pods[*pod].status.awaits_node()
            && context.cluster.pods[*pod].status.class == class
    };
    while pods.front().is_some_and(|pod| !still_waits(pod)) {
        pods.pop_front();
    }
    let Some(&pod) = pods.front() else {
        context.queue.unschedulable.remove(&class);
        return None;
    };
    Some((pod, context.scheduler.decide(&context.cluster, pod, context.seed)?))
}

fn record_attempt(context: &mut Context, pod: PodId, node: Option<NodeId>) {
    let (begin, status) = (context.events.len(), context.cluster.pods[pod].status);
    let decided_at = context.steps.len() as u32 + 1;
    context.emit(Event::PodChanged(
        pod,
        Status { node, decided_at, attempts: status.attempts + 1, ..status },
    ));
    if let Some(node) = node {
        context.provision_claims(pod, node);
        context.notify(Notification::PodBound(pod, node));
    }
    context.push_step(begin, StepKind::Scheduled { pod, node });
}

fn warn_if_preempting(context: &mut Context, pod: PodId) {
    let (class, priority) =
        (context.cluster.pods[pod].status.class, context.cluster.class_of(pod).priority);
    let has_lesser = priority > context.lowest_priority();
    if has_lesser
        && context
            .scheduler
            .explain(&context.cluster, class)
            .failure
            .is_some_and(|failure| failure.would_preempt)
    {
        let instead = format!(
            "{} stays Pending here, where Kubernetes would evict pods of lower priority for it",
            context.cluster.pod_name(pod)
        );
        let span = context.cluster.pods[pod].facts.lines.spec;
        context.diagnostics.add(
            Diagnostic::not_simulated("The scheduler's preemption", &instead)
                .at(Span { end: span.start + 4, ..span }),
        );
    }
}
