//! Sizes a Deployment's ReplicaSets: rolling update, Recreate and scaling.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{ActionKind, ControlPlane, InvolvedObject, KubernetesEvent, StepDescription};
use crate::cluster::{Event, RevisionId, WorkloadId};
use crate::model::{Kind, Strategy, Workload, words};

#[derive(Clone, Default)]
pub struct Memory {
    /// The replicas, and replicas plus surge, for which each was last sized.
    sized_for: BTreeMap<WorkloadId, (u32, u32)>,
    /// The workloads whose rollout the current command waits for.
    watched: BTreeSet<WorkloadId>,
}

/// The most pods above, and the most unavailable below, the replica count.
pub fn fenceposts(workload: &Workload) -> (u32, u32) {
    if workload.update.strategy != Strategy::RollingUpdate {
        return (0, 0);
    }
    let surge = workload.update.max_surge.rounded_up(workload.replicas);
    let unavailable = workload.update.max_unavailable.rounded_down(workload.replicas);
    (surge, if surge == 0 { unavailable.max(1) } else { unavailable }.min(workload.replicas))
}

impl ControlPlane {
    pub(super) fn sync_deployment(&mut self, id: WorkloadId) {
        for revision in self.cluster.workloads[id].revisions.clone() {
            self.sync_replica_set(revision);
        }
        let spec = self.cluster.workloads[id].spec.clone();
        let ceiling = if spec.replicas == 0 { 0 } else { spec.replicas + fenceposts(&spec).0 };
        let before = self
            .deployments
            .sized_for
            .insert(id, (spec.replicas, ceiling))
            .unwrap_or((spec.replicas, ceiling));
        if spec.update.paused || before.0 != spec.replicas && self.total_size(id) > 0 {
            self.scale(id, &spec, ceiling, before.1);
            self.dirty.extend((!spec.update.paused).then_some(id));
            return;
        }
        let new = self.roll_to_template(id);
        match spec.update.strategy {
            Strategy::Recreate => self.recreate(id, new),
            _ => self.roll(id, &spec, new),
        }
        if self.cluster.workloads[id].past_deadline && self.is_rolled_out(id) {
            self.emit(Event::PastDeadline(id, false));
        }
    }

    fn size(&self, revision: RevisionId) -> u32 {
        self.cluster.revisions[revision].size
    }

    fn total_size(&self, id: WorkloadId) -> u32 {
        self.cluster.workloads[id].revisions.iter().map(|revision| self.size(*revision)).sum()
    }

    /// Oldest first.
    fn old_revisions(&self, id: WorkloadId, new: RevisionId) -> Vec<RevisionId> {
        self.cluster.workloads[id]
            .revisions
            .iter()
            .copied()
            .filter(|old| *old != new && self.size(*old) > 0)
            .collect()
    }

    fn roll(&mut self, id: WorkloadId, spec: &Workload, new: RevisionId) {
        let ((surge, unavailable), replicas) = (fenceposts(spec), spec.replicas);
        let (total, size) = (self.total_size(id), self.size(new));
        let grown = replicas.min(size + (replicas + surge).saturating_sub(total));
        if grown != size {
            let why = match total == size {
                true => format!("The Deployment wants {}.", words::count(replicas, "pod")),
                false => format!(
                    "maxSurge allows {} in all, and the ReplicaSets add up to {total}.",
                    words::count(replicas + surge, "pod")
                ),
            };
            return self.resize(new, grown, &why);
        }
        let floor = replicas - unavailable;
        let unavailable_in = |plane: &Self, revision| {
            plane.size(revision).saturating_sub(plane.cluster.revisions[revision].counts.available)
        };
        let mut budget = total.saturating_sub(floor + unavailable_in(self, new));
        if budget == 0 {
            return;
        }
        let available = self.cluster.workloads[id].counts.available;
        for old in self.old_revisions(id, new) {
            let cut = unavailable_in(self, old).min(budget);
            budget -= cut;
            self.resize(
                old,
                self.size(old) - cut,
                "Old pods that are not available go first, as that costs nothing.",
            );
        }
        let mut spare = available.saturating_sub(floor);
        for old in self.old_revisions(id, new) {
            let cut = self.size(old).min(spare);
            spare -= cut;
            let why = format!(
                "{} available, and maxUnavailable asks for only {floor}.",
                words::count(available, "pod") + words::agree(available as usize, " is", " are")
            );
            self.resize(old, self.size(old) - cut, &why);
        }
    }

    fn recreate(&mut self, id: WorkloadId, new: RevisionId) {
        for old in self.old_revisions(id, new) {
            self.resize(old, 0, "Recreate stops every old pod before it makes a new one.");
        }
        let live = &self.cluster.workloads[id];
        let lingers = |old: &RevisionId| {
            *old != new
                && self.cluster.revisions[*old].counts.active
                    + self.cluster.revisions[*old].counts.terminating
                    > 0
        };
        if !live.revisions.iter().any(lingers) {
            self.resize(new, live.spec.replicas, "No old pod is left.");
        }
    }

