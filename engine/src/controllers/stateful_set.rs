//! Pods with fixed names, made and replaced in order.

use std::collections::{BTreeMap, BTreeSet};

use super::{Context, Controller, RunPhase};
use crate::cluster::{Cluster, PodId, RevisionId, Status, WorkloadId};
use crate::model::{
    ClaimTemplate, Kind, KindSpec, Namespaced, StatefulSetSpec, Strategy, Workload, keys,
};

/// Mirrors `defaultStatefulSetControl.updateStatefulSet`.
#[derive(Clone, Default)]
pub struct StatefulSetController {
    /// The last revision that all pods had, which ordinals below the partition keep.
    settled: BTreeMap<WorkloadId, RevisionId>,
    /// The ordinals that a scale-down is removing, and whose claims go with their pods.
    condemned: BTreeMap<WorkloadId, BTreeSet<u32>>,
}

impl Controller for StatefulSetController {
    fn manages(&self, kind: Kind) -> bool {
        kind == Kind::StatefulSet
    }

    fn sync(&mut self, context: &mut Context, id: WorkloadId) {
        let update = context.roll_to_template(id);
        let live = &context.cluster.workloads[id];
        let spec = live.spec.clone();
        let KindSpec::StatefulSet(set) = spec.kind_spec else { return };
        let pods = Ordinals::of(&context.cluster, &live.pods);
        let mut revisions =
            pods.0.iter().filter_map(|(_, pod)| context.cluster.pods[*pod].facts.revision);
        let outdated = revisions.find(|revision| *revision != update);
        let settled = self.settled.entry(id).or_insert(outdated.unwrap_or(update));
        if outdated.is_none() && live.counts.ready == spec.replicas {
            *settled = update;
        }
        let settled = *settled;
        self.delete_scaled_claims(context, id, &spec, set, &pods);
        if fill_ordinals(context, id, &spec, set, &pods, [settled, update])
            && context.may_delete()
            && drop_surplus(context, id, &spec, set, &pods)
        {
            replace_outdated(context, id, &spec, set, &pods, update);
        }
    }
}

impl StatefulSetController {
    /// `whenScaled: Delete`. Upstream makes a surplus pod the owner of its claims.
    fn delete_scaled_claims(
        &mut self,
        context: &mut Context,
        id: WorkloadId,
        spec: &Workload,
        set: StatefulSetSpec,
        pods: &Ordinals,
    ) {
        if !spec.claim_templates.iter().any(|template| template.is_deleted_when_scaled) {
            return drop(self.condemned.remove(&id));
        }
        let ordinals = pods.0.iter().map(|(ordinal, _)| *ordinal);
        let surplus = ordinals.filter(|ordinal| !is_wanted(spec, set, *ordinal)).collect();
        let earlier = self.condemned.insert(id, surplus).unwrap_or_default();
        for ordinal in earlier.into_iter().filter(|ordinal| pods.get(*ordinal).is_none()) {
            for template in &spec.claim_templates {
                context.delete_claim(claim_key(spec, template, ordinal));
            }
        }
    }
}

pub(super) fn claim_key(set: &Workload, template: &ClaimTemplate, ordinal: u32) -> Namespaced {
    (set.namespace.clone(), format!("{}-{}-{ordinal}", template.name, set.name).into())
}

