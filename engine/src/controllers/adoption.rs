//! Puts an input's objects in place, each pod with the controller that owns it, so that a dump
//! creates nothing twice.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::context::spec_key;
use super::groups::{GroupOwners, without_children};
use super::{Context, RunPhase, replica_autoscaler, reported_causes, stateful_set};
use crate::cluster::{
    Event, PodClassId, PodFacts, PodId, PodOrigin, RevisionId, Status, WorkloadId,
};
use crate::model::{
    Code, Diagnostic, Kind, KindSpec, Labels, MissingStorage, Owner, Pod, PodSpec, StableHash,
    Template, Text, Workload,
};

/// How old a pod without timestamps is at the start, and how long after the last timestamp that is.
const UNDATED_AGE_MS: i64 = 3_600_000;
const DUMP_DELAY_MS: i64 = 60_000;

type PodOwner = (WorkloadId, Option<RevisionId>);

#[derive(Default)]
struct OwnerIndex {
    /// By namespace, kind and name.
    owners: FxHashMap<(Text, Owner), PodOwner>,
    /// Ownerless pods with equal labels are one workload.
    groups: FxHashMap<(Text, Rc<Labels>), PodOwner>,
    group_owners: GroupOwners,
    /// ReplicaSets that the input leaves out but its pods name.
    inferred_sets: Vec<RevisionId>,
    /// By the addresses of a pod's shared labels and spec, and whether it is new.
    classes: FxHashMap<(*const Labels, *const PodSpec, PodOwner, bool), PodClassId>,
}

fn key_of(workload: &Workload) -> (Text, Owner) {
    (
        workload.namespace.clone(),
        Owner { kind: workload.kind.name().into(), name: workload.name.clone() },
    )
}

pub fn install(context: &mut Context, mut workloads: Vec<Workload>, mut pods: Vec<Rc<Pod>>) {
    replica_autoscaler::start_within_bounds(context, &mut workloads);
    context.mark_missing(MissingStorage::of(&pods, &context.cluster.referenced));
    context.bind_claims();
    let (workloads, mut index) = (without_children(workloads), OwnerIndex::default());
    let first_new = context.cluster.workloads.next_id();
    let fired: Vec<_> = workloads
        .iter()
        .filter(|job| job.kind == Kind::Job)
        .filter_map(|job| Some((job.namespace.clone(), job.stored.owner.clone()?)))
        .collect();
    let (mut replica_sets, others): (Vec<_>, Vec<_>) =
        workloads.into_iter().partition(|workload| workload.kind == Kind::ReplicaSet);
    for workload in others
        .into_iter()
        .filter(|workload| workload.kind != Kind::CronJob || !fired.contains(&key_of(workload)))
    {
        index.owners.insert(key_of(&workload), (context.add_workload(workload), None));
    }
    index.group_owners = GroupOwners::new(&context.cluster);
    replica_sets.sort_by_key(|set| set.stored.revision);
    for set in replica_sets {
        let key = key_of(&set);
        let pod_owner = adopt_replica_set(context, set, &index);
        index.owners.insert(key, pod_owner);
    }
    let latest =
        pods.iter().flat_map(|pod| [pod.created, pod.ready_since]).flatten().max().unwrap_or(0);
    let latest_start = pods.iter().filter_map(|pod| pod.started).fold(latest, i64::max);
    let mut newest_first: Vec<_> = pods.iter().collect();
    newest_first.sort_by_key(|pod| std::cmp::Reverse(pod.created));
    for pod in newest_first {
        let (_, revision) = owner_of(context, pod, &mut index, first_new);
        if let Some(revision) = revision.filter(|_| pod.is_stored && !pod.phase.is_finished()) {
            context.offer_sibling(revision, &pod.spec);
        }
    }
    context.cluster.pods.reserve(pods.len());
    // A quota judges new pods by those that exist, so under one the new pods come last.
    let has_quotas = !context.cluster.referenced.admission.quotas.is_empty();
    let last: Vec<_> = pods.extract_if(.., |pod| has_quotas && is_new(pod)).collect();
    for batch in [pods, last] {
        for pod in batch {
            let pod_owner = owner_of(context, &pod, &mut index, first_new);
            install_pod(context, &pod, pod_owner, [latest, latest_start], &mut index);
        }
        context.compare_quotas_with_status();
    }
    size_by_pods(context, first_new, &index);
    context.check_pod_limit();
    if context.phase == RunPhase::Installing {
        reported_causes::compare_pending_pods(context);
    }
}

