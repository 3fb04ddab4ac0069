//! Which workloads Kueue manages, and what it queues for each. Mirrors the job framework's
//! `ApplyDefaultLocalQueue` and `ReconcileGenericJob`.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{adoption, queues, steps, ungater};
use crate::cluster::{
    Cluster, Failure, JobKey, LiveGroup, PodId, QueueState, QueuedJob, QueuedPodSet, WorkloadId,
};
use crate::controllers::context::spec_key;
use crate::controllers::{Context, admission};
use crate::model::{
    Code, Diagnostic, KUEUE_PRIORITY_LABEL, KUEUE_QUEUE_LABEL, Kind, Template, Text, Workload,
};

const DEFAULT_QUEUE: &str = "default";

/// Runs before the workload's own controller, so that a queued job makes no pod. Returns whether
/// any job has changed.
pub fn reconcile(context: &mut Context, id: WorkloadId) -> bool {
    let wanted = wanted_jobs(context, id);
    if wanted.is_empty() && !context.cluster.is_queued(id) {
        return false;
    }
    let pods = context.cluster.pods_by_job(id);
    let pods_of = |key: JobKey| pods.get(&key).map_or(&[][..], Vec::as_slice);
    let (old, events) =
        (context.cluster.queued_jobs_of(id).map(|(key, _)| key), context.events.len());
    for key in old.filter(|key| !wanted.contains_key(key)).collect::<Vec<_>>() {
        stop_pods(context, pods_of(key));
        context.set_queued_job(key, None);
    }
    for (key, job) in wanted {
        update(context, key, job, pods_of(key));
    }
    context.events.len() > events
}

fn update(context: &mut Context, key: JobKey, mut job: QueuedJob, pods: &[PodId]) {
    match context.cluster.queued_jobs.get(&key).cloned() {
        None => job.state = adoption::state_of(context, key, &job, pods),
        Some(old) if old.admission().is_none() => {
            (job.submitted, job.state) = (old.submitted, old.state.clone());
            if job == *old {
                return;
            }
        }
        Some(old) if asks_the_same(&old, &job) => return,
        // A group keeps its admission until the rollout replaces its pods.
        Some(_) if key.group.is_some() => {
            if context.cluster.active(pods).any(|pod| !ungater::is_gated(&context.cluster, pod)) {
                return;
            }
        }
        Some(_) => {
            let stopped = stop_pods(context, pods);
            context.set_queued_job(key, Some(job.clone()));
            return context.record_step(steps::resized(key, &job).about(stopped));
        }
    }
    queues::note_assumption(context, key, &job);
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
    active.iter().for_each(|pod| context.suspend_pod(*pod));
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
    let pod_sets = pod_sets(&context.cluster, &workload);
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
    match workload.kind.facts().scales_by_group {
        true => one_for_each_group(&context.cluster, id, &job),
        false => BTreeMap::from([(JobKey { workload: id, group: None }, job)]),
    }
}

/// A rollout's extra groups are queued for as long as they have pods.
fn one_for_each_group(
    cluster: &Cluster,
    id: WorkloadId,
    job: &QueuedJob,
) -> BTreeMap<JobKey, QueuedJob> {
    let groups = cluster.groups(id).into_iter();
    let groups =
        groups.filter(|group| group.is_wanted || cluster.active(&group.pods).next().is_some());
    let queued = |group: LiveGroup| {
        let key = JobKey { workload: id, group: Some(group.key.replica) };
        (key, QueuedJob { name: group.name, ..job.clone() })
    };
    groups.map(queued).collect()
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
        let hint = format!("Give the {} the label {KUEUE_QUEUE_LABEL}.", workload.kind.api_kind());
        context
            .diagnostics
            .add(Diagnostic::warning(Code::KueueIgnores, message).hint(hint).at(span));
    }
    queue
}

/// Volcano has queues of its own, and Kueue admits the other kinds pod by pod.
fn is_admitted_whole(kind: Kind) -> bool {
    matches!(kind, Kind::Job | Kind::CronJob)
        || kind.group_labels().is_some() && kind != Kind::VolcanoJob
}

/// Of the whole workload, or of one group where each is admitted on its own.
fn pod_sets(cluster: &Cluster, workload: &Workload) -> Vec<QueuedPodSet> {
    let is_by_group = workload.kind.facts().scales_by_group;
    let roles = workload
        .role_sets()
        .map(|set| (set.template, if is_by_group { set.size() } else { set.count }));
    let plain = workload.templates().filter(|_| workload.groups.roles.is_empty());
    let pod_set = |(template, count): (&Rc<Template>, u32)| {
        // Kueue adds what LimitRanges and RuntimeClasses will give the pods.
        let mut spec = (*template.spec).clone();
        admission::mutate(&cluster.referenced, &workload.namespace, &mut spec);
        QueuedPodSet { template: template.name.clone(), count, spec: spec.into() }
    };
    roles.chain(plain).filter(|(_, count)| *count > 0).map(pod_set).collect()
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
