//! Replaces an assigned node that is lost, or else evicts the job. Mirrors the TAS `nodeReconciler`
//! and `findReplacementAssignment`.

use std::collections::BTreeSet;

use super::best_fit::Mode;
use super::room::{self, RoomRequest};
use super::snapshot::Snapshot;
use super::{jobs, set_state, steps, ungater};
use crate::cluster::{
    Assignment, Cluster, JobAdmission, JobKey, NodeId, PodId, PodPlace, QueueState, QueuedJob,
    QueuedPodSet,
};
use crate::controllers::Context;

/// Why a job loses its admission.
pub enum Eviction {
    SeveralNodes,
    /// With the reason in words.
    NoReplacement(String),
}

pub fn check(context: &mut Context, key: JobKey, pods: &[PodId]) {
    let job = context.cluster.queued_jobs[&key].clone();
    let Some(admission) = job.admission() else { return };
    let lost = unhealthy_nodes(&context.cluster, &job, admission, pods);
    let replaced = match lost[..] {
        [] => return complete_adopted(context, key, &job, admission),
        [node] => replace(&context.cluster, &job, admission, node),
        _ => Err(Eviction::SeveralNodes),
    };
    match replaced {
        Ok((new, places)) => {
            for pod in unbound_pods_sent_to(&context.cluster, admission, pods, lost[0]) {
                context.remove_pod(pod);
            }
            set_state(context, key, QueueState::Admitted(new));
            context.record_step(steps::replaced(&context.cluster, key, &job, lost[0], &places));
        }
        Err(eviction) => {
            let stopped = jobs::stop_pods(context, pods);
            set_state(context, key, QueueState::Untried);
            context.record_step(
                steps::evicted(&context.cluster, key, &job, &lost, eviction).about(stopped),
            );
        }
    }
}

/// A node that is only NotReady or tainted stays assigned for as long as a pod of the job is on it.
fn unhealthy_nodes(
    cluster: &Cluster,
    job: &QueuedJob,
    admission: &JobAdmission,
    pods: &[PodId],
) -> Vec<NodeId> {
    let in_use: BTreeSet<_> =
        cluster.active(pods).filter_map(|pod| cluster.pods[pod].status.node).collect();
    let mut lost = BTreeSet::new();
    for (set, assignment) in job.pod_sets.iter().zip(&admission.assignments) {
        let Some((flavor, _)) = assignment.topology() else { continue };
        let tolerations = room::tolerations(set, flavor);
        lost.extend(assignment.places.iter().filter_map(|place| place.node).filter(|id| {
            let live = &cluster.nodes[*id];
            let is_unfit = !live.node.ready || live.node.barring_taint(&tolerations).is_some();
            !live.exists || is_unfit && !in_use.contains(id)
        }));
    }
    lost.into_iter().collect()
}

/// The new admission, and the places that stand in for the node.
fn replace(
    cluster: &Cluster,
    job: &QueuedJob,
    admission: &JobAdmission,
    lost: NodeId,
) -> Result<(JobAdmission, Vec<PodPlace>), Eviction> {
    let (mut admission, mut snapshot, mut added) =
        (admission.clone(), Snapshot::of(cluster), Vec::new());
    for (set, assignment) in job.pod_sets.iter().zip(&mut admission.assignments) {
        assignment.places.retain(|place| place.node != Some(lost));
        added.extend(
            fill(cluster, &mut snapshot, set, assignment).map_err(Eviction::NoReplacement)?,
        );
    }
    Ok((admission, added))
}

/// A dump may show fewer pods than its job has places. The others are found as replacements are.
fn complete_adopted(context: &mut Context, key: JobKey, job: &QueuedJob, admission: &JobAdmission) {
    let sets = || job.pod_sets.iter().zip(&admission.assignments);
    if sets().all(|(set, assignment)| pods_without_place(set, assignment) == 0) {
        return;
    }
    let (mut new, mut snapshot) = (admission.clone(), Snapshot::of(&context.cluster));
    let mut sets = job.pod_sets.iter().zip(&mut new.assignments);
    if sets.all(|(set, assignment)| fill(&context.cluster, &mut snapshot, set, assignment).is_ok())
    {
        set_state(context, key, QueueState::Admitted(new));
    }
}

fn pods_without_place(set: &QueuedPodSet, assignment: &Assignment) -> u32 {
    let placed = assignment.places.iter().map(|place| place.count).sum();
    assignment.topology().map_or(0, |_| set.count.saturating_sub(placed))
}

/// Gives a place to each pod without one, and returns those places. Only a required topology keeps
/// them near the other pods.
fn fill(
    cluster: &Cluster,
    snapshot: &mut Snapshot,
    set: &QueuedPodSet,
    assignment: &mut Assignment,
) -> Result<Vec<PodPlace>, String> {
    let count = pods_without_place(set, assignment);
    let Some((flavor, topology)) = assignment.topology().filter(|_| count > 0) else {
        return Ok(Vec::new());
    };
    let leaves = snapshot.leaves(cluster, flavor, topology);
    let is_gone =
        |place: &&PodPlace| leaves.all.binary_search_by(|leaf| leaf.path.cmp(&place.path)).is_err();
    if let Some(name) = assignment.places.iter().find(is_gone).and_then(|place| place.path.last()) {
        return Err(format!("{name}, which it also uses, is cordoned or not Ready"));
    }
    let within = match (room::mode(set, topology), assignment.places.first()) {
        (Mode::Required(level), Some(survivor)) => &survivor.path[..=level],
        _ => &[],
    };
    let set = &QueuedPodSet { count, ..set.clone() };
    let found = room::find(cluster, snapshot, &RoomRequest { set, flavor, topology, within });
    let places = found.map(|found| found.places).map_err(|_| match within.last() {
        Some(domain) => {
            format!("its pods must stay in {domain}, which has no room for the lost ones")
        }
        None => "no other node has room for the lost pods".into(),
    })?;
    snapshot.hold(
        set,
        &Assignment { flavors: assignment.flavors.clone(), places: places.clone() },
        1,
    );
    for place in &places {
        match assignment.places.binary_search_by(|own| own.path.cmp(&place.path)) {
            Ok(index) => assignment.places[index].count += place.count,
            Err(index) => assignment.places.insert(index, place.clone()),
        }
    }
    Ok(places)
}

fn unbound_pods_sent_to(
    cluster: &Cluster,
    admission: &JobAdmission,
    pods: &[PodId],
    node: NodeId,
) -> Vec<PodId> {
    let is_sent_there = |pod: &PodId| {
        admission.assignments.iter().any(|assignment| {
            let own = assignment
                .topology()
                .and_then(|(_, topology)| ungater::place_of(cluster, *pod, topology));
            assignment
                .selectors()
                .any(|(selector, place)| place.node == Some(node) && Some(selector) == own)
        })
    };
    let unbound = pods.iter().copied().filter(|pod| cluster.pods[*pod].status.awaits_node());
    unbound.filter(is_sent_there).collect()
}