/// Whether admission has yet to see the pod. One that names its node is taken as running there.
fn is_new(pod: &Pod) -> bool {
    !pod.is_stored && pod.node.is_none()
}

/// The first workload of a kind, among those from `first` on, whose selector takes these labels.
fn selecting(
    context: &Context,
    first: WorkloadId,
    kinds: &[Kind],
    namespace: &Text,
    labels: &Labels,
) -> Option<WorkloadId> {
    let takes = |spec: &Workload| {
        kinds.contains(&spec.kind) && spec.namespace == *namespace && spec.selector.matches(labels)
    };
    context
        .cluster
        .workloads
        .iter()
        .skip(first.0 as usize)
        .find(|(_, live)| takes(&live.spec))
        .map(|(id, _)| id)
}

fn adopt_replica_set(context: &mut Context, set: Workload, index: &OwnerIndex) -> PodOwner {
    let deployment = match &set.stored.owner {
        Some(owner) => index.owners.get(&(set.namespace.clone(), owner.clone())).map(|(id, _)| *id),
        None => selecting(
            context,
            WorkloadId(0),
            &[Kind::Deployment],
            &set.namespace,
            &set.template.labels,
        ),
    };
    let Some(id) =
        deployment.filter(|id| context.cluster.workloads[*id].spec.kind == Kind::Deployment)
    else {
        let id = context.add_workload(set);
        return (id, Some(context.roll_to_template(id)));
    };
    if set.stored.replica_failure.is_some() {
        let mut owner = (*context.cluster.workloads[id].spec).clone();
        owner.stored.replica_failure = set.stored.replica_failure;
        context.set_workload(id, owner);
    }
    let hash = set.template.labels.get(context.cluster.workloads[id].spec.revision_key).cloned();
    let revision = context.add_revision(id, set.template, hash, set.stored.revision);
    context.emit(Event::RevisionResized(revision, set.replicas));
    (id, Some(revision))
}

fn owner_of(
    context: &mut Context,
    pod: &Pod,
    index: &mut OwnerIndex,
    first_new: WorkloadId,
) -> PodOwner {
    if let Some((id, revision)) = index.group_owners.owner_of(context, pod) {
        return (id, Some(revision));
    }
    let Some(owner) = pod.owner.as_deref() else {
        let key = (pod.namespace.clone(), pod.labels.clone());
        if let Some(pod_owner) = index.groups.get(&key) {
            return *pod_owner;
        }
        let adopter = selecting(
            context,
            first_new,
            &[Kind::ReplicaSet, Kind::ReplicationController, Kind::StatefulSet],
            &pod.namespace,
            &pod.labels,
        );
        let fits = |id: &WorkloadId| {
            !context.cluster.workloads[*id].spec.kind.has_ordinals()
                || ordinal_of(pod, &context.cluster.workloads[*id].spec).is_some()
        };
        let pod_owner = match adopter.filter(fits) {
            Some(id) => (id, Some(context.roll_to_template(id))),
            None => (add_group(context, pod), None),
        };
        return *index.groups.entry(key).or_insert(pod_owner);
    };
    let key = (pod.namespace.clone(), owner.clone());
    match index.owners.get(&key).copied() {
        Some((id, None)) if !context.cluster.workloads[id].spec.kind.is_bare() => {
            (id, Some(revision_by_label(context, id, pod)))
        }
        Some(pod_owner) => pod_owner,
        None => {
            // A dump may hold Deployments and pods but leave out the ReplicaSets between them.
            let deployment =
                selecting(context, first_new, &[Kind::Deployment], &pod.namespace, &pod.labels)
                    .filter(|_| owner.kind == "ReplicaSet");
            let pod_owner = match deployment {
                Some(id) => (id, Some(revision_by_label(context, id, pod))),
                None => (add_group(context, pod), None),
            };
            index.inferred_sets.extend(pod_owner.1);
            *index.owners.entry(key).or_insert(pod_owner)
        }
    }
}

