//! Jobs, whose pods never finish here. A CronJob is one Job.

use std::collections::{BTreeMap, BTreeSet};

use super::context::spec_key;
use super::{
    ActionKind, Context, Controller, DueTimer, InvolvedObject, KubernetesEvent, StepDescription,
    Timer,
};
use crate::cluster::{Cluster, Event, Failure, PodId, RevisionId, Status, WorkloadId};
use crate::model::{
    Code, Diagnostic, ExitCodes, JobSpec, Kind, KindSpec, Labels, Phase, PodFailureAction,
    PodFailureRule, StableHash, keys, words,
};

/// The first lost pod is replaced after this long, and each further one doubles it.
const BACK_OFF_MS: i64 = 10_000;
const LONGEST_BACK_OFF_MS: i64 = 600_000;
const BACK_OFF_ENDS: Timer = Timer(0);
/// What the containers of a stopped pod are assumed to exit with: they were killed.
const EXIT_CODE: i64 = 137;

/// Mirrors the job controller's `syncJob` and `manageJob`.
#[derive(Clone, Default)]
pub struct JobController {
    jobs: BTreeMap<WorkloadId, JobStatus>,
}

#[derive(Clone, Default)]
struct JobStatus {
    /// The lost pods that have been judged, and those that the input shows as lost.
    seen: BTreeSet<PodId>,
    /// Those that count against `backoffLimit`.
    failures: u32,
    /// Ignored ones too, which still lengthen the back-off.
    losses: u32,
    failures_by_index: BTreeMap<u32, u32>,
    failed_indexes: BTreeSet<u32>,
    back_off_ends: Option<i64>,
    has_failed: bool,
}

