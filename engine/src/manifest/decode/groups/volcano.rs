//! Volcano's Job.

use std::rc::Rc;

use super::{At, ReadRole, assemble, warn_of};
use crate::model::{DEFAULT_SCHEDULER, Diagnostic, Kind, KindSpec, LossPolicy, Role, Workload};

const ENDINGS: [&str; 4] = ["Completed", "Failed", "Terminated", "Aborted"];

pub fn volcano_job(object: At, spec: At) -> Workload {
    let tasks = spec.get("tasks");
    warn_of(spec, "networkTopology", "the pods are not kept close together");
    let has_ended = ENDINGS.contains(&object.dig(&["status", "state", "phase"]).str());
    let roles = tasks.items().enumerate().map(|(index, own)| task(spec, index, own, has_ended));
    let mut job = assemble(object, KindSpec::VolcanoJob, tasks, roles.collect());
    let minimum = min_available(spec, tasks);
    job.groups.min_available =
        (job.template.spec.scheduler != DEFAULT_SCHEDULER).then_some(minimum);
    // The restart that reaches maxRetry fails the Job instead.
    job.groups.max_restarts = spec.get("maxRetry").count_or(3).saturating_sub(1);
    job.groups.has_ended = has_ended;
    job
}

fn task(job: At, index: usize, task: At, has_ended: bool) -> ReadRole {
    warn_of(task, "dependsOn", "all the tasks start at once");
    warn_of(task, "partitionPolicy", "the pods are not kept close together");
    let role = Role {
        name: task.get("name").non_empty().unwrap_or_else(|| format!("default{index}").into()),
        on_loss: loss_policy(task).or_else(|| loss_policy(job)).unwrap_or_default(),
        ..Role::default()
    };
    let count = if has_ended { 0 } else { task.get("replicas").count_or(0) };
    let mut read = ReadRole::new(role, task.get("template"), count, Kind::VolcanoJob);
    let spec = Rc::make_mut(&mut read.template.spec);
    if !task.dig(&["template", "spec", "schedulerName"]).exists() {
        spec.scheduler = job.get("schedulerName").non_empty().unwrap_or_else(|| "volcano".into());
    }
    if spec.priority_class.is_empty() {
        spec.priority_class = job.get("priorityClassName").text();
    }
    read
}

fn min_available(spec: At, tasks: At) -> u32 {
    let (mut all, mut least) = (0u32, 0u32);
    for task in tasks.items() {
        let (replicas, own) = (task.get("replicas").count_or(0), task.get("minAvailable"));
        if own.count_or(replicas) < replicas {
            own.report(Diagnostic::not_simulated(
                "A task's own minAvailable",
                "only the total counts",
            ));
        }
        all = all.saturating_add(replicas);
        least = least.saturating_add(own.count_or(replicas));
    }
    let minimum =
        Some(spec.get("minAvailable").count_or(0)).filter(|own| *own > 0).unwrap_or(least);
    if minimum > all {
        spec.get("minAvailable")
            .invalid(minimum, "should not be greater than total replicas in tasks");
    }
    minimum
}

/// From the first policy of a Job or a task that a deleted pod sets off.
fn loss_policy(owner: At) -> Option<LossPolicy> {
    let applies = |policy: &At| {
        let mut events = policy.get("events").items().chain([policy.get("event")]);
        events.any(|event| matches!(event.str(), "PodEvicted" | "*"))
    };
    let policy = owner.get("policies").items().find(applies)?;
    warn_of(policy, "timeout", "the policy acts at once");
    let action = policy.get("action");
    match action.str() {
        "RestartJob" => return Some(LossPolicy::RestartGroup),
        "RestartPod" => {}
        other => action.report(Diagnostic::not_simulated(
            format!("The action {other}"),
            "only the lost pod is replaced",
        )),
    }
    Some(LossPolicy::ReplacePod)
}
