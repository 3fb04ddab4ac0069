//! Sizes a Deployment's ReplicaSets: rolling update, Recreate and scaling.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{
    ActionKind, Context, Controller, InvolvedObject, KubernetesEvent, StepDescription, replica_set,
};
use crate::cluster::{Event, RevisionId, WorkloadId};
use crate::model::{Kind, Strategy, Workload, words};

/// Mirrors `DeploymentController.syncDeployment`.
#[derive(Clone, Default)]
pub struct DeploymentController {
    /// The replicas, and replicas plus surge, for which each was last sized.
    sized_for: BTreeMap<WorkloadId, (u32, u32)>,
}

impl Controller for DeploymentController {
    fn manages(&self, kind: Kind) -> bool {
        kind == Kind::Deployment
    }

    fn sync(&mut self, context: &mut Context, id: WorkloadId) {
        for revision in context.cluster.workloads[id].revisions.clone() {
            replica_set::sync_replica_set(context, revision);
        }
        let spec = context.cluster.workloads[id].spec.clone();
        let ceiling =
            if spec.replicas == 0 { 0 } else { spec.replicas + surge_and_unavailable(&spec).0 };
        let before =
            self.sized_for.insert(id, (spec.replicas, ceiling)).unwrap_or((spec.replicas, ceiling));
        if spec.update.paused || before.0 != spec.replicas && total_size(context, id) > 0 {
            scale(context, id, &spec, ceiling, before.1);
            context.dirty.extend((!spec.update.paused).then_some(id));
            return;
        }
        let new = context.roll_to_template(id);
        match spec.update.strategy {
            Strategy::Recreate => recreate(context, id, new),
            _ => roll(context, id, &spec, new),
        }
        if context.cluster.workloads[id].past_deadline && context.cluster.rollout_wait(id).is_none()
        {
            context.emit(Event::PastDeadline(id, false));
        }
    }
}

/// The most pods above, and the most unavailable below, the replica count.
fn surge_and_unavailable(workload: &Workload) -> (u32, u32) {
    if workload.update.strategy != Strategy::RollingUpdate {
        return (0, 0);
    }
    let surge = workload.update.max_surge.rounded_up(workload.replicas);
    let unavailable = workload.update.max_unavailable.rounded_down(workload.replicas);
    (surge, if surge == 0 { unavailable.max(1) } else { unavailable }.min(workload.replicas))
}

fn size_of_set(context: &Context, revision: RevisionId) -> u32 {
    context.cluster.revisions[revision].size
}

fn total_size(context: &Context, id: WorkloadId) -> u32 {
    context.cluster.workloads[id]
        .revisions
        .iter()
        .map(|revision| size_of_set(context, *revision))
        .sum()
}

/// Oldest first.
fn old_revisions(context: &Context, id: WorkloadId, new: RevisionId) -> Vec<RevisionId> {
    context.cluster.workloads[id]
        .revisions
        .iter()
        .copied()
        .filter(|old| *old != new && size_of_set(context, *old) > 0)
        .collect()
}

fn roll(context: &mut Context, id: WorkloadId, spec: &Workload, new: RevisionId) {
    let ((surge, unavailable), replicas) = (surge_and_unavailable(spec), spec.replicas);
    let (total, size) = (total_size(context, id), size_of_set(context, new));
    let grown = replicas.min(size + (replicas + surge).saturating_sub(total));
    if grown != size {
        let why = match total == size {
            true => format!("The Deployment wants {}.", words::count(replicas, "pod")),
            false => format!(
                "maxSurge allows {} in all, and the ReplicaSets add up to {total}.",
                words::count(replicas + surge, "pod")
            ),
        };
        return resize(context, new, grown, &why);
    }
    let floor = replicas - unavailable;
    let unavailable_in = |context: &Context, revision| {
        size_of_set(context, revision)
            .saturating_sub(context.cluster.revisions[revision].counts.available)
    };
    let mut budget = total.saturating_sub(floor + unavailable_in(context, new));
    if budget == 0 {
        return;
    }
    let available = context.cluster.workloads[id].counts.available;
    for old in old_revisions(context, id, new) {
        let cut = unavailable_in(context, old).min(budget);
        budget -= cut;
        resize(
            context,
            old,
            size_of_set(context, old) - cut,
            "Old pods that are not available are deleted first, as that does not lower availability.",
        );
    }
    let mut spare = available.saturating_sub(floor);
    for old in old_revisions(context, id, new) {
        let cut = size_of_set(context, old).min(spare);
        spare -= cut;
        let why = format!(
            "{} available, and maxUnavailable asks for only {floor}.",
            words::count(available, "pod") + words::agree(available as usize, " is", " are")
        );
        resize(context, old, size_of_set(context, old) - cut, &why);
    }
}

