use std::rc::Rc;

use super::{At, metadata, pod_faults, pod_spec};
use crate::model::{Labels, Owner, Phase, Pod, PodSpec, Pool, Selector, Text};

/// The pods of a dump mostly repeat a few specs, label sets and owners, so each is kept once.
#[derive(Default)]
pub struct PodPools {
    specs: Pool<PodSpec>,
    labels: Pool<Labels>,
    owners: Pool<Owner>,
}

pub fn pod(object: At, shared: &mut PodPools) -> Pod {
    let (namespace, name) = metadata::namespaced_name(object);
    let labels = metadata::own_labels(object);
    let (mut spec, lines) = pod_spec::read(object);
    let is_stored = metadata::is_stored(object);
    if is_stored {
        forget_merged_keys(&mut spec);
    } else {
        for (place, fault) in pod_faults::all(object.get("spec"), &spec, &labels) {
            place.report(fault);
        }
    }
    let (status, node) = (object.get("status"), object.dig(&["spec", "nodeName"]).non_empty());
    let terminating = object.dig(&["metadata", "deletionTimestamp"]).exists();
    let phase = match status.get("phase").str() {
        "Succeeded" => Phase::Succeeded,
        "Failed" => Phase::Failed,
        "Pending" => Phase::Pending,
        _ if node.is_none() => Phase::Pending,
        _ => Phase::Running,
    };
    let readiness = metadata::condition(object, "Ready");
    let restarts = status
        .get("containerStatuses")
        .items()
        .filter_map(|live| live.get("restartCount").integer())
        .max();
    let container_fault = container_fault(status).filter(|_| !phase.is_finished());
    Pod {
        namespace,
        name,
        labels: shared.labels.share(labels),
        spec: shared.specs.share(spec),
        lines: Rc::new(lines),
        ready: phase == Phase::Running
            && node.is_some()
            && container_fault.is_none()
            && readiness.is_none_or(|ready| ready.get("status").str() == "True"),
        node,
        owner: metadata::owner(object).map(|owner| shared.owners.share(owner)),
        phase,
        terminating,
        started: metadata::timestamp(status.get("startTime")),
        nominated_node: status.get("nominatedNodeName").non_empty(),
        is_preempted: terminating
            && metadata::condition(object, "DisruptionTarget")
                .is_some_and(|target| target.get("reason").str() == "PreemptionByScheduler"),
        deletion_cost: metadata::deletion_cost(object),
        restarts: restarts.map_or(0, |count| count as u32),
        created: metadata::timestamp(object.dig(&["metadata", "creationTimestamp"])),
        ready_since: readiness
            .and_then(|ready| metadata::timestamp(ready.get("lastTransitionTime"))),
        recorded_message: metadata::condition(object, "PodScheduled")
            .and_then(|scheduled| scheduled.get("message").non_empty()),
        container_fault,
        is_stored,
    }
}

/// As kubectl's STATUS column has it.
fn container_fault(status: At) -> Option<Text> {
    let fault = |container: At| {
        let (waiting, ended) =
            (container.dig(&["state", "waiting"]), container.dig(&["state", "terminated"]));
        let has_failed = ended.get("exitCode").integer().is_some_and(|code| code != 0);
        match waiting.get("reason").str() {
            "" if has_failed => Some(ended.get("reason").non_empty().unwrap_or("Error".into())),
            "" | "ContainerCreating" | "PodInitializing" => None,
            reason => Some(reason.into()),
        }
    };
    let of_init = status.get("initContainerStatuses").items().find_map(fault);
    let of_init = of_init.map(|reason| format!("Init:{reason}").into());
    of_init.or_else(|| status.get("containerStatuses").items().find_map(fault))
}

/// A stored pod's affinity selectors already hold the values that its keys had at its creation.
fn forget_merged_keys(spec: &mut PodSpec) {
    for term in &mut spec.pod_terms {
        let requirements = term.selector.as_ref().map_or(&[][..], |Selector(all)| all);
        let is_unmerged =
            |key: &Text| requirements.iter().all(|requirement| requirement.key != *key);
        term.match_label_keys.retain(is_unmerged);
        term.mismatch_label_keys.retain(is_unmerged);
    }
}