/// Without a record of which hash is current, that of the newest pod is.
fn revision_by_label(context: &mut Context, id: WorkloadId, pod: &Pod) -> RevisionId {
    let spec = context.cluster.workloads[id].spec.clone();
    let label = pod.labels.get(spec.revision_key);
    let hash_of =
        |label: &Text| Text::from(label.strip_prefix(&format!("{}-", spec.name)).unwrap_or(label));
    let Some(hash) = label.map(hash_of) else { return context.roll_to_template(id) };
    let revisions = &context.cluster.workloads[id].revisions;
    if let Some(known) =
        revisions.iter().find(|known| context.cluster.revisions[**known].revision.hash == hash)
    {
        return *known;
    }
    let is_current = spec
        .stored
        .update_revision
        .as_ref()
        .map_or(context.cluster.revision_of(id, &spec.template).is_none(), |update| {
            hash_of(update) == hash
        });
    let template = match is_current {
        true => spec.template.clone(),
        false => {
            Rc::new(Template { fingerprint: StableHash::of(&hash), ..(*spec.template).clone() })
        }
    };
    context.add_revision(id, template, Some(hash), Some(if is_current { 2 } else { 1 }))
}

fn add_group(context: &mut Context, pod: &Pod) -> WorkloadId {
    let label = ["app", "app.kubernetes.io/name"].iter().find_map(|key| pod.labels.get(key));
    let name = pod.owner.as_ref().map(|owner| &owner.name).or(label).unwrap_or(&pod.name).clone();
    let template = Template {
        labels: (*pod.labels).clone(),
        spec: pod.spec.clone(),
        lines: pod.lines.clone(),
        ..Template::default()
    };
    let mut group = Workload::new(KindSpec::Pod, pod.namespace.clone(), name, Rc::new(template));
    group.stored.owner = pod.owner.as_deref().cloned();
    group.span = pod.lines.spec;
    warn_of_unknown_owner(context, pod);
    context.add_workload(group)
}

/// A Node owns its static pods, which nothing replaces.
fn warn_of_unknown_owner(context: &mut Context, pod: &Pod) {
    let is_known = |kind: &Text| {
        kind == "Node" || Kind::all().any(|known| known.name() == kind && !known.has_groups())
    };
    if let Some(Owner { kind, .. }) = pod.owner.as_deref().filter(|owner| !is_known(&owner.kind)) {
        let warning = Diagnostic::not_simulated(
            format!("The controller of a {kind}"),
            "a pod of it that is lost is not replaced here, though its operator may do so",
        );
        context.diagnostics.add(warning.at(spec_key(pod.lines.spec)));
    }
}

