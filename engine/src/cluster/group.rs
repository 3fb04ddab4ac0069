//! The groups that a workload's pods form.

use rustc_hash::FxHashMap;

use super::{Cluster, PodId, WorkloadId};
use crate::model::{GroupKey, HEAD, Kind, Role, Text, Workload};

/// Pods that are of use only together, such as a leader and its workers.
#[derive(Clone, Debug)]
pub struct LiveGroup {
    pub key: GroupKey,
    pub name: Text,
    /// How many pods it has when it is whole.
    pub size: u32,
    /// False for one that a rollout added, or that a scale-down is removing.
    pub is_wanted: bool,
    /// Those that exist, oldest first.
    pub pods: Vec<PodId>,
}

pub struct GroupReadiness {
    pub ready: Vec<LiveGroup>,
    /// The pods that are Ready in the other groups, where they are of no use.
    pub idle: Vec<PodId>,
}

impl LiveGroup {
    pub fn ready_pods(&self, cluster: &Cluster) -> u32 {
        cluster.active(&self.pods).filter(|pod| cluster.pods[*pod].status.is_ready()).count() as u32
    }

    pub fn is_ready(&self, cluster: &Cluster) -> bool {
        self.ready_pods(cluster) >= self.size
    }
}

fn stands_alone(workload: &Workload, key: &GroupKey) -> bool {
    workload.role(&key.role).is_some_and(|role| role.size.is_none())
}

impl Cluster {
    /// The name of the template that the pod was made from. Empty unless its workload has roles.
    pub fn role_name(&self, pod: PodId) -> Text {
        let revision = self.pods[pod].facts.revision;
        revision.map(|id| self.revisions[id].revision.template.name.clone()).unwrap_or_default()
    }

    pub fn role_of(&self, pod: PodId) -> Option<&Role> {
        self.workloads[self.pods[pod].facts.workload].spec.role(&self.role_name(pod))
    }

    /// The pods of a role that is not divided into groups all have the same key.
    pub fn group_of(&self, pod: PodId) -> Option<GroupKey> {
        let workload = &self.workloads[self.pods[pod].facts.workload].spec;
        let key = workload.kind.group_labels()?.replica;
        let is_divided = self.role_of(pod).is_some_and(|role| role.size.is_some());
        let label = key.filter(|_| is_divided).and_then(|key| self.class_of(pod).labels.get(key));
        let replica = label.and_then(|value| value.parse().ok()).unwrap_or(0);
        Some(workload.group_key(&self.role_name(pod), replica))
    }

    /// `None` also for a pod that stands alone, such as Ray's head.
    pub fn whole_group_of(&self, pod: PodId) -> Option<GroupKey> {
        let workload = &self.workloads[self.pods[pod].facts.workload].spec;
        self.group_of(pod).filter(|key| !stands_alone(workload, key))
    }

    /// Those that the workload wants, in its manifest's order, and then any others that have pods.
    pub fn groups(&self, id: WorkloadId) -> Vec<LiveGroup> {
        let (live, workload) = (&self.workloads[id], &self.workloads[id].spec);
        let (mut groups, mut places) = (Vec::new(), FxHashMap::default());
        let mut place_of = |groups: &mut Vec<LiveGroup>, key: GroupKey| {
            *places.entry(key.clone()).or_insert_with(|| {
                let name = workload.group_name(&key);
                groups.push(LiveGroup { key, name, size: 0, is_wanted: false, pods: Vec::new() });
                groups.len() - 1
            })
        };
        for set in workload.role_sets() {
            for replica in 0..set.replicas() {
                let place = place_of(&mut groups, workload.group_key(&set.role.name, replica));
                groups[place].size += set.size();
                groups[place].is_wanted = true;
            }
        }
        for &pod in live.pods.iter().filter(|pod| !self.pods[**pod].status.gone) {
            let Some(key) = self.group_of(pod) else { break };
            let place = place_of(&mut groups, key);
            groups[place].pods.push(pod);
        }
        for group in groups.iter_mut().filter(|group| !group.is_wanted) {
            group.size = workload.pods_per_replica().max(group.pods.len() as u32);
        }
        groups
    }

    /// Without the pods that stand alone, such as Ray's head. Empty if no group has two pods.
    pub fn whole_groups(&self, id: WorkloadId) -> Vec<LiveGroup> {
        let workload = &self.workloads[id].spec;
        if !workload.kind.has_groups() {
            return Vec::new();
        }
        let mut groups = self.groups(id);
        groups.retain(|group| !stands_alone(workload, &group.key));
        if groups.iter().any(|group| group.size > 1) { groups } else { Vec::new() }
    }

    /// `None` for a workload without whole groups. A job works once its `minAvailable` is Ready, and
    /// Ray's workers only while their head is.
    pub fn group_readiness(&self, id: WorkloadId) -> Option<GroupReadiness> {
        let groups = Some(self.whole_groups(id)).filter(|groups| !groups.is_empty())?;
        let live = &self.workloads[id];
        let is_ready = |pod: &PodId| self.pods[*pod].status.is_ready();
        let has_head = live.spec.kind != Kind::RayCluster
            || self.active(&live.pods).filter(is_ready).any(|pod| self.role_name(pod) == HEAD);
        let needed =
            |group: &LiveGroup| live.spec.groups.min_available.unwrap_or(group.size).max(1);
        let (ready, broken): (Vec<_>, Vec<_>) =
            groups.into_iter().partition(|own| has_head && own.ready_pods(self) >= needed(own));
        let idle = broken.iter().flat_map(|own| self.active(&own.pods).filter(is_ready)).collect();
        Some(GroupReadiness { ready, idle })
    }

    /// Ready pods, without those whose group is not Ready.
    pub fn serving_pods(&self, id: WorkloadId) -> u32 {
        let idle = self.group_readiness(id).map_or(0, |groups| groups.idle.len() as u32);
        self.workloads[id].counts.ready - idle
    }
}
