//! Makes the pods that a group lacks, and finds those that it has too many of.

use std::collections::BTreeSet;

use super::{exclusive_topology, identity};
use crate::cluster::{Cluster, LiveGroup, PodId, RevisionId, Status, WorkloadId};
use crate::controllers::Context;
use crate::model::{Kind, Phase, RoleSet, WORKER, Workload};

/// The pods of one role in one group.
pub struct Part<'a> {
    pub workload: &'a Workload,
    pub set: RoleSet<'a>,
    pub revision: RevisionId,
    pub replica: u32,
    pub size: u32,
    /// How often the workload has restarted as a whole.
    pub restarts: u32,
}

/// The current revision of each role, in the manifest's order. They share a hash and a number.
pub fn roll_to_templates(context: &mut Context, id: WorkloadId) -> Vec<RevisionId> {
    let main = context.roll_to_template(id);
    let (workload, main) =
        (context.cluster.workloads[id].spec.clone(), &context.cluster.revisions[main]);
    let (hash, number) = (main.revision.hash.clone(), main.number);
    let revision_of = |set: RoleSet| {
        context.cluster.revision_of(id, set.template).unwrap_or_else(|| {
            context.add_revision(id, set.template.clone(), Some(hash.clone()), Some(number))
        })
    };
    workload.role_sets().map(revision_of).collect()
}

/// The parts that the workload wants in a group. `revisions` are those of `roll_to_templates`.
pub fn parts<'a>(
    workload: &'a Workload,
    revisions: &[RevisionId],
    group: &LiveGroup,
    restarts: u32,
) -> Vec<Part<'a>> {
    let replica = group.key.replica;
    let is_wanted = |set: &RoleSet| {
        replica < set.replicas() && workload.group_key(&set.role.name, replica) == group.key
    };
    let sets = workload.role_sets().zip(revisions).filter(|(set, _)| is_wanted(set));
    sets.map(|(set, &revision)| Part {
        workload,
        set,
        revision,
        replica,
        size: set.size(),
        restarts,
    })
    .collect()
}

/// The active pods that no part has a place for.
pub fn surplus(cluster: &Cluster, group: &LiveGroup, parts: &[Part]) -> Vec<PodId> {
    let mut kept = BTreeSet::new();
    for part in parts {
        let mut own: Vec<_> =
            cluster.active(&group.pods).filter(|pod| part.has(cluster, *pod)).collect();
        own.sort_by_cached_key(|pod| index_label(cluster, *pod));
        kept.extend(own.into_iter().take(part.size as usize));
    }
    cluster.active(&group.pods).filter(|pod| !kept.contains(pod)).collect()
}

/// Whether the pod leads its group, as far as its labels tell.
pub fn is_first(cluster: &Cluster, pod: PodId) -> bool {
    index_label(cluster, pod).is_none_or(|index| index == 0)
}

fn index_label(cluster: &Cluster, pod: PodId) -> Option<u32> {
    let kind = cluster.workloads[cluster.pods[pod].facts.workload].spec.kind;
    cluster.class_of(pod).labels.get(kind.group_labels()?.index)?.parse().ok()
}

impl Part<'_> {
    /// Whether its pods have a label with their index.
    pub fn is_indexed(&self) -> bool {
        let role = self.set.role;
        match self.workload.kind {
            Kind::RayCluster => role.size.is_some(),
            _ => role.job.is_none_or(|job| job.indexed),
        }
    }

    /// The roles that the manifest has before this one.
    pub fn earlier_sets(&self) -> impl Iterator<Item = RoleSet<'_>> {
        self.workload.role_sets().take_while(|set| set.role.name != self.set.role.name)
    }

    /// Returns the pods that it made.
    pub fn fill(&self, context: &mut Context, group: &LiveGroup) -> Vec<PodId> {
        let cluster = &context.cluster;
        let holds_place = |pod: &&PodId| {
            self.has(cluster, **pod) && self.holds_place(&cluster.pods[**pod].status)
        };
        let holders: Vec<_> = group.pods.iter().filter(holds_place).copied().collect();
        let missing = (self.size as usize).saturating_sub(holders.len());
        if missing == 0 {
            return Vec::new();
        }
        let taken: BTreeSet<_> = holders.iter().map(|pod| self.index_of(cluster, *pod)).collect();
        let leader = cluster.active(&group.pods).find(|pod| self.index_of(cluster, *pod) == 0);
        let is_worker = self.workload.kind == Kind::LeaderWorkerSet && self.set.role.name == WORKER;
        let free = (u32::from(is_worker)..).filter(|index| !taken.contains(index));
        free.take(missing).map_while(|index| self.create(context, index, leader)).collect()
    }

    fn has(&self, cluster: &Cluster, pod: PodId) -> bool {
        cluster.role_name(pod) == self.set.role.name
    }

    fn holds_place(&self, status: &Status) -> bool {
        let waits = self.set.role.job.is_some_and(|job| job.waits_for_failed);
        status.is_active()
            || status.phase == Phase::Succeeded
            || status.terminating && (waits || identity::has_fixed_names(self.workload))
    }

    /// A pod's number follows from its place, so that a pin finds it whenever it is made.
    fn first_number(&self) -> u32 {
        let before = match self.workload.kind.facts().scales_by_group {
            true => self.replica.saturating_mul(self.workload.pods_per_replica()),
            false => {
                self.earlier_sets().map(|set| set.count).sum::<u32>() + self.replica * self.size
            }
        };
        before.saturating_add(1)
    }

    fn index_of(&self, cluster: &Cluster, pod: PodId) -> u32 {
        index_label(cluster, pod)
            .unwrap_or_else(|| cluster.pods[pod].facts.number.wrapping_sub(self.first_number()))
    }

    fn create(&self, context: &mut Context, index: u32, leader: Option<PodId>) -> Option<PodId> {
        let topology = self.set.role.exclusive_topology.as_ref();
        let domain = match topology.filter(|_| index > 0) {
            Some(key) => Some(exclusive_topology::follow(&context.cluster, key, leader?)?),
            None => None,
        };
        let own = identity::of(&context.cluster, self, index);
        let class = context.class_with_own_spec(self.revision, &|labels, spec| {
            own.labels.iter().for_each(|(key, value)| labels.set(key.clone(), value.clone()));
            match (&domain, topology) {
                (Some(domain), _) => spec.node_selector.require(domain.clone()),
                (None, Some(key)) => {
                    exclusive_topology::lead(self.workload.kind, key, labels, spec)
                }
                (None, None) => {}
            }
        });
        let number = self.first_number().saturating_add(index);
        context.create_named_replica(self.revision, class, own.name, number)
    }
}
