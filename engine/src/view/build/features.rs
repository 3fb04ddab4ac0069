//! What a scenario uses, and so what its picture draws unasked.

use crate::cluster::{Cluster, LiveWorkload, PodClass, WorkloadId};
use crate::model::{KUEUE_QUEUE_LABEL, PodSpec, keys};
use crate::simulation::{ClusterSource, Run};
use crate::view::Features;

/// A `plain` picture has only what decides something.
pub fn features(run: &Run, plain: bool) -> Features {
    let cluster = run.cluster();
    let has_gpus = cluster.live_nodes().map(|(_, live)| live.node.allocatable.get(keys::GPU) > 0);
    let is_mixed = has_gpus.clone().any(|has| has) && !has_gpus.clone().all(|has| has);
    let is_half_full = cluster.live_nodes().any(|(_, live)| {
        live.load.requested.get(keys::CPU) > live.node.allocatable.get(keys::CPU) / 2
    });
    let has_groups = |(id, live): (WorkloadId, &LiveWorkload)| {
        cluster.is_queued(id)
            || live.spec.kueue_label(KUEUE_QUEUE_LABEL).is_some()
            || live.spec.kind.group_labels().is_some()
    };
    Features {
        gpus: asks_for_gpus(cluster) || is_mixed && !plain,
        cpu: is_half_full,
        groups: cluster.workloads.iter().any(has_groups),
    }
}

/// Racks matter to GPU work, and to someone who chose or made the cluster.
pub fn uses_racks(run: &Run, plain: bool) -> bool {
    let is_chosen = match &run.scenario.cluster {
        ClusterSource::Unchosen => run.input.has_pasted_nodes,
        ClusterSource::Preset(name) => name != "default",
        ClusterSource::Generated(_) | ClusterSource::Nodes(_) => true,
    };
    let is_named = run.scenario.commands.iter().any(|command| command.contains(keys::RACK))
        || classes(run.cluster()).any(|class| names_racks(&class.spec));
    is_named || !plain && (is_chosen || asks_for_gpus(run.cluster()))
}

fn names_racks(spec: &PodSpec) -> bool {
    let affinity = &spec.node_affinity;
    let terms =
        affinity.required.iter().flatten().chain(affinity.preferred.iter().map(|(_, term)| term));
    let selectors = terms.map(|term| &term.labels).chain([&spec.node_selector]);
    let selected = selectors.flat_map(|selector| &selector.0).map(|requirement| &requirement.key);
    selected.chain(spec.pod_terms.iter().map(|term| &term.key)).any(|key| key == keys::RACK)
}

fn asks_for_gpus(cluster: &Cluster) -> bool {
    classes(cluster).any(|class| class.spec.requests.real.get(keys::GPU) > 0)
}

fn classes(cluster: &Cluster) -> impl Iterator<Item = &PodClass> {
    cluster.classes.iter().map(|(_, live)| &*live.class)
}
