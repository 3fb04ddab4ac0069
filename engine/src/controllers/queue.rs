//! The scheduling queue: who is tried next, and when a Pending pod is tried again. Mirrors
//! kube-scheduler's `PriorityQueue`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};
use std::rc::Rc;

use super::context::spec_key;
use super::{Context, Notification, StepKind, preemption};
use crate::cluster::{Cluster, ClusterChange, Event, NodeId, PodClassId, PodId, Status};
use crate::model::{Code, Diagnostic};
use crate::scheduler::{Candidate, PreemptionResult};

/// An unschedulable pod that nothing wakes is tried again after this long.
const SWEEP_MS: i64 = 300_000;

#[derive(Clone, Default)]
pub struct SchedulingQueue {
    /// By priority, then place in the input, then creation.
    active: BinaryHeap<(i32, Reverse<(u32, PodId)>)>,
    /// The pods of a group fit or fail alike, so a retry asks only about the first.
    unschedulable: BTreeMap<RetryGroup, VecDeque<PodId>>,
    /// The groups that the current round of retries has yet to try, last first.
    round: Vec<RetryGroup>,
    woken: bool,
    /// A pod began to terminate, which frees a spread count but wakes nobody.
    unswept: bool,
    /// Whether the last change was a live pod leaving, which is half of a termination.
    leaving: bool,
    /// The pod class that just failed, with the number of events after that.
    just_failed: Option<(PodClassId, usize)>,
    /// The pods that have preempted one whose replacement returns to the same node.
    contested: BTreeSet<PodId>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum RetryGroup {
    /// A pod with a nominated node is like no other.
    Nominee(PodId),
    Class(PodClassId),
}

impl RetryGroup {
    fn of(cluster: &Cluster, pod: PodId) -> Self {
        match cluster.nominations.node_of(pod) {
            Some(_) => Self::Nominee(pod),
            None => Self::Class(cluster.pods[pod].status.class),
        }
    }
}

/// What the scheduler can do for a waiting pod.
enum Action {
    Bind(NodeId),
    Preempt(Vec<Rc<Candidate>>),
    /// Preemption can no longer make room, so its node stops holding any.
    ClearNomination,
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
            ClusterChange::Nominee(_) => self.leaving = was_leaving,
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
    if !status.awaits_node() || super::gang::takes(context, pod) {
        return true;
    }
    let is_nominated = context.cluster.nominations.node_of(pod).is_some();
    let fails_again =
        !is_nominated && context.queue.just_failed == Some((status.class, context.events.len()));
    let action = if fails_again { None } else { action_for(context, pod) };
    if !matches!(action, Some(Action::Bind(_))) {
        park(context, pod);
        record_attempt(context, pod, None);
    }
    let speaks_for_class = action.is_none() && !is_nominated;
    context.queue.just_failed = speaks_for_class.then_some((status.class, context.events.len()));
    if let Some(action) = action {
        take(context, pod, action);
    }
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
    if let Some(&group) = context.queue.round.last() {
        match action_for_first(context, group) {
            Some((pod, action)) => take(context, pod, action),
            None => drop(context.queue.round.pop()),
        }
    }
    true
}

pub(super) fn sweep_unschedulable(context: &mut Context) -> bool {
    let has_action = std::mem::take(&mut context.queue.unswept)
        && unschedulable_in_order(context)
            .into_iter()
            .any(|group| action_for_first(context, group).is_some());
    if has_action {
        context.set_clock(context.cluster.now + SWEEP_MS);
        context.queue.woken = true;
    }
    has_action
}

fn park(context: &mut Context, pod: PodId) {
    let group = RetryGroup::of(&context.cluster, pod);
    context.queue.unschedulable.entry(group).or_default().push_back(pod);
}

fn unschedulable_in_order(context: &Context) -> Vec<RetryGroup> {
    let cluster = &context.cluster;
    let mut groups: Vec<_> = context.queue.unschedulable.keys().copied().collect();
    groups.sort_by_cached_key(|group| {
        let class = match *group {
            RetryGroup::Nominee(pod) => cluster.class_of(pod),
            RetryGroup::Class(class) => &cluster.classes[class].class,
        };
        (Reverse(class.priority), context.queue.unschedulable[group].front().copied())
    });
    groups
}

fn action_for_first(context: &mut Context, group: RetryGroup) -> Option<(PodId, Action)> {
    let (cluster, pods) = (&context.cluster, context.queue.unschedulable.get_mut(&group)?);
    let still_waits = |pod: &PodId| {
        cluster.pods[*pod].status.awaits_node() && RetryGroup::of(cluster, *pod) == group
    };
    while pods.front().is_some_and(|pod| !still_waits(pod)) {
        pods.pop_front();
    }
    let Some(&pod) = pods.front() else {
        context.queue.unschedulable.remove(&group);
        return None;
    };
    Some((pod, action_for(context, pod)?))
}

fn action_for(context: &mut Context, pod: PodId) -> Option<Action> {
    if let Some(node) = context.scheduler.decide(&context.cluster, pod, context.seed) {
        return Some(Action::Bind(node));
    }
    let is_nominated = context.cluster.nominations.node_of(pod).is_some();
    if !is_nominated && !context.has_priority_below(context.cluster.class_of(pod).priority) {
        return None;
    }
    match context.scheduler.preempt(&context.cluster, pod, context.seed) {
        PreemptionResult::Ineligible => None,
        PreemptionResult::Found(candidates) if !repeats_a_contest(context, pod, &candidates[0]) => {
            Some(Action::Preempt(candidates))
        }
        _ => is_nominated.then_some(Action::ClearNomination),
    }
}

fn take(context: &mut Context, pod: PodId, action: Action) {
    match action {
        Action::Bind(node) => record_attempt(context, pod, Some(node)),
        Action::Preempt(candidates) => preempt(context, pod, &candidates),
        Action::ClearNomination => nominate(context, pod, None),
    }
}

pub(super) fn record_attempt(context: &mut Context, pod: PodId, node: Option<NodeId>) {
    let begin = context.events.len();
    apply_attempt(context, pod, node);
    context.push_step(begin, StepKind::Scheduled { pod, node });
}

/// The next step must tell of it.
pub(super) fn apply_attempt(context: &mut Context, pod: PodId, node: Option<NodeId>) {
    let status = context.cluster.pods[pod].status;
    let decided_at = context.steps.len() as u32 + 1;
    let status = Status { node, decided_at, attempts: status.attempts + 1, ..status };
    context.emit(Event::PodChanged(pod, status.started_at(context.cluster.now)));
    if let Some(node) = node {
        context.provision_claims(pod, node);
        context.notify(Notification::PodBound(pod, node));
    }
}

fn nominate(context: &mut Context, pod: PodId, node: Option<NodeId>) {
    context.emit(Event::Nominated(pod, node));
    park(context, pod);
}

/// Victims are deleted and not evicted, so no budget can refuse. Mirrors `prepareCandidate`.
fn preempt(context: &mut Context, pod: PodId, candidates: &[Rc<Candidate>]) {
    let (cluster, chosen) = (&context.cluster, &candidates[0]);
    let description = preemption::describe(cluster, pod, candidates);
    let is_lesser =
        |other: &PodId| cluster.class_of(*other).priority < cluster.class_of(pod).priority;
    let displaced: Vec<_> = cluster.nominations.on(chosen.node).filter(is_lesser).collect();
    if chosen.victims().any(|victim| returns_to_its_node(cluster, victim)) {
        context.queue.contested.insert(pod);
    }
    displaced.into_iter().for_each(|other| nominate(context, other, None));
    nominate(context, pod, Some(chosen.node));
    for victim in chosen.victims() {
        context.emit(Event::Preempted(victim));
        context.disrupt_pod(victim);
    }
    context.record_step(description);
}

/// Its template names the node, so its replacement takes the room without asking the scheduler.
fn returns_to_its_node(cluster: &Cluster, pod: PodId) -> bool {
    let revision = cluster.pods[pod].facts.revision;
    revision.is_some_and(|id| cluster.revisions[id].revision.template.node.is_some())
}

/// Such a contest has no end, so it is followed for one round, with a warning.
fn repeats_a_contest(context: &mut Context, pod: PodId, chosen: &Candidate) -> bool {
    let cluster = &context.cluster;
    let rival = chosen.victims().find(|victim| returns_to_its_node(cluster, *victim));
    let Some(rival) = rival.filter(|_| context.queue.contested.contains(&pod)) else {
        return false;
    };
    let rival = &cluster.pods[rival].facts;
    let message = format!(
        "{} would preempt the pods of {} without end, because their nodeName puts each \
         replacement back on {}. The run follows one round.",
        cluster.pods_heading(&[pod]),
        cluster.workloads[rival.workload].spec.name,
        cluster.node_name(chosen.node),
    );
    let warning = Diagnostic::warning(Code::EndlessCycle, message);
    context.diagnostics.add(warning.at(spec_key(rival.lines.spec)));
    true
}
