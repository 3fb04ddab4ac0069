//! Reports the rollouts that a command began and that cannot finish.

use std::collections::BTreeSet;

use super::context::spec_key;
use super::{
    ActionKind, Context, Controller, DueTimer, Notification, RunPhase, StepDescription, Timer,
    causes,
};
use crate::cluster::{Event, PodId, RevisionId, WorkloadId};
use crate::model::{Code, Diagnostic, Strategy, words};

const DEADLINE: Timer = Timer(0);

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
            let spec = &context.cluster.workloads[*id].spec;
            if let Some(seconds) = spec.progress_deadline_seconds() {
                context.after(i64::from(seconds) * 1000, DEADLINE, id.0);
            }
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        for id in due.subjects(WorkloadId) {
            check_slow_rollout(context, id, due.time);
        }
    }

    /// Nothing is rolled back: the controller only sets a condition, and keeps trying.
    fn conclude(&mut self, context: &mut Context) {
        let quiet_since = context.cluster.now;
        for id in std::mem::take(&mut self.watched) {
            let live = &context.cluster.workloads[id];
            let (spec, was_past_deadline) = (live.spec.clone(), live.past_deadline);
            let is_held = spec.update.paused || spec.update.strategy == Strategy::OnDelete;
            let (Some(wait), Some(current), false) =
                (context.cluster.rollout_wait(id), live.current, is_held)
            else {
                continue;
            };
            let mut chain = vec![format!("The rollout waits: {wait}.")];
            chain.extend(stall_cause(context, id, current));
            let mut description = StepDescription::new(
                ActionKind::Stuck,
                format!("The rollout of {} is stuck", spec.name),
                "It cannot go on, and nothing rolls it back.",
            );
            if let Some(seconds) = spec.progress_deadline_seconds()
                && !was_past_deadline
            {
                context.set_clock(quiet_since + i64::from(seconds) * 1000);
                context.emit(Event::PastDeadline(id, true));
                let deadline = words::duration(u64::from(seconds) * 1000);
                description.summary = format!(
                    "After {deadline} without progress the Deployment reports ProgressDeadlineExceeded. Nothing rolls it back."
                );
                description.output = vec![timed_out(context, current)];
            }
            context.stuck = Some(chain.join(" "));
            context.record_step(StepDescription { chain, ..description.of(id) });
        }
    }
}

fn timed_out(context: &Context, revision: RevisionId) -> String {
    let name = &context.cluster.revisions[revision].revision.name;
    format!("ProgressDeadlineExceeded: ReplicaSet {name:?} has timed out progressing.")
}

/// A rollout whose pods are slow to turn Ready can pass its deadline and still finish.
fn check_slow_rollout(context: &mut Context, id: WorkloadId, due: i64) {
    let (cluster, live) = (&context.cluster, &context.cluster.workloads[id]);
    let (Some(current), Some(seconds), false) =
        (live.current, live.spec.progress_deadline_seconds(), live.past_deadline)
    else {
        return;
    };
    let pods = &cluster.revisions[current].pods;
    let times = cluster
        .active(pods)
        .map(|pod| cluster.pods[pod].status.ready_since.unwrap_or(cluster.pods[pod].facts.created));
    let ends = times.max().unwrap_or(due) + i64::from(seconds) * 1000;
    let is_starting = |pod: &PodId| {
        let status = cluster.pods[*pod].status;
        !status.is_ready() && status.node.is_some_and(|node| cluster.nodes[node].is_running())
    };
    let Some(pod) = cluster.active(pods).find(is_starting) else { return };
    let delay = cluster.class_of(pod).spec.ready_delay_seconds();
    if delay == 0 || live.spec.update.paused {
        return;
    }
    if ends > due {
        return context.after(ends - cluster.now, DEADLINE, id.0);
    }
    let title = format!("The rollout of {} passes its progress deadline", live.spec.name);
    let summary = format!(
        "Its pods' probes wait {delay} s, so after {seconds} s without progress it reports ProgressDeadlineExceeded. The rollout goes on, but `rollout status` fails."
    );
    let warning = Diagnostic::warning(Code::ProgressDeadline, format!("{title}. {summary}"))
        .hint(format!("Set progressDeadlineSeconds well above {delay}."));
    context.diagnostics.add(warning.at(spec_key(live.spec.template.lines.spec)));
    context.set_clock(due);
    context.emit(Event::PastDeadline(id, true));
    context.record_step(StepDescription {
        output: vec![timed_out(context, current)],
        ..StepDescription::new(ActionKind::Scale, title, summary).of(id)
    });
}

fn stall_cause(context: &mut Context, id: WorkloadId, current: RevisionId) -> Vec<String> {
    if let Some(refusal) = &context.cluster.revisions[current].revision.template.refusal {
        return vec![format!("The API server refuses the new pods: {refusal}")];
    }
    if let Some(refusal) = context.refusal_of(id) {
        return vec![refusal.clone()];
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
    fn a_slow_rollout_passes_its_deadline_and_finishes() {
        // Two pods in turn take 1,002 s, but each one that turns Ready is progress.
        for (delay, is_late) in [(500, false), (900, true)] {
            let probe = format!("name: main, readinessProbe: {{initialDelaySeconds: {delay}}},");
            let web = workload("Deployment", "replicas: 2,", "").replace("name: main,", &probe);
            let rolled = TestCluster::new("ab", &web).apply(&web.replace("web:v1", "web:v2"));
            let step = "600: The rollout of web passes its progress deadline".to_owned();
            assert_eq!(rolled.steps(ActionKind::Scale).contains(&step), is_late);
            assert!(rolled.steps(ActionKind::Stuck).is_empty());
            assert!(rolled.cluster().workloads.iter().all(|(_, live)| !live.past_deadline));
        }
    }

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
