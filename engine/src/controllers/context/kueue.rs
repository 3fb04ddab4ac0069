//! What Kueue watches, and what its webhooks do to the pods of other controllers.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Context;
use crate::cluster::{Cluster, Event, JobKey, PodClass, PodId, QueuedJob, WorkloadId};
use crate::controllers::{ActionKind, StepDescription, StepKind};
use crate::model::{KUEUE_GATE, Labels, PodSpec};

#[derive(Clone, Default)]
pub struct KueueWatch {
    /// Workloads that are new, changed or failed.
    pub unread: BTreeSet<WorkloadId>,
    /// Queued workloads that have gained or lost a pod.
    pub touched: BTreeSet<WorkloadId>,
    pub nodes_changed: bool,
    /// The room on nodes, or the use of quota, has changed other than by an admission.
    pub is_stale: bool,
    /// A waiting job is worth another try.
    pub may_fit: bool,
    /// The workload just admitted, and the number of that step.
    pub starting: Option<(WorkloadId, usize)>,
    stopped: BTreeSet<PodId>,
}

impl KueueWatch {
    pub(super) fn notice(&mut self, cluster: &Cluster, event: &Event) {
        match event {
            Event::WorkloadSet(id, _) | Event::WorkloadFailed(id, _) => {
                self.unread.insert(*id);
            }
            _ if cluster.queued_jobs.is_empty() => {}
            Event::NodeSet(..) | Event::NodeDeleted(_) | Event::ReferencedObjectsSet(_) => {
                self.nodes_changed = true;
                self.wake();
            }
            Event::PodCreated(_, status) | Event::PodChanged(_, status) => {
                let class = &cluster.classes[status.class].class;
                let comes_or_goes = matches!(event, Event::PodCreated(..)) || !status.is_active();
                if comes_or_goes && cluster.is_queued(class.workload) {
                    self.touched.insert(class.workload);
                }
                if status.node.is_some() && !cluster.is_placed_by_kueue(class) {
                    self.is_stale = true;
                    self.may_fit |= status.presence().is_none();
                }
            }
            _ => {}
        }
    }

    pub fn wake(&mut self) {
        (self.is_stale, self.may_fit) = (true, true);
    }
}

impl Context {
    /// `None` takes it out of its queue.
    pub(crate) fn set_queued_job(&mut self, key: JobKey, job: Option<QueuedJob>) {
        self.emit(Event::QueuedJobSet(Box::new((key, job.map(Rc::new)))));
    }

    pub(super) fn gate_for_kueue(&self, workload: WorkloadId, spec: &mut PodSpec) {
        if self.cluster.is_queued(workload) && !spec.gates.iter().any(|gate| gate == KUEUE_GATE) {
            spec.gates.push(KUEUE_GATE.into());
        }
    }

    /// Gives a gated pod its final labels and spec, and hands it to the scheduler.
    pub(crate) fn ungate(&mut self, pod: PodId, labels: Labels, mut spec: PodSpec) {
        spec.gates.retain(|gate| gate != KUEUE_GATE);
        let class =
            PodClass { labels, spec: spec.into(), ..(**self.cluster.class_of(pod)).clone() };
        let class = self.intern(class);
        self.change_pod(pod, |status| status.class = class);
        self.enqueue(pod);
    }

    /// Deletes a pod because its job is suspended, which is no failure of the job.
    pub(crate) fn stop_for_kueue(&mut self, pod: PodId) {
        self.kueue.stopped.insert(pod);
        self.delete_pod(pod);
    }

    pub(crate) fn is_stopped_by_kueue(&self, pod: PodId) -> bool {
        self.kueue.stopped.contains(&pod)
    }

    /// Makes the creation and binding of a job's pods part of the step that admitted it, so that
    /// they move as one. Returns false for any other step.
    pub(super) fn join_admission_step(&mut self, what: &StepKind) -> bool {
        let latest = self.steps.len();
        let Some((workload, _)) = self.kueue.starting.filter(|(_, step)| *step == latest) else {
            return false;
        };
        let bound = match what {
            StepKind::Scheduled { pod, node: Some(_) }
                if self.cluster.pods[*pod].facts.workload == workload =>
            {
                self.change_pod(*pod, |status| status.decided_at = latest as u32);
                Some(*pod)
            }
            StepKind::Described(own) if is_creation(own, workload) => None,
            _ => return false,
        };
        let Some(step) = self.steps.last_mut() else { return false };
        (step.begin, step.end) = (self.events.len() as u32, self.events.len() as u32);
        if let StepKind::Described(description) = &mut step.what {
            description.pods.extend(bound);
        }
        true
    }
}

fn is_creation(step: &StepDescription, workload: WorkloadId) -> bool {
    step.kind == ActionKind::Create && step.workload == Some(workload)
}
