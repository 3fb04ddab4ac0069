//! The jobs of Kubeflow's training operator.

use super::{At, ReadRole, assemble, has_condition, is_suspended, warn_of, workload};
use crate::model::{Code, DEFAULT_SCHEDULER, Diagnostic, Kind, KindSpec, Role, Text, Workload};

/// `field` holds the kind's replica specs.
pub fn training_job(object: At, kind_spec: KindSpec, field: &'static str) -> Workload {
    let spec = object.get("spec");
    let (specs, policy) = (spec.get(field), spec.get("runPolicy"));
    warn_of(spec, "elasticPolicy", "the job keeps the replicas that it is written with");
    let has_ended = has_condition(object, ["Succeeded", "Failed"]);
    let runs = !has_ended && !is_suspended(object, policy.get("suspend"));
    let read = |(name, own): (&Text, At)| {
        let role = Role { name: name.to_ascii_lowercase().into(), ..Role::default() };
        let count = if runs { workload::pod_count(own.get("replicas")) } else { 0 };
        ReadRole::new(role, own.get("template"), count, Kind::from(kind_spec))
    };
    let mut roles: Vec<_> = specs.entries().map(read).collect();
    // A map has no order, so the role that leads comes first.
    let order = ["chief", "master", "launcher", "ps", "worker", "evaluator"];
    roles.sort_by_key(|own| order.iter().position(|name| own.role.name == *name));
    let mut job = assemble(object, kind_spec, specs, roles);
    job.groups.has_ended = has_ended;
    job.groups.min_available = gang_minimum(&job, specs, policy.get("schedulingPolicy"));
    job
}

/// Gang scheduling is a flag of the operator, which only these signs in the job tell of.
fn gang_minimum(job: &Workload, specs: At, policy: At) -> Option<u32> {
    let names_scheduler = job.templates().any(|(own, _)| own.spec.scheduler != DEFAULT_SCHEDULER);
    let names_pod_group = job.templates().any(|(own, _)| !own.spec.pod_group.is_empty());
    if names_pod_group || !(policy.exists() || names_scheduler) {
        return None;
    }
    let sign = if policy.exists() { "has a schedulingPolicy" } else { "names a scheduler" };
    let note =
        format!("{} {sign}, so its operator is assumed to have gang scheduling on.", job.name);
    specs.report(Diagnostic::note(Code::Assumed, note));
    Some(policy.get("minAvailable").count_or(job.total_replicas()))
}
