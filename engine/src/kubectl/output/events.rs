//! The Kubernetes Events that the steps so far would have recorded.

use super::RunAtStep;
use crate::controllers::{InvolvedObject, KubernetesEvent, StepKind};
use crate::simulation::Replay;

/// Only the latest are listed, since each failure's text has to be worked out.
const MOST: usize = 300;
const LONGEST_MESSAGE: usize = 1024;

pub struct TimedEvent {
    pub time: i64,
    pub record: KubernetesEvent,
}

/// Oldest first.
pub fn events(
    RunAtStep { run, cluster, step }: RunAtStep,
    is_wanted: impl Fn(InvolvedObject) -> bool,
) -> Vec<TimedEvent> {
    let has_events = |what: &StepKind| match what {
        StepKind::Scheduled { pod, .. } => is_wanted(InvolvedObject::Pod(*pod)),
        StepKind::Described(description) => {
            description.records.iter().any(|record| is_wanted(record.about))
        }
    };
    let steps: Vec<_> = run.steps()[..step as usize]
        .iter()
        .rev()
        .filter(|step| has_events(&step.what))
        .take(MOST)
        .collect();
    let (mut replay, mut found) = (Replay::default(), Vec::new());
    for step in steps.into_iter().rev() {
        let records = match step.what {
            StepKind::Described(ref description) => description
                .records
                .iter()
                .filter(|record| is_wanted(record.about))
                .cloned()
                .collect(),
            StepKind::Scheduled { pod, node: Some(node) } => {
                let message = format!(
                    "Successfully assigned {} to {}",
                    cluster.pod_key(pod),
                    cluster.node_name(node)
                );
                vec![KubernetesEvent::normal("Scheduled", InvolvedObject::Pod(pod), message)]
            }
            StepKind::Scheduled { pod, node: None } => {
                replay.seek(run, step.begin as usize);
                let failure = replay.scheduler.explain_pod(&replay.cluster, pod).failure;
                Vec::from_iter(failure.map(|failure| failed_scheduling(pod, failure.message)))
            }
        };
        found.extend(records.into_iter().map(|record| TimedEvent { time: step.time, record }));
    }
    found
}

pub fn failed_scheduling(pod: crate::cluster::PodId, mut message: String) -> KubernetesEvent {
    if message.len() > LONGEST_MESSAGE {
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE - 4));
        message += " ...";
    }
    KubernetesEvent {
        warning: true,
        reason: "FailedScheduling",
        about: InvolvedObject::Pod(pod),
        message,
    }
}

impl TimedEvent {
    pub fn kind(&self) -> &'static str {
        if self.record.warning { "Warning" } else { "Normal" }
    }
}
