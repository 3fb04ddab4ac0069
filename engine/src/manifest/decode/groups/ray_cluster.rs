use super::{At, ReadRole, assemble, is_suspended, required_name};
use crate::model::{Diagnostic, HEAD, Kind, KindSpec, LossPolicy, Role, Workload};

pub fn ray_cluster(object: At, spec: At) -> Workload {
    let (groups, autoscaling) = (spec.get("workerGroupSpecs"), spec.get("enableInTreeAutoscaling"));
    if autoscaling.is_true() {
        let instead = "each worker group keeps its replicas";
        autoscaling.report(Diagnostic::not_simulated("Ray's autoscaler", instead));
    }
    let runs = !is_suspended(object, spec.get("suspend"));
    let head = ReadRole::new(
        Role { name: HEAD.into(), ..Role::default() },
        spec.dig(&["headGroupSpec", "template"]),
        runs.into(),
        Kind::RayCluster,
    );
    let workers = groups.items().map(|group| worker_group(group, runs));
    let roles = std::iter::once(head).chain(workers).collect();
    let mut cluster = assemble(object, KindSpec::RayCluster, groups, roles);
    cluster.groups.max_restarts = u32::MAX;
    cluster
}

/// Mirrors `GetWorkerGroupDesiredReplicas`.
fn worker_group(group: At, runs: bool) -> ReadRole {
    let (least, most) =
        (group.get("minReplicas").count_or(0), group.get("maxReplicas").count_or(u32::MAX));
    if least > most {
        group.get("minReplicas").invalid(least, "must not be greater than maxReplicas");
    }
    let replicas = match runs && !group.get("suspend").is_true() {
        true => group.get("replicas").count_or(0).max(least).min(most),
        false => 0,
    };
    let hosts = group.get("numOfHosts").count_or(1).max(1);
    let role = Role {
        name: required_name(group.get("groupName")),
        size: (hosts > 1).then_some(hosts),
        on_loss: LossPolicy::RestartGroup,
        ..Role::default()
    };
    ReadRole::new(role, group.get("template"), replicas.saturating_mul(hosts), Kind::RayCluster)
}
