//! LeaderWorkerSets: groups of a leader and its workers, which restart and roll out as a whole.

use std::collections::BTreeMap;

use super::losses::{self, Losses};
use super::members::{self, Part};
use crate::cluster::{Cluster, LiveGroup, PodId, RevisionId, WorkloadId};
use crate::controllers::{Context, Controller};
use crate::model::{
    GroupKey, Kind, KindSpec, LEADER, LeaderWorkerSpec, LossPolicy, Phase, Workload,
};

/// Mirrors `LeaderWorkerSetReconciler.Reconcile` and `PodReconciler.Reconcile`, with the
/// StatefulSets that they make.
#[derive(Clone, Default)]
pub struct LeaderWorkerSetController {
    losses: Losses,
    sets: BTreeMap<WorkloadId, SetStatus>,
}

/// What the groups of one revision are made from.
#[derive(Clone, Copy, PartialEq)]
struct Generation {
    leader: RevisionId,
    worker: RevisionId,
    size: u32,
}

#[derive(Clone)]
struct SetStatus {
    /// By the revision of their leaders.
    generations: BTreeMap<RevisionId, Generation>,
    /// The last one that all groups had, which those below the partition keep.
    settled: Generation,
    is_rolling: bool,
}

/// A set as one sync finds it.
struct SetState<'a> {
    id: WorkloadId,
    workload: &'a Workload,
    spec: LeaderWorkerSpec,
    update: Generation,
    groups: BTreeMap<u32, GroupState>,
}

struct GroupState {
    group: LiveGroup,
    /// An active one, with what it was made from.
    leader: Option<(PodId, Generation)>,
    is_ready: bool,
}

impl Controller for LeaderWorkerSetController {
    fn manages(&self, kind: Kind) -> bool {
        kind == Kind::LeaderWorkerSet
    }

    fn sync(&mut self, context: &mut Context, id: WorkloadId) {
        let workload = context.cluster.workloads[id].spec.clone();
        let KindSpec::LeaderWorkerSet(spec) = workload.kind_spec else { return };
        let [leader, worker] = members::roll_to_templates(context, id)[..] else { return };
        let update = Generation { leader, worker, size: workload.pods_per_replica() };
        let new = || SetStatus { generations: BTreeMap::new(), settled: update, is_rolling: false };
        let status = self.sets.entry(id).or_insert_with(new);
        status.generations.insert(leader, update);
        let lost = self.losses.take(context, id);
        losses::remove_failed(context, id);
        let groups = context.cluster.groups(id).into_iter();
        let groups = groups.map(|own| (own.key.replica, status.state_of(&context.cluster, own)));
        let set = SetState { id, workload: &workload, spec, update, groups: groups.collect() };
        let wanted = workload.replicas.saturating_add(status.follow_rollout(&set));
        // A deletion changes the groups, and leads to another sync.
        if context.may_delete() && set.restart_broken(context, &lost, &mut self.losses) {
            return;
        }
        set.fill(context, wanted, status.settled);
        if context.may_delete() && !set.drop_surplus(context, wanted, &mut self.losses) {
            set.replace_outdated(context, wanted, &mut self.losses);
        }
    }
}

impl SetStatus {
    fn state_of(&self, cluster: &Cluster, group: LiveGroup) -> GroupState {
        let leader = cluster.active(&group.pods).find(|pod| cluster.role_name(*pod) == LEADER);
        let generation = |pod: PodId| self.generations.get(&cluster.pods[pod].facts.revision?);
        let leader = leader.map(|pod| (pod, *generation(pod).unwrap_or(&self.settled)));
        let is_ready = leader.is_some_and(|(_, own)| group.ready_pods(cluster) >= own.size);
        GroupState { group, leader, is_ready }
    }

    /// Returns how many groups the rollout adds: `maxSurge`, but no more than are left to finish.
    fn follow_rollout(&mut self, set: &SetState) -> u32 {
        let replicas = set.workload.replicas;
        let rolled = || set.groups.range(set.spec.partition.min(replicas)..replicas);
        let left = rolled().filter(|(_, own)| !own.is_ready || set.is_outdated(own)).count() as u32;
        self.is_rolling =
            left > 0 && (self.is_rolling || rolled().any(|(_, own)| set.is_outdated(own)));
        if set.groups.values().all(|own| own.is_ready && !set.is_outdated(own)) {
            self.settled = set.update;
        }
        if self.is_rolling {
            set.workload.update.max_surge.rounded_up(replicas).min(left)
        } else {
            0
        }
    }
}

