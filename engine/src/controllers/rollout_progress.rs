//! Reports the rollouts that a command began and that cannot finish.

use std::collections::BTreeSet;

use super::{ActionKind, Context, Controller, Notification, RunPhase, StepDescription, causes};
use crate::cluster::{Event, RevisionId, WorkloadId};
use crate::model::{Strategy, words};

/// Mirrors `DeploymentController.syncRolloutStatus`, and `kubectl rollout status` for other kinds.
#[derive(Clone, Default)]
pub struct RolloutProgress {
    /// The workloads whose rollout the current command waits for.
    watched: BTreeSet<WorkloadId>,
}

impl Controller for RolloutProgress {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        if let Notification::RolloutBegan(id) = notification
            && context.phase == RunPhase::Commands
        {
            self.watched.insert(*id);
        }
    }

    /// Nothing is rolled back: the controller only sets a condition, and keeps trying.
    fn conclude(&mut self, context: &mut Context) {
        let quiet_since = context.cluster.now;
        for id in std::mem::take(&mut self.watched) {
            let live = context.cluster.workloads[id].clone();
            let is_held =
                live.spec.update.paused || live.spec.update.strategy == Strategy::OnDelete;
            let (Some(wait), Some(current), false) =
                (context.cluster.rollout_wait(id), live.current, is_held)
            else {
                continue;
            };
            let mut chain = vec![format!("The rollout waits: {wait}.")];
            chain.extend(stall_cause(context, id, current));
            let mut description = StepDescription::new(
                ActionKind::Stuck,
                format!("The rollout of {} is stuck", live.spec.name),
                "It cannot go on, and nothing rolls it back.",
            );
            if let Some(seconds) = live.spec.progress_deadline_seconds()
                && !live.past_deadline
            {
                context.set_clock(quiet_since + i64::from(seconds) * 1000);
                context.emit(Event::PastDeadline(id, true));
                let deadline = words::duration(u64::from(seconds) * 1000);
                description.summary = format!(
                    "After {deadline} without progress the Deployment reports ProgressDeadlineExceeded. Nothing rolls it back."
                );
                description.output = vec![format!(
                    "ProgressDeadlineExceeded: ReplicaSet {:?} has timed out progressing.",
                    context.cluster.revisions[current].revision.name
                )];
            }
            context.stuck = Some(chain.join(" "));
            context.record_step(StepDescription { chain, ..description.of(id) });
        }
    }
}

fn stall_cause(context: &mut Context, id: WorkloadId, current: RevisionId) -> Vec<String> {
    if let Some(refusal) = &context.cluster.revisions[current].revision.template.refusal {
        return vec![format!("The API server refuses the new pods: {refusal}")];
    }
    let pods = [
        context.cluster.revisions[current].pods.clone(),
        context.cluster.workloads[id].pods.clone(),
    ]
    .concat();
    causes::pending_chain(context, &pods)
        .or_else(|| causes::unready_chain(context, &pods))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use crate::controllers::ActionKind;
    use crate::controllers::testing::{TestCluster, workload};

    #[test]
    fn only_a_rollout_that_cannot_finish_is_reported() {
        const NO_NODE: &str = "nodeSelector: {disk: none},";
        let cases: [(_, _, _, &[&str]); 4] = [
            ("Deployment", "", "hostNetwork: true,", &[]),
            ("Deployment", "", NO_NODE, &["600: The rollout of web is stuck"]),
            (
                "Deployment",
                "progressDeadlineSeconds: 30,",
                NO_NODE,
                &["30: The rollout of web is stuck"],
            ),
            ("StatefulSet", "updateStrategy: {type: OnDelete},", NO_NODE, &[]),
        ];
        for (kind, fields, change, steps) in cases {
            let rolled = TestCluster::new("ab", &workload(kind, fields, ""))
                .apply(&workload(kind, fields, change));
            assert_eq!(rolled.steps(ActionKind::Stuck), steps, "{kind} {fields} {change}");
        }
    }
}