fn install_pod(
    context: &mut Context,
    pod: &Pod,
    pod_owner @ (workload, revision): PodOwner,
    [latest, latest_start]: [i64; 2],
    index: &mut OwnerIndex,
) {
    let key = (Rc::as_ptr(&pod.labels), Rc::as_ptr(&pod.spec), pod_owner, is_new(pod));
    let class = *index.classes.entry(key).or_insert_with(|| {
        if pod.owner.is_some() {
            index.group_owners.warn_if_missing(context, pod);
        }
        let owner = &context.cluster.workloads[workload].spec;
        let selector = revision.and_then(|id| {
            owner.owner_selector(&context.cluster.revisions[id].revision.selector, &pod.labels)
        });
        let mut spec = (*pod.spec).clone();
        if is_new(pod) {
            context.mutate_pod(&pod.namespace, &mut spec, pod.lines.spec);
        }
        context.admit(workload, (*pod.labels).clone(), spec, Vec::new(), selector)
    });
    if is_new(pod)
        && let Err(error) = context.validate_pod(&pod.spec, class)
    {
        let message = format!("pods {:?} is forbidden: {error}", pod.name);
        let refusal = Diagnostic::error(Code::Forbidden, message).repair("Simulated without it.");
        return context.diagnostics.add(refusal.at(spec_key(pod.lines.spec)));
    }
    assume_template_claims(context, pod, workload);
    let node = pod.node.as_ref().map(|name| context.node_or_absent(name));
    let now = context.cluster.now;
    let undated = if context.phase == RunPhase::Installing && pod.node.is_some() {
        -UNDATED_AGE_MS
    } else {
        now
    };
    let on_clock = |time: Option<i64>| {
        time.map_or(undated, |seconds| (seconds - latest) * 1000 - DUMP_DELAY_MS)
    };
    let started = on_clock(pod.started.map(|time| time - latest_start + latest).or(pod.created));
    let is_ready = pod.ready
        && node.is_some_and(|node| {
            !context.cluster.nodes[node].down || !context.cluster.nodes[node].exists
        });
    let status = Status {
        node,
        phase: pod.phase,
        ready_since: is_ready.then(|| on_clock(pod.ready_since.or(pod.created))),
        available: is_ready,
        terminating: pod.terminating,
        gone: pod.terminating && node.is_none(),
        ..Status::new(class).started_at(started)
    };
    let live = &context.cluster.workloads[workload];
    let facts = PodFacts {
        name: pod.name.clone(),
        workload,
        revision,
        number: ordinal_of(pod, &live.spec).unwrap_or(live.pods.len() as u32 + 1),
        hash: StableHash::of(&pod.namespace).and(&pod.name),
        lines: pod.lines.clone(),
        created: on_clock(pod.created),
        deletion_cost: pod.deletion_cost,
        restarts: pod.restarts,
        recorded_message: pod.recorded_message.clone(),
        container_fault: pod.container_fault.clone(),
        origin: PodOrigin::Input,
        is_stored: pod.is_stored,
    };
    let status = context.pinned(|| format!("{}/{}", pod.namespace, pod.name), status);
    if let Some(id) = context.create_pod(facts, status) {
        resume_preemption(context, pod, id);
    }
}

/// A dump may show one under way.
fn resume_preemption(context: &mut Context, pod: &Pod, id: PodId) {
    let is_queued = context.cluster.pods[id].status.awaits_node() && pod.spec.gates.is_empty();
    let nominated = pod.nominated_node.as_ref().and_then(|name| context.cluster.node_named(name));
    if is_queued && nominated.is_some() {
        context.emit(Event::Nominated(id, nominated));
    }
    if pod.is_preempted {
        context.emit(Event::Preempted(id));
    }
}

/// A dump may hold a StatefulSet and its pods, but leave out their claims.
fn assume_template_claims(context: &mut Context, pod: &Pod, workload: WorkloadId) {
    let set = context.cluster.workloads[workload].spec.clone();
    let Some(ordinal) = ordinal_of(pod, &set) else { return };
    for template in &set.claim_templates {
        let key = stateful_set::claim_key(&set, template, ordinal);
        if pod.spec.claims.contains(&key.1) && !context.cluster.storage.claims.contains_key(&key) {
            context.assume_claim(key, &template.claim, pod.node.as_ref());
        }
    }
}

/// Groups and ReplicaSets that are known only by their pods are as large as those are many.
fn size_by_pods(context: &mut Context, first_new: WorkloadId, index: &OwnerIndex) {
    for &revision in &index.inferred_sets {
        context.emit(Event::RevisionResized(
            revision,
            context.cluster.revisions[revision].counts.active,
        ));
    }
    for id in (first_new.0..context.cluster.workloads.next_id().0).map(WorkloadId) {
        let live = &context.cluster.workloads[id];
        if live.spec.kind.is_bare() {
            context.set_workload(
                id,
                Workload { replicas: live.counts.active, ..(*live.spec).clone() },
            );
        }
    }
}

fn ordinal_of(pod: &Pod, owner: &Workload) -> Option<u32> {
    let suffix = pod.name.strip_prefix(owner.name.as_str())?.strip_prefix('-')?;
    suffix.parse().ok().filter(|_| owner.kind.has_ordinals())
}