/// The reason of a Job's Failed condition, and its cause in words.
type JobFailure = (&'static str, String);

impl Controller for JobController {
    fn manages(&self, kind: Kind) -> bool {
        matches!(kind, Kind::Job | Kind::CronJob)
    }

    fn sync(&mut self, context: &mut Context, id: WorkloadId) {
        let Some(job) = job_spec(&context.cluster, id) else { return };
        let status = self.jobs.entry(id).or_insert_with(|| {
            context.roll_to_template(id);
            let seen = lost_pods(&context.cluster, id, job).collect();
            JobStatus { seen, failures: job.failed, ..JobStatus::default() }
        });
        if status.has_failed {
            return;
        }
        if let Err(failure) = status.judge_losses(context, id, job) {
            status.has_failed = true;
            fail(context, id, failure);
        } else if status.back_off_ends.is_none() {
            let summary = "The Job makes as many pods as its parallelism asks for.";
            status.create_pods(context, id, job, summary.into());
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        for id in due.subjects(WorkloadId) {
            let (Some(status), Some(job)) =
                (self.jobs.get_mut(&id), job_spec(&context.cluster, id))
            else {
                continue;
            };
            if status.back_off_ends.take_if(|end| *end == due.time).is_some() && !status.has_failed
            {
                context.set_clock(due.time);
                status.create_pods(context, id, job, status.replacement_summary(job));
            }
        }
    }
}

impl JobStatus {
    fn judge_losses(
        &mut self,
        context: &mut Context,
        id: WorkloadId,
        job: JobSpec,
    ) -> Result<(), JobFailure> {
        let live = &context.cluster.workloads[id];
        if live.pods.len() == live.counts.active as usize + self.seen.len() {
            return Ok(());
        }
        let unseen = lost_pods(&context.cluster, id, job).filter(|pod| self.seen.insert(*pod));
        let lost: Vec<_> = unseen.filter(|pod| !context.is_suspended_pod(*pod)).collect();
        let mut streak = 0;
        for &pod in &lost {
            streak = streak.max(self.judge(context, pod, job)?);
        }
        if !lost.is_empty() {
            self.check_limits(job)?;
            let delay = back_off_ms(streak);
            self.back_off_ends = Some(context.cluster.now + delay);
            context.after(delay, BACK_OFF_ENDS, id.0);
        }
        Ok(())
    }

    /// Returns the number of losses that the back-off follows: the Job's, or the index's.
    fn judge(
        &mut self,
        context: &mut Context,
        pod: PodId,
        job: JobSpec,
    ) -> Result<u32, JobFailure> {
        let action = failure_action(context, pod);
        if action == PodFailureAction::FailJob {
            let name = context.cluster.pod_title(pod);
            let cause =
                format!("The loss of {name} matches a FailJob rule of its podFailurePolicy.");
            return Err(("PodFailurePolicy", cause));
        }
        let counted = u32::from(action != PodFailureAction::Ignore);
        self.failures = self.failures.saturating_add(counted);
        self.losses += 1;
        let Some((limit, index)) = job.backoff_limit_per_index.zip(index_of(&context.cluster, pod))
        else {
            return Ok(self.losses);
        };
        let failures = self.failures_by_index.entry(index).or_default();
        *failures += counted;
        if *failures > limit || action == PodFailureAction::FailIndex {
            self.failed_indexes.insert(index);
        }
        Ok(*failures)
    }

    fn check_limits(&self, job: JobSpec) -> Result<(), JobFailure> {
        let indexes = self.failed_indexes.len() as u32;
        if self.failures > job.backoff_limit {
            let (lost, limit) = (words::count(self.failures, "pod"), job.backoff_limit);
            let cause = format!("It has lost {lost}, and its backoffLimit allows {limit}.");
            Err(("BackoffLimitExceeded", cause))
        } else if let Some(most) = job.max_failed_indexes.filter(|most| indexes > *most) {
            let cause = format!("maxFailedIndexes allows {most}, and the count is {indexes}.");
            Err(("MaxFailedIndexesExceeded", cause))
        } else if indexes > 0 && job.completions == Some(indexes) {
            Err(("FailedIndexes", "Every index has failed.".into()))
        } else {
            Ok(())
        }
    }

    fn replacement_summary(&self, job: JobSpec) -> String {
        let summary = "The Job replaces a lost pod after a back-off, which doubles with each loss.";
        match job.backoff_limit_per_index {
            Some(_) => summary.into(),
            None => format!(
                "{summary} It counts {} as failed, and its backoffLimit allows {}.",
                self.failures, job.backoff_limit
            ),
        }
    }

    fn create_pods(&self, context: &mut Context, id: WorkloadId, job: JobSpec, summary: String) {
        let live = &context.cluster.workloads[id];
        let spec = live.spec.clone();
        if live.counts.active >= spec.total_replicas() {
            return;
        }
        context.roll_to_template(id);
        let mut pods = Vec::new();
        for (template, count) in spec.templates() {
            let revision = context.ensure_revision(id, template.clone());
            pods.extend(self.create_missing(context, revision, count, job));
        }
        context.record_creation(id, pods, summary);
    }

    /// Pods of the same template's earlier revisions count too.
    fn create_missing(
        &self,
        context: &mut Context,
        id: RevisionId,
        count: u32,
        job: JobSpec,
    ) -> Vec<PodId> {
        let (cluster, revision) =
            (&context.cluster, context.cluster.revisions[id].revision.clone());
        let kept: Vec<_> = cluster.workloads[revision.workload]
            .revisions
            .iter()
            .map(|id| &cluster.revisions[*id])
            .filter(|live| live.revision.template.name == revision.template.name)
            .flat_map(|live| live.pods.iter().copied())
            .filter(|pod| !is_lost(&cluster.pods[*pod].status, job))
            .collect();
        let missing = (count as usize).saturating_sub(kept.len());
        if missing == 0 {
            return Vec::new();
        }
        let uid = StableHash::of(&revision.name).letters(12);
        let add_labels = |labels: &mut Labels| {
            keys::JOB_NAMES.iter().for_each(|key| labels.set(*key, revision.name.clone()));
            keys::JOB_UIDS.iter().for_each(|key| labels.set(*key, &uid));
        };
        if !job.indexed {
            let class = context.class_of_revision(id, Vec::new(), &add_labels);
            return (0..missing).map_while(|_| context.create_replica(id, class, None)).collect();
        }
        let taken: BTreeSet<_> =
            kept.into_iter().filter_map(|pod| index_of(cluster, pod)).collect();
        let create = |index: u32| {
            let class = context.class_of_revision(id, Vec::new(), &|labels| {
                add_labels(labels);
                labels.set(keys::COMPLETION_INDEX, index.to_string());
            });
            context.create_replica(id, class, None)
        };
        (0..job.completions.unwrap_or(u32::MAX))
            .filter(|index| !taken.contains(index) && !self.failed_indexes.contains(index))
            .take(missing)
            .map_while(create)
            .collect()
    }
}

pub(super) fn back_off_ms(losses: u32) -> i64 {
    let doublings = 2i64.saturating_pow(losses.saturating_sub(1));
    BACK_OFF_MS.saturating_mul(doublings).min(LONGEST_BACK_OFF_MS)
}

fn job_spec(cluster: &Cluster, id: WorkloadId) -> Option<JobSpec> {
    match cluster.workloads[id].spec.kind_spec {
        KindSpec::Job(job) | KindSpec::CronJob(job) => Some(job),
        _ => None,
    }
}

fn index_of(cluster: &Cluster, pod: PodId) -> Option<u32> {
    cluster.class_of(pod).labels.get(keys::COMPLETION_INDEX)?.parse().ok()
}

/// Mirrors `isPodFailed`.
fn is_lost(status: &Status, job: JobSpec) -> bool {
    status.gone || status.phase.is_finished() || status.terminating && !job.waits_for_failed
}

fn lost_pods(cluster: &Cluster, id: WorkloadId, job: JobSpec) -> impl Iterator<Item = PodId> {
    let pods = cluster.workloads[id].pods.iter().copied();
    pods.filter(move |pod| is_lost(&cluster.pods[*pod].status, job))
}

/// Mirrors `matchPodFailurePolicy`: the first rule that matches decides.
pub(super) fn failure_action(context: &mut Context, pod: PodId) -> PodFailureAction {
    let (cluster, live) = (&context.cluster, &context.cluster.pods[pod]);
    let (workload, node) = (
        &cluster.workloads[live.facts.workload].spec,
        live.status.node.map(|id| &cluster.nodes[id]),
    );
    let is_disrupted = context.is_disruption_target(pod) || node.is_some_and(|node| !node.exists);
    // Only a kubelet reports exit codes.
    let has_exited =
        live.status.phase == Phase::Running && node.is_some_and(|node| node.is_running());
    let mut assumes_code = false;
    let mut matches = |rule: &PodFailureRule| match &rule.on_exit_codes {
        Some(ExitCodes { container, is_in, values }) => {
            let mut names = cluster.class_of(pod).spec.containers.iter().map(|own| &own.name);
            assumes_code |= has_exited;
            has_exited
                && container.as_ref().is_none_or(|name| names.any(|own| own == name))
                && values.contains(&EXIT_CODE) == *is_in
        }
        None => rule.on_disruption && is_disrupted,
    };
    let rules = cluster.role_of(pod).map_or(&workload.failure_rules, |role| &role.failure_rules);
    let action = rules.iter().find(|rule| matches(rule)).map(|rule| rule.action);
    if assumes_code {
        let note = format!(
            "For its podFailurePolicy, the containers of a stopped pod of {} are assumed to exit with {EXIT_CODE}.",
            workload.name
        );
        context
            .diagnostics
            .add(Diagnostic::note(Code::Assumed, note).at(spec_key(live.facts.lines.spec)));
    }
    action.unwrap_or_default()
}

fn fail(context: &mut Context, id: WorkloadId, (reason, cause): JobFailure) {
    let live = &context.cluster.workloads[id];
    let (spec, pods) = (live.spec.clone(), context.cluster.active(&live.pods).collect::<Vec<_>>());
    let title = format!("The Job {} fails", spec.name);
    let summary = format!("{cause} It deletes its other pods and makes no more.");
    let sentence = format!("{title} with {reason}. {summary}");
    let mut warning = Diagnostic::warning(Code::JobFailed, &sentence);
    if spec.failure_rules.is_empty() {
        warning = warning.hint(
            "A podFailurePolicy that ignores the condition DisruptionTarget keeps evictions from counting.",
        );
    }
    context.diagnostics.add(warning.at(spec_key(spec.template.lines.spec)));
    context.emit(Event::WorkloadFailed(id, Some(Box::new(Failure::JobFailed(sentence.into())))));
    pods.iter().for_each(|pod| context.delete_pod(*pod));
    let record = KubernetesEvent::normal(reason, InvolvedObject::Workload(id), cause);
    context.record_step(StepDescription {
        records: vec![KubernetesEvent { warning: true, ..record }],
        ..StepDescription::new(ActionKind::Delete, title, summary).of(id).about(pods)
    });
}

#[cfg(test)]
mod tests {
    use crate::cluster::{PodId, WorkloadId};
    use crate::controllers::ActionKind;
    use crate::controllers::testing::{TestCluster, read, workload};
    use crate::model::{PodSet, Template};

    #[test]
    fn each_template_gets_its_own_count_of_pods() {
        let mut objects = read(&workload("Job", "parallelism: 3,", ""));
        let job = &mut objects.workloads[0];
        let leader = Template { name: "leader".into(), ..(*job.template).clone() };
        job.other_templates.push(PodSet { count: 1, template: leader.into() });
        let running = TestCluster::with_objects("a", objects);
        let after = running.then(|plane| plane.change(|context| context.delete_pod(PodId(3))));
        let cluster = after.cluster();
        let sizes: Vec<_> = cluster
            .revisions
            .iter()
            .map(|(_, live)| (live.revision.name.as_str(), live.pods.len(), live.counts.active))
            .collect();
        assert_eq!(sizes, [("web", 3, 3), ("web-leader", 2, 1)]);
        assert_eq!((cluster.wanted_pods(WorkloadId(0)), cluster.updated(WorkloadId(0))), (4, 4));
    }

    #[test]
    fn a_lost_pod_is_replaced_after_the_back_off() {
        for (fields, pods) in [("parallelism: 3,", 3), ("parallelism: 3, completions: 2,", 2)] {
            let job = TestCluster::new("a", &workload("Job", fields, ""));
            let after = job.then(|plane| plane.change(|context| context.delete_pod(PodId(0))));
            assert_eq!(
                after.steps(ActionKind::Create),
                [format!("10: Pod {} is created", pods + 1)]
            );
            assert_eq!(after.pods_by_node(), [pods]);
        }
    }

    #[test]
    fn earlier_failures_count_against_the_limit() {
        for (failed, pods) in [(5, 2), (6, 0)] {
            let job = workload("Job", "parallelism: 2,", "")
                .replace("kind: Job,", &format!("kind: Job, status: {{failed: {failed}}},"));
            let job = TestCluster::new("a", &job);
            let after = job.then(|plane| plane.change(|context| context.delete_pod(PodId(0))));
            assert_eq!(after.pods_by_node(), [pods]);
        }
    }

    #[test]
    fn the_back_off_doubles_until_the_job_fails() {
        let mut job = TestCluster::new("a", &workload("Job", "backoffLimit: 3,", ""));
        let steps: [&[&str]; 4] =
            [&["10: Pod 2 is created"], &["20: Pod 3 is created"], &["40: Pod 4 is created"], &[]];
        for (pod, created) in (0..).zip(steps) {
            job = job.then(|plane| plane.change(|context| context.delete_pod(PodId(pod))));
            assert_eq!(job.steps(ActionKind::Create), created);
        }
        assert_eq!(job.steps(ActionKind::Delete), ["0: The Job web fails"]);
    }
}