    /// A change of replicas in mid-rollout is shared out in proportion.
    fn scale(&mut self, id: WorkloadId, spec: &Workload, ceiling: u32, old_ceiling: u32) {
        let mut active: Vec<_> = self.cluster.workloads[id]
            .revisions
            .iter()
            .copied()
            .filter(|revision| self.size(*revision) > 0)
            .collect();
        let why = format!("The Deployment now wants {}.", words::count(spec.replicas, "pod"));
        let newest = self.revision_of_template(id);
        if active.len() <= 1 {
            if let Some(only) = active.pop().or(newest).or(self.cluster.workloads[id].current) {
                self.resize(only, spec.replicas, &why);
            }
            return;
        }
        if let Some(new) = newest.filter(|new| {
            self.size(*new) == spec.replicas
                && self.cluster.revisions[*new].counts.available == spec.replicas
        }) {
            return self
                .old_revisions(id, new)
                .into_iter()
                .for_each(|old| self.resize(old, 0, &why));
        }
        if spec.update.strategy != Strategy::RollingUpdate {
            return;
        }
        let mut left = i64::from(ceiling) - i64::from(self.total_size(id));
        let growing = left > 0;
        active.sort_by_key(|revision| {
            (Reverse(self.size(*revision)), i64::from(revision.0) * if growing { -1 } else { 1 })
        });
        let mut sizes: Vec<_> =
            active.iter().map(|revision| i64::from(self.size(*revision))).collect();
        for size in sizes.iter_mut() {
            let fair = (*size as f64 * f64::from(ceiling) / f64::from(old_ceiling.max(1)) + 0.5)
                as i64
                - *size;
            let change = if left == 0 {
                0
            } else if growing {
                fair.min(left)
            } else {
                fair.max(left)
            };
            *size += change;
            left -= change;
        }
        sizes[0] += left;
        let why = why + " In mid-rollout its ReplicaSets share the change in proportion.";
        active
            .into_iter()
            .zip(sizes)
            .for_each(|(revision, size)| self.resize(revision, size.max(0) as u32, &why));
    }

    fn resize(&mut self, revision: RevisionId, size: u32, why: &str) {
        let live = &self.cluster.revisions[revision];
        let (id, name, from, number) =
            (live.revision.workload, live.revision.name.clone(), live.size, live.number);
        if size == from {
            return;
        }
        self.emit(Event::RevisionResized(revision, size));
        self.dirty.insert(id);
        let (pods, working) = self.reconcile(revision);
        let direction = if size > from { "up" } else { "down" };
        let owner = &self.cluster.workloads[id];
        let subject = if owner.revisions.len() > 1 {
            format!("Revision {number} of {}", owner.spec.name)
        } else {
            owner.spec.name.to_string()
        };
        let summary = match &self.cluster.revisions[revision].revision.template.refusal {
            Some(refusal) if size > from => format!("The API server refuses its pods: {refusal}"),
            _ if size < from => format!("{why} Zones play no part in which pods go."),
            _ => why.to_owned(),
        };
        let message = format!("Scaled {direction} replica set {name} from {from} to {size}");
        let description = StepDescription::new(
            ActionKind::Scale,
            format!("{subject} scales {direction} from {from} to {size}"),
            summary,
        )
        .of(id)
        .about(pods);
        self.record_step(StepDescription {
            working,
            records: vec![KubernetesEvent::normal(
                "ScalingReplicaSet",
                InvolvedObject::Workload(id),
                message,
            )],
            ..description
        });
    }

    pub fn watch_rollout(&mut self, workload: WorkloadId) {
        self.deployments.watched.insert(workload);
    }

    fn is_rolled_out(&self, id: WorkloadId) -> bool {
        self.cluster.rollout_wait(id).is_none()
    }

    /// Nothing is rolled back: the controller only sets a condition, and keeps trying.
    pub(super) fn report_stalled_rollouts(&mut self) {
        let quiet_since = self.cluster.now;
        for id in std::mem::take(&mut self.deployments.watched) {
            let live = self.cluster.workloads[id].clone();
            let is_held =
                live.spec.update.paused || live.spec.update.strategy == Strategy::OnDelete;
            let (Some(wait), Some(current), false) =
                (self.cluster.rollout_wait(id), live.current, is_held)
            else {
                continue;
            };
            let mut chain = vec![format!("The rollout waits: {wait}.")];
            chain.extend(self.stall_cause(id, current));
            let mut description = StepDescription::new(
                ActionKind::Stuck,
                format!("The rollout of {} is stuck", live.spec.name),
                "It cannot go on, and nothing rolls it back.",
            );
            if live.spec.kind == Kind::Deployment && !live.past_deadline {
                self.set_clock(quiet_since + i64::from(live.spec.update.deadline_seconds) * 1000);
                self.emit(Event::PastDeadline(id, true));
                let deadline = words::duration(u64::from(live.spec.update.deadline_seconds) * 1000);
                description.summary = format!(
                    "After {deadline} without progress the Deployment reports ProgressDeadlineExceeded. Nothing rolls it back."
                );
                description.output = vec![format!(
                    "ProgressDeadlineExceeded: ReplicaSet {:?} has timed out progressing.",
                    self.cluster.revisions[current].revision.name
                )];
            }
            self.stuck = Some(chain.join(" "));
            self.record_step(StepDescription { chain, ..description.of(id) });
        }
    }

    fn stall_cause(&mut self, id: WorkloadId, current: RevisionId) -> Vec<String> {
        if let Some(refusal) = &self.cluster.revisions[current].revision.template.refusal {
            return vec![format!("The API server refuses the new pods: {refusal}")];
        }
        let pods =
            [self.cluster.revisions[current].pods.clone(), self.cluster.workloads[id].pods.clone()]
                .concat();
        self.pending_chain(&pods).or_else(|| self.unready_chain(&pods)).unwrap_or_default()
    }
}
