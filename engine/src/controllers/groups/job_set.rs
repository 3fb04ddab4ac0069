//! JobSets: several Jobs that fail and restart together.

use std::collections::{BTreeMap, BTreeSet};

use super::losses::{self, Losses};
use super::members;
use crate::cluster::{PodId, WorkloadId};
use crate::controllers::{Context, Controller, DueTimer, Timer, job};
use crate::model::{GroupKey, Kind, PodFailureAction, words};

const BACK_OFF_ENDS: Timer = Timer(0);

/// Mirrors `JobSetReconciler.reconcile` and `executeFailurePolicy`, and the job controller for
/// each of the set's Jobs.
#[derive(Clone, Default)]
pub struct JobSetController {
    losses: Losses,
    sets: BTreeMap<WorkloadId, SetStatus>,
}

#[derive(Clone, Default)]
struct SetStatus {
    restarts: u32,
    /// The Jobs that have lost a pod since the last restart.
    jobs: BTreeMap<GroupKey, JobStatus>,
    /// The Jobs of the last attempt, each of which is made again once its pods are gone.
    leaving: BTreeSet<GroupKey>,
}

#[derive(Clone, Default)]
struct JobStatus {
    /// The lost pods that count against `backoffLimit`.
    failures: u32,
    /// Ignored ones too, which still lengthen the back-off.
    losses: u32,
    back_off_ends: i64,
}

impl Controller for JobSetController {
    fn manages(&self, kind: Kind) -> bool {
        kind == Kind::JobSet
    }

    fn sync(&mut self, context: &mut Context, id: WorkloadId) {
        let revisions = members::roll_to_templates(context, id);
        let workload = context.cluster.workloads[id].spec.clone();
        if workload.groups.has_ended || losses::has_failed(&context.cluster, id) {
            return;
        }
        let (lost, status) = (self.losses.take(context, id), self.sets.entry(id).or_default());
        if let Some(cause) = lost.into_iter().find_map(|pod| status.judge(context, id, pod)) {
            return self.restart_or_fail(context, id, &cause);
        }
        let (mut created, mut surplus) = (Vec::new(), Vec::new());
        for group in context.cluster.groups(id) {
            let parts = members::parts(&workload, &revisions, &group, status.restarts);
            surplus.extend(members::surplus(&context.cluster, &group, &parts));
            if group.pods.is_empty() {
                status.leaving.remove(&group.key);
            }
            let back_off_ends = status.jobs.get(&group.key).map_or(0, |job| job.back_off_ends);
            if back_off_ends <= context.cluster.now && !status.leaving.contains(&group.key) {
                created.extend(parts.iter().flat_map(|part| part.fill(context, &group)));
            }
        }
        let summary = match status.jobs.is_empty() {
            true => "Each Job of the set makes as many pods as its parallelism asks for.",
            false => "A Job replaces a lost pod after a back-off, which doubles with each loss.",
        };
        context.record_creation(id, created, summary.into());
        if context.may_delete() {
            self.losses.shrink(context, id, surplus, "The JobSet now wants fewer pods.");
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        for id in due.subjects(WorkloadId) {
            let mut jobs = self.sets.get(&id).into_iter().flat_map(|set| set.jobs.values());
            if jobs.any(|job| job.back_off_ends == due.time) {
                context.set_clock(due.time);
                context.dirty.insert(id);
            }
        }
    }
}

impl JobSetController {
    fn restart_or_fail(&mut self, context: &mut Context, id: WorkloadId, cause: &str) {
        let (live, status) = (&context.cluster.workloads[id], self.sets.entry(id).or_default());
        let most = live.spec.groups.max_restarts;
        status.jobs.clear();
        if status.restarts >= most {
            let allowed = words::count(most, "restart");
            let cause = format!("{cause} The set's failurePolicy allows {allowed}.");
            return self.losses.fail(context, id, &cause);
        }
        status.restarts += 1;
        status.leaving = context.cluster.groups(id).into_iter().map(|group| group.key).collect();
        let title = format!("The JobSet {} restarts", live.spec.name);
        let summary = format!(
            "{cause} The set makes every Job again once its pods are gone, in restart {} of {most}.",
            status.restarts
        );
        let pods = context.cluster.active(&live.pods).collect();
        self.losses.delete(context, id, pods, (title, summary));
        context.dirty.insert(id);
    }
}

impl SetStatus {
    /// Returns why the pod's Job fails, if it does.
    fn judge(&mut self, context: &mut Context, id: WorkloadId, pod: PodId) -> Option<String> {
        let cluster = &context.cluster;
        let key = cluster.group_of(pod).filter(|key| !self.leaving.contains(key))?;
        let limit = cluster.role_of(pod)?.job?.backoff_limit;
        let name = cluster.workloads[id].spec.group_name(&key);
        let action = job::failure_action(context, pod);
        let status = self.jobs.entry(key).or_default();
        status.losses += 1;
        status.failures += u32::from(action != PodFailureAction::Ignore);
        if action == PodFailureAction::FailJob {
            return Some(format!(
                "The Job {name} fails by a FailJob rule of its podFailurePolicy."
            ));
        }
        if status.failures > limit {
            let lost = words::count(status.failures, "pod");
            return Some(format!(
                "The Job {name} has lost {lost}, and its backoffLimit allows {limit}."
            ));
        }
        let delay = job::back_off_ms(status.losses);
        status.back_off_ends = context.cluster.now + delay;
        context.after(delay, BACK_OFF_ENDS, id.0);
        None
    }
}
