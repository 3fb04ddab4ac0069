//! Pods with fixed names, made and replaced in order.

use std::collections::BTreeMap;

use super::{ControlPlane, Stage};
use crate::cluster::{Cluster, PodId, RevisionId, Status, WorkloadId, replica_pin_name};
use crate::model::{Strategy, Workload, keys};

#[derive(Clone, Default)]
pub struct Memory {
    /// The last revision that all pods had, which ordinals below the partition keep.
    settled: BTreeMap<WorkloadId, RevisionId>,
}

/// A set's pods by their ordinals, ascending.
struct Ordinals(Vec<(u32, PodId)>);

impl Ordinals {
    fn of(cluster: &Cluster, pods: &[PodId]) -> Self {
        let mut present = Vec::with_capacity(pods.len());
        for &id in pods {
            let pod = &cluster.pods[id];
            if !pod.status.gone {
                present.push((pod.facts.number, id));
            }
        }
        if !present.is_sorted_by(|one, next| one.0 < next.0) {
            // Of two adopted pods with one number, the later stands.
            present.reverse();
            present.sort_by_key(|(ordinal, _)| *ordinal);
            present.dedup_by_key(|(ordinal, _)| *ordinal);
        }
        Self(present)
    }

    fn get(&self, ordinal: u32) -> Option<PodId> {
        // Without gaps, it is as far from the first as its ordinal says.
        let guess = self.0.get(ordinal.checked_sub(self.0.first()?.0)? as usize);
        let search = || self.0.get(self.0.partition_point(|(own, _)| *own < ordinal));
        let found = guess.filter(|(own, _)| *own == ordinal).or_else(search)?;
        (found.0 == ordinal).then_some(found.1)
    }
}

impl ControlPlane {
    pub(super) fn sync_stateful_set(&mut self, id: WorkloadId) {
        let update = self.roll_to_template(id);
        let live = &self.cluster.workloads[id];
        let spec = live.spec.clone();
        let pods = Ordinals::of(&self.cluster, &live.pods);
        let mut revisions =
            pods.0.iter().filter_map(|(_, pod)| self.cluster.pods[*pod].facts.revision);
        let outdated = revisions.find(|revision| *revision != update);
        let settled = self.stateful_sets.settled.entry(id).or_insert(outdated.unwrap_or(update));
        if outdated.is_none() && live.counts.ready == spec.replicas {
            *settled = update;
        }
        let settled = *settled;
        if self.fill_ordinals(id, &spec, &pods, [settled, update])
            && self.may_delete()
            && self.drop_surplus(id, &spec, &pods)
        {
            self.replace_outdated(id, &spec, &pods, update);
        }
    }

    fn status(&self, pod: PodId) -> Status {
        self.cluster.pods[pod].status
    }

    fn is_serving(&self, pod: PodId) -> bool {
        self.status(pod).is_active() && self.status(pod).available
    }

    /// Returns whether the controller may go on to deletions.
    fn fill_ordinals(
        &mut self,
        id: WorkloadId,
        spec: &Workload,
        pods: &Ordinals,
        [settled, update]: [RevisionId; 2],
    ) -> bool {
        let (mut created, mut blocked) = (Vec::new(), false);
        for ordinal in (spec.first_ordinal..).take(spec.replicas as usize) {
            let is_pinned = self.stage == Stage::Installing
                && !self.pins.is_empty()
                && self.pins.contains_key(&replica_pin_name(spec, ordinal));
            let pod = match pods.get(ordinal) {
                Some(pod) if self.status(pod).phase.is_finished() && self.may_delete() => {
                    self.remove_pod(pod);
                    return false;
                }
                Some(pod) => Some(pod),
                None if blocked && !is_pinned => None,
                None => {
                    let is_held = ordinal - spec.first_ordinal < spec.update.partition
                        && spec.update.strategy == Strategy::RollingUpdate;
                    let pod =
                        self.create_ordinal(spec, if is_held { settled } else { update }, ordinal);
                    created.extend(pod);
                    if pod.is_none() {
                        break;
                    }
                    pod
                }
            };
            blocked |= !spec.parallel && pod.is_none_or(|pod| !self.is_serving(pod));
            if blocked && self.stage != Stage::Installing {
                break;
            }
        }
        let may_go_on = !blocked && created.is_empty();
        let summary = match spec.parallel {
            true => {
                "With podManagementPolicy Parallel, the StatefulSet makes every missing pod at once."
            }
            false => {
                "A StatefulSet makes one pod at a time: the lowest missing ordinal, once all below it are Ready."
            }
        };
        self.tell_of_creation(id, created, summary.into());
        may_go_on
    }

    fn create_ordinal(
        &mut self,
        spec: &Workload,
        revision: RevisionId,
        ordinal: u32,
    ) -> Option<PodId> {
        let name = format!("{}-{ordinal}", spec.name);
        let claim = |template| format!("{template}-{name}").into();
        let claims: Vec<_> = spec.claim_templates.iter().map(claim).collect();
        let class = self.class_from(revision, claims, &|labels, _| {
            labels.set(keys::POD_NAME, &name);
            labels.set(keys::POD_INDEX, ordinal.to_string());
        });
        self.create_replica(revision, class, Some(ordinal))
    }

    /// Returns whether the controller may go on to updates.
    fn drop_surplus(&mut self, id: WorkloadId, spec: &Workload, pods: &Ordinals) -> bool {
        let is_wanted = |ordinal: u32| {
            ordinal.checked_sub(spec.first_ordinal).is_some_and(|index| index < spec.replicas)
        };
        let surplus: Vec<_> = pods
            .0
            .iter()
            .filter(|(ordinal, _)| !is_wanted(*ordinal))
            .map(|(_, pod)| *pod)
            .collect();
        let next = surplus.iter().rev().take(if spec.parallel { usize::MAX } else { 1 });
        let victims: Vec<_> = next.copied().filter(|pod| !self.status(*pod).terminating).collect();
        self.delete_and_tell(
            id,
            victims,
            "A StatefulSet shrinks from its highest ordinal down, wherever those pods are.",
        );
        spec.parallel || surplus.is_empty()
    }

    fn replace_outdated(
        &mut self,
        id: WorkloadId,
        spec: &Workload,
        pods: &Ordinals,
        update: RevisionId,
    ) {
        if spec.update.strategy != Strategy::RollingUpdate {
            return;
        }
        for index in (spec.update.partition..spec.replicas).rev() {
            let Some(pod) = pods.get(spec.first_ordinal + index) else { return };
            if self.cluster.pods[pod].facts.revision != Some(update)
                && !self.status(pod).terminating
            {
                return self.delete_and_tell(id, vec![pod], "A StatefulSet updates one pod at a time, from the highest ordinal down, and has no surge.");
            }
            if !self.is_serving(pod) {
                return;
            }
        }
    }
}
