//! The columns that `get` has for the workloads whose pods work in groups.

use crate::cluster::{Cluster, Failure, WorkloadId};
use crate::model::group_keys::job_set;
use crate::model::{HEAD, Kind};

/// Between NAME and AGE.
pub fn head(kind: Kind) -> &'static str {
    match kind {
        Kind::LeaderWorkerSet => "READY,DESIRED,UP-TO-DATE",
        Kind::JobSet => "TERMINALSTATE,RESTARTS",
        Kind::RayCluster => "DESIRED WORKERS,AVAILABLE WORKERS",
        Kind::VolcanoJob => "STATUS,MINAVAILABLE,RUNNINGS",
        _ => "STATE",
    }
}

pub fn cells(cluster: &Cluster, id: WorkloadId) -> Vec<String> {
    let (live, workload) = (&cluster.workloads[id], &cluster.workloads[id].spec);
    let numbers = |all: &[u32]| all.iter().map(u32::to_string).collect::<Vec<_>>();
    let ending = match live.failure {
        Some(Failure::JobFailed(_)) => Some("Failed"),
        _ => workload.groups.has_ended.then_some("Ended"),
    };
    let (ready, minimum) = (live.counts.ready, workload.groups.min_available.unwrap_or(1));
    let state = |waiting| ending.unwrap_or(if ready >= minimum { "Running" } else { waiting });
    match workload.kind {
        Kind::LeaderWorkerSet => {
            let updated = cluster.updated(id) / workload.pods_per_replica().max(1);
            numbers(&[ready_groups(cluster, id), workload.replicas, updated])
        }
        Kind::JobSet => {
            let newest = live.pods.last().map(|pod| &cluster.class_of(*pod).labels);
            let restarts = newest.and_then(|labels| labels.get(job_set::RESTARTS));
            vec![ending.unwrap_or_default().into(), restarts.map_or("0", |own| own).into()]
        }
        Kind::RayCluster => {
            let wanted = workload.role_sets().filter(|set| set.role.name != HEAD);
            let running = (cluster.active(&live.pods)).filter(|pod| {
                cluster.pods[*pod].status.is_ready() && cluster.role_name(*pod) != HEAD
            });
            numbers(&[wanted.map(|set| set.count).sum(), running.count() as u32])
        }
        Kind::VolcanoJob => [vec![state("Pending").into()], numbers(&[minimum, ready])].concat(),
        _ => vec![state("Created").into()],
    }
}

pub fn ready_groups(cluster: &Cluster, id: WorkloadId) -> u32 {
    cluster.groups(id).iter().filter(|group| group.is_ready(cluster)).count() as u32
}
