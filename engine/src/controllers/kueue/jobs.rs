//! Which workloads Kueue manages, and what it queues for each. Mirrors the job framework's
//! `ApplyDefaultLocalQueue` and `ReconcileGenericJob`.

use std::collections::BTreeMap;

use super::{adoption, queues, steps};
use crate::cluster::{
    Cluster, Failure, JobKey, PodId, QueueState, QueuedJob, QueuedPodSet, WorkloadId,
};
use crate::controllers::context::spec_key;
use crate::controllers::{Context, admission};
use crate::model::{
    Code, Diagnostic, KUEUE_PRIORITY_LABEL, KUEUE_QUEUE_LABEL, Kind, Template, Text, Workload,
};

const DEFAULT_QUEUE: &str = "default";

/// Runs before the workload's own controller, so that a queued job makes no pod.
pub fn reconcile(context: &mut Context, id: WorkloadId) {
    if !context.kueue.unread.remove(&id) {
        return;
    }
    let wanted = wanted_jobs(context, id);
    if wanted.is_empty() && !context.cluster.is_queued(id) {
        return;
    }
    let pods = context.cluster.pods_by_job(id);
    let pods_of = |key: JobKey| pods.get(&key).map_or(&[][..], Vec::as_slice);
    let old = context.cluster.queued_jobs_of(id).map(|(key, _)| key);
    for key in old.filter(|key| !wanted.contains_key(key)).collect::<Vec<_>>() {
        stop_pods(context, pods_of(key));
        context.set_queued_job(key, None);
    }
    for (key, job) in wanted {
        update(context, key, job, pods_of(key));
    }
    context.kueue.touched.insert(id);
    context.kueue.wake();
}

fn update(context: &mut Context, key: JobKey, mut job: QueuedJob, pods: &[PodId]) {
    match context.cluster.queued_jobs.get(&key).cloned() {
        None => {
            queues::note_assumption(context, key, &job);
            job.state = adoption::state_of(&context.cluster, key, &job, pods);
        }
        Some(old) if old.admission().is_some() && asks_the_same(&old, &job) => return,
        Some(old) if old.admission().is_some() => {
            let stopped = stop_pods(context, pods);
            context.set_queued_job(key, Some(job.clone()));
            return context.record_step(steps::resized(key, &job).about(stopped));
        }
        Some(old) => {
            queues::note_assumption(context, key, &job);
            (job.submitted, job.state) = (old.submitted, old.state.clone());
        }
    }
    context.set_queued_job(key, Some(job));
}

fn asks_the_same(one: &QueuedJob, other: &QueuedJob) -> bool {
    let asks = |job: &QueuedJob| -> Vec<_> {
        job.pod_sets.iter().map(|set| (set.template.clone(), set.count, set.requests())).collect()
    };
    asks(one) == asks(other)
}

/// Returns those that it deleted.
pub fn stop_pods(context: &mut Context, pods: &[PodId]) -> Vec<PodId> {
    let active: Vec<_> = context.cluster.active(pods).collect();
    active.iter().for_each(|pod| context.stop_for_kueue(*pod));
    active
}

fn wanted_jobs(context: &mut Context, id: WorkloadId) -> BTreeMap<JobKey, QueuedJob> {
    let Some(local_queue) = local_queue(context, id) else { return BTreeMap::new() };
    let mut workload = context.cluster.workloads[id].spec.clone();
    if workload.queueing.suspended_replicas > 0 {
        let mut resumed = (*workload).clone();
        resumed.replicas += std::mem::take(&mut resumed.queueing.suspended_replicas);
        context.set_workload(id, resumed);
        workload = context.cluster.workloads[id].spec.clone();
    }
    let pod_sets: Vec<_> = (workload.templates().filter(|(_, count)| *count > 0))
        .map(|(template, count)| pod_set(&context.cluster, &workload, template, count))
        .collect();
    let has_failed = matches!(context.cluster.workloads[id].failure, Some(Failure::JobFailed(_)));
    if has_failed || pod_sets.is_empty() {
        return BTreeMap::new();
    }
    let job = QueuedJob {
        name: workload.name.clone(),
        local_queue,
        priority: priority(context, &workload),
        submitted: context.cluster.now,
        pod_sets,
        state: QueueState::Untried,
    };
    BTreeMap::from([(JobKey { workload: id, group: None }, job)])
}

/// `None` if Kueue leaves the workload alone.
fn local_queue(context: &mut Context, id: WorkloadId) -> Option<Text> {
    let (cluster, live) = (&context.cluster, &context.cluster.workloads[id]);
    let (workload, named) = (&live.spec, live.spec.kueue_label(KUEUE_QUEUE_LABEL));
    let span = spec_key(workload.template.lines.spec);
    if !is_admitted_whole(workload.kind) {
        if named.is_some() || workload.template.labels.has(KUEUE_QUEUE_LABEL) {
            let what = format!("Kueue's admission of a {}", workload.kind.name());
            let instead = "its pods go straight to the scheduler, with no quota or topology";
            context.diagnostics.add(Diagnostic::not_simulated(what, instead).at(span));
        }
        return None;
    }
    let default = (workload.namespace.clone(), Text::from(DEFAULT_QUEUE));
    // The default is written in when a job is created, so one that already runs is left alone.
    let takes_default = cluster.referenced.kueue.local_queues.contains_key(&default)
        && (cluster.is_queued(id) || live.pods.is_empty());
    let queue = named.cloned().or(takes_default.then_some(default.1));
    let asks_for_topology =
        workload.templates().any(|(own, _)| own.spec.topology_request.is_some());
    if queue.is_none() && asks_for_topology {
        let message = format!(
            "{} names no queue, so Kueue does not place it and its topology annotation has no effect.",
            workload.name
        );
        let hint = format!("Give the {} the label {KUEUE_QUEUE_LABEL}.", workload.kind.name());
        context
            .diagnostics
            .add(Diagnostic::warning(Code::KueueIgnores, message).hint(hint).at(span));
    }
    queue
}

fn is_admitted_whole(kind: Kind) -> bool {
    matches!(kind, Kind::Job | Kind::CronJob)
}

/// Kueue adds what LimitRanges and RuntimeClasses will give the pods.
fn pod_set(
    cluster: &Cluster,
    workload: &Workload,
    template: &Template,
    count: u32,
) -> QueuedPodSet {
    let mut spec = (*template.spec).clone();
    admission::mutate(&cluster.referenced, &workload.namespace, &mut spec);
    QueuedPodSet { template: template.name.clone(), count, spec: spec.into() }
}

fn priority(context: &mut Context, workload: &Workload) -> i32 {
    let objects = &context.cluster.referenced;
    let Some(name) = workload.kueue_label(KUEUE_PRIORITY_LABEL) else {
        let mut names = workload.templates().map(|(template, _)| &template.spec.priority_class);
        let name = names.find(|name| !name.is_empty()).map_or("", Text::as_str);
        return objects.priority_class(name).unwrap_or_default().value;
    };
    let value = objects.kueue.priorities.get(name).copied();
    if value.is_none() {
        let message =
            format!("WorkloadPriorityClass {name} is not in the input, so priority 0 is assumed.");
        let span = spec_key(workload.template.lines.spec);
        context.diagnostics.add(Diagnostic::warning(Code::MissingObject, message).at(span));
    }
    value.unwrap_or(0)
}