fn is_wanted(spec: &Workload, set: StatefulSetSpec, ordinal: u32) -> bool {
    ordinal.checked_sub(set.first_ordinal).is_some_and(|index| index < spec.replicas)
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

fn status(context: &Context, pod: PodId) -> Status {
    context.cluster.pods[pod].status
}

fn is_serving(context: &Context, pod: PodId) -> bool {
    status(context, pod).is_active() && status(context, pod).available
}

/// Returns whether the controller may go on to deletions.
fn fill_ordinals(
    context: &mut Context,
    id: WorkloadId,
    spec: &Workload,
    set: StatefulSetSpec,
    pods: &Ordinals,
    [settled, update]: [RevisionId; 2],
) -> bool {
    let (mut created, mut blocked) = (Vec::new(), false);
    for ordinal in (set.first_ordinal..).take(spec.replicas as usize) {
        let is_pinned = context.is_pinned(spec, ordinal);
        let pod = match pods.get(ordinal) {
            Some(pod) if status(context, pod).phase.is_finished() && context.may_delete() => {
                context.remove_pod(pod);
                return false;
            }
            Some(pod) => Some(pod),
            None if blocked && !is_pinned => None,
            None => {
                let is_held = ordinal - set.first_ordinal < set.partition
                    && spec.update.strategy == Strategy::RollingUpdate;
                let pod =
                    create_ordinal(context, spec, if is_held { settled } else { update }, ordinal);
                created.extend(pod);
                if pod.is_none() {
                    break;
                }
                pod
            }
        };
        blocked |= !set.parallel && pod.is_none_or(|pod| !is_serving(context, pod));
        if blocked && context.phase != RunPhase::Installing {
            break;
        }
    }
    let may_go_on = !blocked && created.is_empty();
    let summary = match set.parallel {
        true => {
            "With podManagementPolicy Parallel, the StatefulSet makes every missing pod at once."
        }
        false => {
            "A StatefulSet makes one pod at a time: the lowest missing ordinal, once all below it are Ready."
        }
    };
    context.record_creation(id, created, summary.into());
    may_go_on
}

fn create_ordinal(
    context: &mut Context,
    spec: &Workload,
    revision: RevisionId,
    ordinal: u32,
) -> Option<PodId> {
    let name = format!("{}-{ordinal}", spec.name);
    let mut claims = Vec::new();
    for template in &spec.claim_templates {
        let key = claim_key(spec, template, ordinal);
        claims.push(key.1.clone());
        context.ensure_claim(key, &template.claim);
    }
    let revision_name = context.cluster.revisions[revision].revision.name.clone();
    let class = context.class_of_revision(revision, claims, &|labels, _| {
        // Here the label holds the whole name of the revision, not only its hash.
        labels.set(keys::REVISION_HASH, revision_name.clone());
        labels.set(keys::POD_NAME, &name);
        labels.set(keys::POD_INDEX, ordinal.to_string());
    });
    context.create_replica(revision, class, Some(ordinal))
}

/// Returns whether the controller may go on to updates.
fn drop_surplus(
    context: &mut Context,
    id: WorkloadId,
    spec: &Workload,
    set: StatefulSetSpec,
    pods: &Ordinals,
) -> bool {
    let surplus: Vec<_> = pods
        .0
        .iter()
        .filter(|(ordinal, _)| !is_wanted(spec, set, *ordinal))
        .map(|(_, pod)| *pod)
        .collect();
    let next = surplus.iter().rev().take(if set.parallel { usize::MAX } else { 1 });
    let victims: Vec<_> = next.copied().filter(|pod| !status(context, *pod).terminating).collect();
    context.delete_and_record(
        id,
        victims,
        "A StatefulSet shrinks from its highest ordinal down, wherever those pods are.",
    );
    set.parallel || surplus.is_empty()
}

fn replace_outdated(
    context: &mut Context,
    id: WorkloadId,
    spec: &Workload,
    set: StatefulSetSpec,
    pods: &Ordinals,
    update: RevisionId,
) {
    if spec.update.strategy != Strategy::RollingUpdate {
        return;
    }
    for index in (set.partition..spec.replicas).rev() {
        let Some(pod) = pods.get(set.first_ordinal + index) else { return };
        if context.cluster.pods[pod].facts.revision != Some(update)
            && !status(context, pod).terminating
        {
            return context.delete_and_record(id, vec![pod], "A StatefulSet updates one pod at a time, from the highest ordinal down, and has no surge.");
        }
        if !is_serving(context, pod) {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::controllers::ActionKind;
    use crate::controllers::testing::{TestCluster, workload};

    #[test]
    fn pods_come_and_go_in_order_unless_parallel() {
        let cases: [(_, _, _, &[&str]); 4] = [
            (
                "OrderedReady",
                4,
                ActionKind::Create,
                &["0: web-2 is created", "1: web-3 is created"],
            ),
            ("Parallel", 4, ActionKind::Create, &["0: web-2 and web-3 are created"]),
            (
                "OrderedReady",
                0,
                ActionKind::Delete,
                &["0: web-1 is deleted", "1: web-0 is deleted"],
            ),
            ("Parallel", 0, ActionKind::Delete, &["0: web-1 and web-0 are deleted"]),
        ];
        for (policy, replicas, kind, steps) in cases {
            let web = |replicas| {
                workload(
                    "StatefulSet",
                    &format!("replicas: {replicas}, podManagementPolicy: {policy},"),
                    "",
                )
            };
            assert_eq!(TestCluster::new("ab", &web(2)).apply(&web(replicas)).steps(kind), steps);
        }
    }
}
