use super::{At, ReadRole, assemble, warn_of, workload};
use crate::model::group_keys::lws;
use crate::model::{
    IntOrPercent, Kind, KindSpec, LEADER, LeaderWorkerSpec, LossPolicy, Role, Strategy, WORKER,
    Workload,
};

pub fn leader_worker_set(object: At, spec: At) -> Workload {
    let templates = spec.get("leaderWorkerTemplate");
    let rolling = spec.dig(&["rolloutStrategy", "rollingUpdateConfiguration"]);
    warn_of(templates, "subGroupPolicy", "each group is placed without subgroups");
    warn_of(templates, "volumeClaimTemplates", "the pods are placed as if they had no such claims");
    let own = LeaderWorkerSpec {
        waits_for_leader: spec.get("startupPolicy").str() == "LeaderReady",
        partition: rolling.get("partition").count_or(0),
    };
    let roles = roles(object, templates, workload::pod_count(spec.get("replicas")));
    let mut set = assemble(object, KindSpec::LeaderWorkerSet(own), templates, roles.into());
    set.has_replicas = spec.get("replicas").exists();
    let (surge, unavailable) = (rolling.get("maxSurge"), rolling.get("maxUnavailable"));
    set.update.strategy = Strategy::RollingUpdate;
    set.update.max_surge = workload::int_or_percent(surge).unwrap_or(IntOrPercent::Count(0));
    set.update.max_unavailable = workload::share(unavailable).unwrap_or(IntOrPercent::Count(1));
    if set.update.max_surge.is_zero() && set.update.max_unavailable.is_zero() {
        unavailable.invalid(0, "must not be 0 when `maxSurge` is 0");
    }
    set
}

fn roles(object: At, templates: At, replicas: u32) -> [ReadRole; 2] {
    let size = workload::pod_count(templates.get("size"));
    if size == 0 {
        templates.get("size").invalid(0, "size must be equal or greater than 1");
    }
    let shared = Role {
        exclusive_topology: object
            .dig(&["metadata", "annotations", lws::EXCLUSIVE_TOPOLOGY])
            .non_empty(),
        on_loss: match templates.get("restartPolicy").str() {
            "None" | "Default" => LossPolicy::ReplacePod,
            "RecreateGroupAfterStart" => LossPolicy::RestartStartedGroup,
            _ => LossPolicy::RestartGroup,
        },
        ..Role::default()
    };
    let read = |name: &str, size, template| {
        let role = Role { name: name.into(), size: Some(size), ..shared.clone() };
        ReadRole::new(role, template, replicas, Kind::LeaderWorkerSet)
    };
    let of_workers = templates.get("workerTemplate");
    let mut leader =
        read(LEADER, 1, templates.get("leaderTemplate").present().unwrap_or(of_workers));
    let mut worker = read(WORKER, size.saturating_sub(1), of_workers);
    // A change to either template, or to the size, makes a new revision of both.
    let whole =
        leader.template.identity().with(worker.template.identity().bits()).with(size.into());
    (leader.template.fingerprint, worker.template.fingerprint) = (whole, whole);
    [leader, worker]
}
