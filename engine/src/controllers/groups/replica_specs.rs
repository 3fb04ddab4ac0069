//! The kinds that keep a count of pods of each role: RayCluster, Kubeflow's jobs and Volcano's Job.

use std::collections::{BTreeMap, BTreeSet};

use super::losses::{self, Losses};
use super::members;
use crate::cluster::{PodId, WorkloadId};
use crate::controllers::{Context, Controller};
use crate::model::{Kind, LossPolicy, words};

/// Mirrors KubeRay's `reconcilePods`, the training operator's `ReconcilePods` and Volcano's `syncJob`.
#[derive(Clone, Default)]
pub struct ReplicaSpecController {
    losses: Losses,
    restarts: BTreeMap<WorkloadId, u32>,
}

impl Controller for ReplicaSpecController {
    fn manages(&self, kind: Kind) -> bool {
        kind.has_groups() && !matches!(kind, Kind::LeaderWorkerSet | Kind::JobSet)
    }

    fn sync(&mut self, context: &mut Context, id: WorkloadId) {
        let revisions = members::roll_to_templates(context, id);
        let workload = context.cluster.workloads[id].spec.clone();
        if workload.groups.has_ended {
            return;
        }
        let lost = self.losses.take(context, id);
        self.restart_groups(context, id, lost);
        if losses::has_failed(&context.cluster, id) {
            return;
        }
        losses::remove_failed(context, id);
        let (mut created, mut surplus) = (Vec::new(), Vec::new());
        for group in context.cluster.groups(id) {
            let parts = members::parts(&workload, &revisions, &group, 0);
            surplus.extend(members::surplus(&context.cluster, &group, &parts));
            created.extend(parts.iter().flat_map(|part| part.fill(context, &group)));
        }
        let kind = workload.kind.api_kind();
        context.record_creation(id, created, format!("The {kind} makes the pods that it lacks."));
        if context.may_delete() {
            self.losses.shrink(context, id, surplus, &format!("The {kind} now wants fewer pods."));
        }
    }
}

impl ReplicaSpecController {
    fn restart_groups(&mut self, context: &mut Context, id: WorkloadId, mut lost: Vec<PodId>) {
        let (cluster, mut keys) = (&context.cluster, BTreeSet::new());
        let workload = cluster.workloads[id].spec.clone();
        // Ray's pods that stand alone are in no group that could restart.
        let is_by_role = workload.kind.facts().has_groups_by_role;
        lost.retain(|pod| {
            cluster.role_of(*pod).is_some_and(|role| {
                role.on_loss == LossPolicy::RestartGroup && (role.size.is_some() || !is_by_role)
            }) && keys.insert(cluster.group_of(*pod))
        });
        for pod in lost {
            let cluster = &context.cluster;
            let (key, name) = (cluster.group_of(pod), cluster.pod_name(pod));
            let (restarts, most) =
                (self.restarts.entry(id).or_default(), workload.groups.max_restarts);
            if *restarts >= most {
                let times = words::count(most, "time");
                let cause =
                    format!("It has lost {name}, and its maxRetry lets it restart {times}.");
                return self.losses.fail(context, id, &cause);
            }
            *restarts += 1;
            let rule = match is_by_role {
                true => "KubeRay replaces all the hosts of a replica together",
                false => "the Job's policy for that is RestartJob",
            };
            let title =
                format!("{} restarts", workload.group_name(&key.clone().unwrap_or_default()));
            let words = (title, format!("It has lost {name}, and {rule}."));
            let active = cluster.active(&cluster.workloads[id].pods);
            let pods = active.filter(|own| cluster.group_of(*own) == key).collect();
            self.losses.delete(context, id, pods, words);
        }
    }
}
