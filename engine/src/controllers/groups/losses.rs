//! Tells the pods that a workload has lost from those that its controller deleted.

use std::collections::{BTreeMap, BTreeSet};

use crate::cluster::{Cluster, Event, Failure, PodId, WorkloadId};
use crate::controllers::context::spec_key;
use crate::controllers::{ActionKind, Context, StepDescription};
use crate::model::{Code, Diagnostic, Phase};

/// The pods of each workload that are no longer active, and that need no further answer.
#[derive(Clone, Default)]
pub struct Losses(BTreeMap<WorkloadId, BTreeSet<PodId>>);

impl Losses {
    /// The pods lost since the last call. Those that the input shows as lost do not count.
    pub fn take(&mut self, context: &Context, id: WorkloadId) -> Vec<PodId> {
        let (cluster, is_first_call) = (&context.cluster, !self.0.contains_key(&id));
        let seen = self.0.entry(id).or_default();
        let pods = cluster.workloads[id].pods.iter().copied();
        let unseen = pods.filter(|pod| is_lost(cluster, *pod) && seen.insert(*pod));
        let lost = unseen.filter(|pod| !context.is_suspended_pod(*pod)).collect();
        if is_first_call { Vec::new() } else { lost }
    }

    /// Deletes pods in one step.
    pub fn delete(
        &mut self,
        context: &mut Context,
        id: WorkloadId,
        pods: Vec<PodId>,
        (title, summary): (String, String),
    ) {
        self.0.entry(id).or_default().extend(&pods);
        pods.iter().for_each(|pod| context.delete_pod(*pod));
        let step = StepDescription::new(ActionKind::Delete, title, summary);
        context.record_step(step.of(id).about(pods));
    }

    /// Deletes the pods that the workload no longer wants.
    pub fn shrink(&mut self, context: &mut Context, id: WorkloadId, pods: Vec<PodId>, why: &str) {
        self.0.entry(id).or_default().extend(&pods);
        context.delete_and_record(id, pods, why);
    }

    /// Deletes every pod of a workload that has run out of restarts.
    pub fn fail(&mut self, context: &mut Context, id: WorkloadId, cause: &str) {
        let workload = context.cluster.workloads[id].spec.clone();
        let title = format!("The {} {} fails", workload.kind.api_kind(), workload.name);
        let summary = format!("{cause} It deletes its other pods and makes no more.");
        let sentence = format!("{title}. {summary}");
        let warning = Diagnostic::warning(Code::JobFailed, &sentence);
        context.diagnostics.add(warning.at(spec_key(workload.template.lines.spec)));
        context
            .emit(Event::WorkloadFailed(id, Some(Box::new(Failure::JobFailed(sentence.into())))));
        let pods = context.cluster.active(&context.cluster.workloads[id].pods).collect();
        self.delete(context, id, pods, (title, summary));
    }
}

/// A Job that waits for failed pods counts a loss only once the pod is gone.
fn is_lost(cluster: &Cluster, pod: PodId) -> bool {
    let status = &cluster.pods[pod].status;
    let waits =
        || cluster.role_of(pod).and_then(|role| role.job).is_some_and(|job| job.waits_for_failed);
    status.gone || status.phase == Phase::Failed || status.terminating && !waits()
}

/// Frees the names of pods that the input shows as Failed.
pub fn remove_failed(context: &mut Context, id: WorkloadId) {
    let pods = context.cluster.workloads[id].pods.iter().copied();
    let failed: Vec<_> =
        pods.filter(|pod| context.cluster.pods[*pod].status.phase == Phase::Failed).collect();
    failed.into_iter().for_each(|pod| context.remove_pod(pod));
}

pub fn has_failed(cluster: &Cluster, id: WorkloadId) -> bool {
    matches!(cluster.workloads[id].failure, Some(Failure::JobFailed(_)))
}
