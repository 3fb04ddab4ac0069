//! The scheduling queue: who is tried next, and when a Pending pod is tried again.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use super::{ControlPlane, Stage, StepKind};
use crate::cluster::{Change, Event, NodeId, PodClassId, PodId, Status};
use crate::model::{Diagnostic, Span, keys};
use crate::scheduler::{PendingCause, unprovisioned_claims};

/// A unschedulable pod that nothing wakes is tried again after this long.
const SWEEP_MS: i64 = 300_000;

#[derive(Clone, Default)]
pub struct Queue {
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
    hopeless: Option<(PodClassId, usize)>,
}

impl Queue {
    /// For a control plane that counts its events anew.
    pub fn fork(&self) -> Self {
        Self { hopeless: None, ..self.clone() }
    }

    pub fn notice(&mut self, change: Change) {
        let was_leaving = std::mem::take(&mut self.leaving);
        match change {
            _ if self.unschedulable.is_empty() => {}
            Change::Pod(presence, 1) if presence.terminating && was_leaving => self.unswept = true,
            Change::Pod(presence, -1) if !presence.terminating => {
                self.woken |= was_leaving;
                self.leaving = true;
            }
            _ => self.woken = true,
        }
    }
}

impl ControlPlane {
    pub(super) fn enqueue(&mut self, pod: PodId) {
        let class = self.cluster.class_of(pod);
        if class.spec.gates.is_empty() {
            let place = if self.stage == Stage::Installing {
                self.cluster.pods[pod].facts.lines.spec.start
            } else {
                u32::MAX
            };
            self.queue.active.push((class.priority, Reverse((place, pod))));
        }
    }

    pub fn pods_in_queue(&self) -> usize {
        self.queue.active.len()
    }

    pub(super) fn schedule_next(&mut self) -> bool {
        let Some((_, Reverse((_, pod)))) = self.queue.active.pop() else { return false };
        let status = self.cluster.pods[pod].status;
        if !status.awaits_node() {
            return true;
        }
        let is_hopeless = self.queue.hopeless == Some((status.class, self.events.len()));
        let node =
            if is_hopeless { None } else { self.scheduler.decide(&self.cluster, pod, self.seed) };
        if node.is_none() {
            if !self.queue.unschedulable.contains_key(&status.class) {
                self.warn_if_preempting(pod);
            }
            self.queue.unschedulable.entry(status.class).or_default().push_back(pod);
        }
        self.record_attempt(pod, node);
        self.queue.hopeless = node.is_none().then_some((status.class, self.events.len()));
        true
    }

    /// A retry that fails again makes no step.
    pub(super) fn retry_unschedulable(&mut self) -> bool {
        if self.queue.round.is_empty() {
            if !(std::mem::take(&mut self.queue.woken) | std::mem::take(&mut self.queue.leaving)) {
                return false;
            }
            self.queue.unswept = false;
            self.queue.round = self.unschedulable_in_order();
            self.queue.round.reverse();
        }
        if let Some(&class) = self.queue.round.last() {
            match self.node_for_first_unschedulable(class) {
                Some((pod, node)) => self.record_attempt(pod, Some(node)),
                None => drop(self.queue.round.pop()),
            }
        }
        true
    }

    pub(super) fn sweep_unschedulable(&mut self) -> bool {
        let fits = std::mem::take(&mut self.queue.unswept)
            && self
                .unschedulable_in_order()
                .into_iter()
                .any(|class| self.node_for_first_unschedulable(class).is_some());
        if fits {
            self.set_clock(self.cluster.now + SWEEP_MS);
            self.queue.woken = true;
        }
        fits
    }

    fn unschedulable_in_order(&self) -> Vec<PodClassId> {
        let mut classes: Vec<_> = self.queue.unschedulable.keys().copied().collect();
        classes.sort_by_cached_key(|class| {
            (
                Reverse(self.cluster.classes[*class].class.priority),
                self.queue.unschedulable.get(class).and_then(|pods| pods.front().copied()),
            )
        });
        classes
    }

    fn node_for_first_unschedulable(&mut self, class: PodClassId) -> Option<(PodId, NodeId)> {
        let pods = self.queue.unschedulable.get_mut(&class)?;
        let still_waits = |pod: &PodId| {
            self.cluster.pods[*pod].status.awaits_node()
                && self.cluster.pods[*pod].status.class == class
        };
        while pods.front().is_some_and(|pod| !still_waits(pod)) {
            pods.pop_front();
        }
        let Some(&pod) = pods.front() else {
            self.queue.unschedulable.remove(&class);
            return None;
        };
        Some((pod, self.scheduler.decide(&self.cluster, pod, self.seed)?))
    }

    fn record_attempt(&mut self, pod: PodId, node: Option<NodeId>) {
        let (begin, status) = (self.events.len(), self.cluster.pods[pod].status);
        let decided_at = self.steps.len() as u32 + 1;
        self.emit(Event::PodChanged(
            pod,
            Status { node, decided_at, attempts: status.attempts + 1, ..status },
        ));
        if let Some(node) = node {
            self.provision_claims(pod, node);
            self.begin_starting(pod);
            self.review_toleration_of_newcomer(pod, node);
        }
        self.push_step(begin, StepKind::Scheduled { pod, node });
    }

    pub(super) fn provision_claims(&mut self, pod: PodId, node: NodeId) {
        for claim in unprovisioned_claims(&self.cluster, self.cluster.class_of(pod)) {
            if let Some(zone) = self.cluster.nodes[node].node.labels.get(keys::ZONE) {
                self.emit(Event::ClaimProvisioned(Box::new((claim, zone.clone()))));
            }
        }
    }

    fn warn_if_preempting(&mut self, pod: PodId) {
        let (class, priority) =
            (self.cluster.pods[pod].status.class, self.cluster.class_of(pod).priority);
        let has_lesser = priority > self.factory.lowest_priority;
        if has_lesser
            && self
                .scheduler
                .explain(&self.cluster, class)
                .failure
                .is_some_and(|failure| failure.would_preempt)
        {
            let instead = format!(
                "{} stays Pending here, where Kubernetes would evict pods of lower priority for it",
                self.cluster.pod_name(pod)
            );
            let span = self.cluster.pods[pod].facts.lines.spec;
            self.diagnostics.add(
                Diagnostic::not_simulated("The scheduler's preemption", &instead)
                    .at(Span { end: span.start + 4, ..span }),
            );
        }
    }

    /// The links of a chain that ends at a Pending pod among `pods`, if there is one.
    pub(super) fn pending_chain(&mut self, pods: &[PodId]) -> Option<Vec<String>> {
        let pod = pods.iter().copied().find(|pod| self.cluster.pods[*pod].status.awaits_node())?;
        let class = self.cluster.pods[pod].status.class;
        let mut chain = vec![format!("{} is Pending.", self.cluster.pods_heading(&[pod]))];
        let explanation = self.scheduler.explain(&self.cluster, class);
        if explanation.failure.is_some() {
            let cause = PendingCause::new(
                &self.cluster,
                self.scheduler.plan(&self.cluster, class),
                &explanation,
            );
            chain.push(cause.summary);
            chain.extend(cause.blockers.into_iter().take(1).map(|blocker| blocker.text));
        }
        Some(chain)
    }
}