impl SetState<'_> {
    fn is_outdated(&self, state: &GroupState) -> bool {
        state.leader.is_some_and(|(_, own)| own != self.update)
    }

    /// Mirrors `handleRestartPolicy`. Returns whether it deleted any pod.
    fn restart_broken(&self, context: &mut Context, lost: &[PodId], losses: &mut Losses) -> bool {
        let policy = self.workload.role(LEADER).map(|role| role.on_loss).unwrap_or_default();
        let cluster = &context.cluster;
        let lost: BTreeMap<_, _> =
            lost.iter().filter_map(|pod| Some((cluster.group_of(*pod)?.replica, *pod))).collect();
        let mut has_acted = false;
        for (replica, GroupState { group, leader, .. }) in &self.groups {
            let cluster = &context.cluster;
            let pods: Vec<_> = cluster.active(&group.pods).collect();
            let has_started =
                pods.iter().all(|pod| cluster.pods[*pod].status.phase != Phase::Pending);
            let cause = match (lost.get(replica).map(|pod| cluster.pod_name(*pod)), policy) {
                _ if pods.is_empty() => continue,
                _ if leader.is_none() => "It has lost its leader, which owns the workers.".into(),
                (None, _) | (_, LossPolicy::ReplacePod) => continue,
                (_, LossPolicy::RestartStartedGroup) if !has_started => continue,
                (Some(name), _) => {
                    format!("It has lost {name}, and its restartPolicy replaces the whole group.")
                }
            };
            let summary = format!("{cause} New pods are made once all the old ones are gone.");
            losses.delete(
                context,
                self.id,
                pods,
                (format!("The group {} restarts", group.name), summary),
            );
            has_acted = true;
        }
        has_acted
    }

    fn fill(&self, context: &mut Context, wanted: u32, settled: Generation) {
        let mut created = Vec::new();
        for replica in 0..wanted {
            let key = GroupKey { replica, ..GroupKey::default() };
            let absent =
                LiveGroup { key, name: "".into(), size: 0, is_wanted: false, pods: vec![] };
            let state = self.groups.get(&replica);
            let group = state.map_or(&absent, |own| &own.group);
            let (leader, generation) = match state.and_then(|own| own.leader) {
                Some(leader) => leader,
                None if !group.pods.is_empty() => continue,
                None => {
                    let generation =
                        if replica < self.spec.partition { settled } else { self.update };
                    let made = self.parts(replica, generation)[0].fill(context, group);
                    let Some(&leader) = made.first() else { continue };
                    created.push(leader);
                    (leader, generation)
                }
            };
            if !self.spec.waits_for_leader || context.cluster.pods[leader].status.is_ready() {
                created.extend(self.parts(replica, generation)[1].fill(context, group));
            }
        }
        context.record_creation(self.id, created, self.creation_summary());
    }

    /// The leader's and the workers'.
    fn parts(&self, replica: u32, generation: Generation) -> Vec<Part<'_>> {
        let (workload, Generation { leader, worker, size }) = (self.workload, generation);
        let sets = workload.role_sets().zip([(leader, 1), (worker, size - 1)]);
        sets.map(|(set, (revision, size))| Part {
            workload,
            set,
            revision,
            replica,
            size,
            restarts: 0,
        })
        .collect()
    }

    fn creation_summary(&self) -> String {
        let topology = self.workload.role(LEADER).and_then(|role| role.exclusive_topology.as_ref());
        match topology.map(|key| crate::model::keys::level(key)) {
            Some(level) => format!(
                "A leader takes a {level} that no other group has, and its workers must follow it there. \
                 They are made once it has a node, whether or not they fit."
            ),
            None if self.spec.waits_for_leader => {
                "With startupPolicy LeaderReady, workers are made once their leader is Ready."
                    .into()
            }
            None => "A leader and its workers are made together, and placed one by one.".into(),
        }
    }

    /// Returns whether it deleted any pod.
    fn drop_surplus(&self, context: &mut Context, wanted: u32, losses: &mut Losses) -> bool {
        let surplus = self.groups.range(wanted..).rev();
        let pods: Vec<_> =
            surplus.flat_map(|(_, own)| context.cluster.active(&own.group.pods)).collect();
        let has_any = !pods.is_empty();
        let summary = "A LeaderWorkerSet shrinks by whole groups, from the highest index down.";
        losses.shrink(context, self.id, pods, summary);
        has_any
    }

    /// The leaders' StatefulSet goes on to the next one once those above it are new and Ready.
    fn replace_outdated(&self, context: &mut Context, wanted: u32, losses: &mut Losses) {
        let (cluster, replicas) = (&context.cluster, self.workload.replicas);
        let is_done = |own: &GroupState| {
            let is_ready = |(pod, _): (PodId, _)| cluster.pods[pod].status.is_ready();
            !self.is_outdated(own) && own.leader.is_some_and(is_ready)
        };
        let mut from_top = (self.spec.partition..wanted).rev().map(|index| self.groups.get(&index));
        let next = from_top.find(|own| !own.is_some_and(is_done)).flatten();
        let Some(next) = next.filter(|own| self.is_outdated(own)) else { return };
        let ready = self.groups.range(..wanted).filter(|(_, own)| own.is_ready).count() as u32;
        let allowed = self.workload.update.max_unavailable.rounded_down(replicas);
        let needed = replicas.saturating_sub(allowed.max(u32::from(wanted == replicas)));
        if ready > needed || !next.is_ready {
            let title = format!("The group {} is replaced", next.group.name);
            let summary = format!(
                "A LeaderWorkerSet updates whole groups, from the highest index down. \
                 It keeps {needed} of {replicas} Ready, and had {ready}."
            );
            let pods = cluster.active(&next.group.pods).collect();
            losses.delete(context, self.id, pods, (title, summary));
        }
    }
}
