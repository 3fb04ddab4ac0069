//! What Kueue does to the pods of other controllers.

use std::rc::Rc;

use super::Context;
use crate::cluster::{Event, JobKey, PodClass, PodId, QueuedJob, WorkloadId};
use crate::controllers::{ActionKind, StepDescription, StepKind};
use crate::model::{KUEUE_GATE, Labels, PodSpec};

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
        let spec = self.classes.specs.share(spec);
        let class =
            self.intern(PodClass { labels, spec, ..(**self.cluster.class_of(pod)).clone() });
        self.change_pod(pod, |status| status.class = class);
        self.enqueue(pod);
    }

    /// Deletes a pod because its job is suspended, which is no failure of the job.
    pub(crate) fn suspend_pod(&mut self, pod: PodId) {
        self.suspended_pods.insert(pod);
        self.delete_pod(pod);
    }

    pub(crate) fn is_suspended_pod(&self, pod: PodId) -> bool {
        self.suspended_pods.contains(&pod)
    }

    /// Makes the creation and binding of a job's pods part of the step that admitted it, so that
    /// they move as one. Returns false for any other step.
    pub(super) fn join_open_step(&mut self, what: &StepKind) -> bool {
        let latest = self.steps.len();
        let Some((workload, _)) = self.open_step.filter(|(_, step)| *step == latest) else {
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
