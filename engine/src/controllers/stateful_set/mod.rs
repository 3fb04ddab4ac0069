//! Pods with fixed names, made and replaced in order.

mod ordinals;

use std::collections::{BTreeMap, BTreeSet};

use super::{Context, Controller, RunPhase};
use crate::cluster::{PodId, RevisionId, Status, WorkloadId};
use crate::model::{
    ClaimTemplate, Kind, KindSpec, Namespaced, StatefulSetSpec, Strategy, Text, Workload, keys,
};
use ordinals::Ordinals;

/// Mirrors `defaultStatefulSetControl.updateStatefulSet`.
#[derive(Clone, Default)]
pub struct StatefulSetController {
    /// The last revision that all pods had, which ordinals below the partition keep.
    settled: BTreeMap<WorkloadId, RevisionId>,
    /// The ordinals that a scale-down is removing, and whose claims go with their pods.
    condemned: BTreeMap<WorkloadId, BTreeSet<u32>>,
    ordinals: BTreeMap<WorkloadId, Ordinals>,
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
        let is_all_ready = live.counts.ready == spec.replicas;
        let wanted = set.first_ordinal..set.first_ordinal.saturating_add(spec.replicas);
        let pods = Ordinals::update(self.ordinals.remove(&id), context, id, wanted, update);
        let outdated = pods.outdated().find_map(|pod| context.cluster.pods[pod].facts.revision);
        let settled = self.settled.entry(id).or_insert(outdated.unwrap_or(update));
        if outdated.is_none() && is_all_ready {
            *settled = update;
        }
        let settled = *settled;
        self.delete_scaled_claims(context, id, &spec, &pods);
        if fill_ordinals(context, id, &spec, set, &pods, [settled, update])
            && context.may_delete()
            && drop_surplus(context, id, set, &pods)
        {
            replace_outdated(context, id, &spec, set, &pods, update);
        }
        self.ordinals.insert(id, pods);
    }
}

impl StatefulSetController {
    /// `whenScaled: Delete`. Upstream makes a surplus pod the owner of its claims.
    fn delete_scaled_claims(
        &mut self,
        context: &mut Context,
        id: WorkloadId,
        spec: &Workload,
        pods: &Ordinals,
    ) {
        if !spec.claim_templates.iter().any(|template| template.is_deleted_when_scaled) {
            return drop(self.condemned.remove(&id));
        }
        let surplus = pods.surplus().map(|(ordinal, _)| ordinal).collect();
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

fn status(context: &Context, pod: PodId) -> Status {
    context.cluster.pods[pod].status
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
    for &ordinal in if set.parallel { &pods.vacant } else { &pods.unavailable } {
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
        blocked |= !set.parallel && pod.is_none_or(|pod| !status(context, pod).is_serving());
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
    let class = context.class_of_revision(revision, claims, &|labels| {
        // Here the label holds the whole name of the revision, not only its hash.
        labels.set(Text::new_static(keys::REVISION_HASH), revision_name.clone());
        labels.set(Text::new_static(keys::POD_NAME), &name);
        labels.set(Text::new_static(keys::POD_INDEX), ordinal.to_string());
    });
    context.create_replica(revision, class, Some(ordinal))
}

/// Returns whether the controller may go on to updates.
fn drop_surplus(
    context: &mut Context,
    id: WorkloadId,
    set: StatefulSetSpec,
    pods: &Ordinals,
) -> bool {
    let next = pods.surplus().rev().take(if set.parallel { usize::MAX } else { 1 });
    let victims: Vec<_> =
        next.map(|(_, pod)| pod).filter(|pod| !status(context, *pod).terminating).collect();
    context.delete_and_record(
        id,
        victims,
        "A StatefulSet shrinks from its highest ordinal down, wherever those pods are.",
    );
    set.parallel || pods.surplus().next().is_none()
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
    let highest = pods.highest_unfinished();
    if let Some(ordinal) = highest.filter(|ordinal| ordinal - set.first_ordinal >= set.partition)
        && let Some(pod) = pods.get(ordinal)
        && context.cluster.pods[pod].facts.revision != Some(update)
        && !status(context, pod).terminating
    {
        let why = "A StatefulSet updates one pod at a time, from the highest ordinal down, and has no surge.";
        context.delete_and_record(id, vec![pod], why);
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