fn recreate(context: &mut Context, id: WorkloadId, new: RevisionId) {
    for old in old_revisions(context, id, new) {
        resize(context, old, 0, "Recreate stops every old pod before it makes a new one.");
    }
    let live = &context.cluster.workloads[id];
    let lingers = |old: &RevisionId| {
        *old != new
            && context.cluster.revisions[*old].counts.active
                + context.cluster.revisions[*old].counts.terminating
                > 0
    };
    if !live.revisions.iter().any(lingers) {
        resize(context, new, live.spec.replicas, "No old pod is left.");
    }
}

/// A change of replicas in mid-rollout is shared out in proportion.
fn scale(context: &mut Context, id: WorkloadId, spec: &Workload, ceiling: u32, old_ceiling: u32) {
    let mut active: Vec<_> = context.cluster.workloads[id]
        .revisions
        .iter()
        .copied()
        .filter(|revision| size_of_set(context, *revision) > 0)
        .collect();
    let why = format!("The Deployment now wants {}.", words::count(spec.replicas, "pod"));
    let newest = context.cluster.revision_of(id, &spec.template);
    if active.len() <= 1 {
        if let Some(only) = active.pop().or(newest).or(context.cluster.workloads[id].current) {
            resize(context, only, spec.replicas, &why);
        }
        return;
    }
    if let Some(new) = newest.filter(|new| {
        size_of_set(context, *new) == spec.replicas
            && context.cluster.revisions[*new].counts.available == spec.replicas
    }) {
        return old_revisions(context, id, new)
            .into_iter()
            .for_each(|old| resize(context, old, 0, &why));
    }
    if spec.update.strategy != Strategy::RollingUpdate {
        return;
    }
    let mut left = i64::from(ceiling) - i64::from(total_size(context, id));
    let growing = left > 0;
    active.sort_by_key(|revision| {
        (
            Reverse(size_of_set(context, *revision)),
            i64::from(revision.0) * if growing { -1 } else { 1 },
        )
    });
    let mut sizes: Vec<_> =
        active.iter().map(|revision| i64::from(size_of_set(context, *revision))).collect();
    for size in sizes.iter_mut() {
        let fair = (*size as f64 * f64::from(ceiling) / f64::from(old_ceiling.max(1)) + 0.5) as i64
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
        .for_each(|(revision, size)| resize(context, revision, size.max(0) as u32, &why));
}

fn resize(context: &mut Context, revision: RevisionId, size: u32, why: &str) {
    let live = &context.cluster.revisions[revision];
    let (id, name, from, number) =
        (live.revision.workload, live.revision.name.clone(), live.size, live.number);
    if size == from {
        return;
    }
    context.emit(Event::RevisionResized(revision, size));
    context.dirty.insert(id);
    let (pods, working) = replica_set::reconcile(context, revision);
    let direction = if size > from { "up" } else { "down" };
    let owner = &context.cluster.workloads[id];
    let subject = if owner.revisions.len() > 1 {
        format!("Revision {number} of {}", owner.spec.name)
    } else {
        owner.spec.name.to_string()
    };
    let summary = match &context.cluster.revisions[revision].revision.template.refusal {
        Some(refusal) if size > from => format!("The API server refuses its pods: {refusal}"),
        _ if size < from => format!("{why} Zones do not affect which pods are deleted."),
        _ => context.refusal_of(id).map_or(why.to_owned(), |refusal| format!("{why} {refusal}")),
    };
    let message = format!("Scaled {direction} replica set {name} from {from} to {size}");
    let description = StepDescription::new(
        ActionKind::Scale,
        format!("{subject} scales {direction} from {from} to {size}"),
        summary,
    )
    .of(id)
    .about(pods);
    context.record_step(StepDescription {
        working: working.into_iter().map(super::StepWorking::Table).collect(),
        records: vec![KubernetesEvent::normal(
            "ScalingReplicaSet",
            InvolvedObject::Workload(id),
            message,
        )],
        ..description
    });
}

#[cfg(test)]
mod tests {
    use crate::controllers::ActionKind;
    use crate::controllers::testing::{TestCluster, workload};

    #[test]
    fn a_rollout_keeps_to_its_strategy() {
        let cases = [
            (
                "{rollingUpdate: {maxSurge: 2, maxUnavailable: 0}}",
                [
                    "0: Revision 2 of web scales up from 0 to 2",
                    "1: Revision 1 of web scales down from 2 to 0",
                ],
            ),
            (
                "{rollingUpdate: {maxSurge: 0, maxUnavailable: 2}}",
                [
                    "0: Revision 1 of web scales down from 2 to 0",
                    "0: Revision 2 of web scales up from 0 to 2",
                ],
            ),
            (
                "{type: Recreate}",
                [
                    "0: Revision 1 of web scales down from 2 to 0",
                    "1: Revision 2 of web scales up from 0 to 2",
                ],
            ),
        ];
        for (strategy, steps) in cases {
            let web = workload("Deployment", &format!("replicas: 2, strategy: {strategy},"), "");
            let rolled = TestCluster::new("ab", &web).apply(&web.replace("web:v1", "web:v2"));
            assert_eq!(rolled.steps(ActionKind::Scale), steps, "{strategy}");
        }
    }
}
