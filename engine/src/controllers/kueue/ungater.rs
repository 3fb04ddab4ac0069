//! Sends each gated pod of an admitted job to its place. Mirrors `topologyUngater.Reconcile`.

use rustc_hash::FxHashMap;

use crate::cluster::{Assignment, Cluster, JobKey, PodId, QueuedPodSet};
use crate::controllers::Context;
use crate::model::{
    KUEUE_GATE, KUEUE_POD_SET_LABEL, Labels, Selector, Text, Topology, TopologyRequest,
};

/// `pods` are the job's unfinished ones. Their order of creation is that of their indexes.
pub fn ungate(context: &mut Context, key: JobKey, pods: &[PodId]) {
    let job = context.cluster.queued_jobs[&key].clone();
    let Some(admission) = job.admission() else { return };
    for (set, assignment) in job.pod_sets.iter().zip(&admission.assignments) {
        let cluster = &context.cluster;
        let (gated, others): (Vec<_>, Vec<_>) =
            cluster.pods_of_set(pods, set).into_iter().partition(|pod| is_gated(cluster, *pod));
        let places = match assignment.topology() {
            _ if gated.is_empty() => continue,
            Some((_, topology)) => vacancies(cluster, assignment, topology, &others),
            None => vec![Labels::default(); gated.len()],
        };
        for (pod, place) in gated.into_iter().zip(places) {
            send(context, pod, set, assignment, &place);
        }
    }
}

pub fn is_gated(cluster: &Cluster, pod: PodId) -> bool {
    cluster.pods[pod].status.awaits_node()
        && cluster.class_of(pod).spec.gates.iter().any(|gate| gate == KUEUE_GATE)
}

/// The selector of the lowest domain that a pod is in, or has been sent to.
pub fn place_of(cluster: &Cluster, pod: PodId, topology: &Topology) -> Option<Labels> {
    let of_node = cluster.pods[pod]
        .status
        .node
        .and_then(|id| topology.path_of(&cluster.nodes[id].node.labels));
    of_node.map(|path| topology.selector_of(&path)).or_else(|| {
        let asked = &cluster.class_of(pod).spec.node_selector.0;
        let value = |key: &Text| asked.iter().find(|own| own.key == *key)?.values.first().cloned();
        let keys = topology.selector_of(&topology.levels);
        keys.iter().map(|(key, _)| Some((key.clone(), value(key)?))).collect()
    })
}

/// One selector for each pod that the assignment has and `holders` do not supply, in path order.
fn vacancies(
    cluster: &Cluster,
    assignment: &Assignment,
    topology: &Topology,
    holders: &[PodId],
) -> Vec<Labels> {
    let mut held = FxHashMap::<Labels, u32>::default();
    for pod in holders.iter().filter(|pod| !cluster.pods[**pod].status.gone) {
        if let Some(place) = place_of(cluster, *pod, topology) {
            *held.entry(place).or_default() += 1;
        }
    }
    let vacant = assignment.selectors().flat_map(|(selector, place)| {
        let count = place.count.saturating_sub(held.get(&selector).copied().unwrap_or(0));
        std::iter::repeat_n(selector, count as usize)
    });
    vacant.collect()
}

fn send(
    context: &mut Context,
    pod: PodId,
    set: &QueuedPodSet,
    assignment: &Assignment,
    place: &Labels,
) {
    let class = context.cluster.class_of(pod);
    let (labels, mut spec) = (class.labels.clone(), (*class.spec).clone());
    for flavor in assignment.flavors.iter().map(|used| &used.flavor) {
        Selector::of(&flavor.node_labels)
            .0
            .into_iter()
            .for_each(|own| spec.node_selector.require(own));
        for toleration in &flavor.tolerations {
            if !spec.tolerations.contains(toleration) {
                spec.tolerations.push(toleration.clone());
            }
        }
    }
    if !place.is_empty() {
        spec.node_selector.0.retain(|own| !place.has(&own.key));
        spec.node_selector.0.extend(Selector::of(place).0);
        spec.topology_request.get_or_insert(TopologyRequest::Unconstrained);
    }
    context.ungate(pod, labels.with(KUEUE_POD_SET_LABEL, set.name()), spec);
}
