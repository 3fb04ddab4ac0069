use super::{
    At, ReadRole, assemble, has_condition, is_suspended, required_name, warn_of, workload,
};
use crate::manifest::decode::job;
use crate::model::{Diagnostic, JobSpec, Kind, KindSpec, Role, Workload};

const EXCLUSIVE_TOPOLOGY: [&str; 3] =
    ["metadata", "annotations", "alpha.jobset.sigs.k8s.io/exclusive-topology"];
const AT_ONCE: &str = "all the Jobs start at once";

pub fn job_set(object: At, spec: At) -> Workload {
    let (entries, policy) = (spec.get("replicatedJobs"), spec.get("failurePolicy"));
    let has_ended = has_condition(object, ["Completed", "Failed"]);
    let runs = !has_ended && !is_suspended(object, spec.get("suspend"));
    let order = spec.dig(&["startupPolicy", "startupPolicyOrder"]);
    if order.str() == "InOrder" {
        order.report(Diagnostic::not_simulated("startupPolicyOrder InOrder", AT_ONCE));
    }
    warn_of(policy, "rules", "every failed Job counts against maxRestarts");
    warn_of(spec, "volumeClaimPolicies", "the pods are placed as if they had no such claims");
    let roles = entries.items().map(|entry| replicated_job(object, entry, runs)).collect();
    let mut set = assemble(object, KindSpec::JobSet, entries, roles);
    set.groups.max_restarts = policy.get("maxRestarts").count_or(0);
    set.groups.has_ended = has_ended;
    set
}

fn replicated_job(object: At, entry: At, runs: bool) -> ReadRole {
    let (template, spec) = (entry.get("template"), entry.dig(&["template", "spec"]));
    warn_of(entry, "dependsOn", AT_ONCE);
    warn_of(spec, "backoffLimitPerIndex", "only backoffLimit fails a Job of a JobSet");
    let completions = spec.get("completions").count_or(u32::MAX);
    let size = workload::pod_count(spec.get("parallelism")).min(completions);
    let indexed = spec.get("completionMode").str() != "NonIndexed";
    let topology_of = |owner: At| owner.dig(&EXCLUSIVE_TOPOLOGY).non_empty();
    let role = Role {
        name: required_name(entry.get("name")),
        size: Some(size),
        exclusive_topology: topology_of(template).or_else(|| topology_of(object)),
        job: Some(JobSpec { indexed, ..job::spec(template, spec) }),
        failure_rules: job::failure_rules(spec),
        ..Role::default()
    };
    let replicas = if runs { workload::pod_count(entry.get("replicas")) } else { 0 };
    ReadRole::new(role, spec.get("template"), replicas.saturating_mul(size), Kind::JobSet)
}
