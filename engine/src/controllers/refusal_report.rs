//! Reports the workloads whose pods are still refused once the cluster is quiet.

use super::context::spec_key;
use super::{ActionKind, Context, Controller, InvolvedObject, KubernetesEvent, StepDescription};
use crate::cluster::{Event, Failure, WorkloadId};
use crate::model::{Code, Diagnostic};

/// Mirrors the ReplicaFailure condition. A refusal that passes, as in a rollout at its quota, is
/// not reported.
#[derive(Clone, Default)]
pub struct RefusalReport {
    reported: Vec<WorkloadId>,
}

impl Controller for RefusalReport {
    fn conclude(&mut self, context: &mut Context) {
        for id in std::mem::take(&mut self.reported) {
            let failure = &context.cluster.workloads[id].failure;
            if context.refusal_of(id).is_none() && matches!(failure, Some(Failure::PodsRefused(_)))
            {
                context.emit(Event::WorkloadFailed(id, None));
            }
        }
        for (id, refusal) in context.admission.refused.clone() {
            self.reported.push(id);
            let (live, failure) =
                (&context.cluster.workloads[id], Failure::PodsRefused(refusal.as_str().into()));
            if live.failure.as_ref() == Some(&failure) {
                continue;
            }
            let title = format!("New pods of {} are refused", live.spec.name);
            let warning = Diagnostic::warning(Code::PodsRefused, &refusal);
            context.diagnostics.add(warning.at(spec_key(live.spec.template.lines.spec)));
            context.emit(Event::WorkloadFailed(id, Some(Box::new(failure))));
            let about = InvolvedObject::Workload(id);
            let record = KubernetesEvent::normal("FailedCreate", about, refusal.clone());
            context.record_step(StepDescription {
                records: vec![KubernetesEvent { warning: true, ..record }],
                ..StepDescription::new(ActionKind::Create, title, refusal).of(id)
            });
        }
    }
}
