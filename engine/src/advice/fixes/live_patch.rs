//! Changes of fields as kubectl commands, for a workload that was read from a cluster.

use serde_json::{Value, json};

use super::candidates::{FieldBase, FieldChange};
use crate::cluster::{Cluster, PodId, PodOrigin, WorkloadId};
use crate::kubectl;
use crate::model::{Provenance, Workload, keys, words};

/// Empty unless the workload runs in a cluster, as an object of its own kind.
pub fn commands(cluster: &Cluster, id: WorkloadId, fields: &[FieldChange]) -> Vec<String> {
    let live = &cluster.workloads[id];
    let (workload, is_given) =
        (&live.spec, |pod: &PodId| cluster.pods[*pod].facts.origin == PodOrigin::Input);
    // The other bases assume one template, at its usual path.
    let has_paths =
        !workload.kind.has_groups() || fields.iter().all(|own| own.base == FieldBase::Object);
    let is_own_object = !workload.kind.is_bare()
        && has_paths
        && workload.provenance == Provenance::Manifest
        && workload.revision_key != keys::ROLLOUT_HASH;
    if !is_own_object || !workload.written.is_stored && !live.pods.iter().any(is_given) {
        return Vec::new();
    }
    let manifest = kubectl::live_manifest(workload);
    let operations = fields.iter().filter_map(|field| operation(workload, &manifest, field));
    let patch = words::shell_word(&operations.collect::<Value>().to_string());
    let patch = format!("patch {} --type=json -p {patch}", workload.target());
    let waiting = live.pods.iter().copied().filter(is_given);
    [patch].into_iter().chain(deletion_of_pending(cluster, id, waiting)).collect()
}

/// Only a Deployment replaces a Pending pod when its template changes.
pub fn deletion_of_pending(
    cluster: &Cluster,
    id: WorkloadId,
    pods: impl Iterator<Item = PodId>,
) -> Option<String> {
    let workload = &cluster.workloads[id].spec;
    let pending = pods.filter(|pod| cluster.pods[*pod].status.awaits_node());
    let names: Vec<_> = pending.map(|pod| words::shell_word(cluster.pod_name(pod))).collect();
    let (last, others) = names.split_last().filter(|_| !workload.kind.can_pause())?;
    let last = words::in_namespace(last, &workload.namespace);
    Some(format!("delete pod {}", [others, &[last]].concat().join(" ")))
}

/// Whether an edit of the workload's text reaches its pods. Without the objects of its revisions,
/// the pods of the input are taken to be made from whatever template it has.
pub fn edit_rolls_out(cluster: &Cluster, id: WorkloadId) -> bool {
    let live = &cluster.workloads[id];
    let mut given = live.pods.iter().map(|pod| &cluster.pods[*pod].facts);
    given.all(|pod| {
        let template = pod.revision.map(|revision| &cluster.revisions[revision].revision.template);
        pod.origin != PodOrigin::Input
            || template.is_some_and(|own| own.lines.spec != live.spec.template.lines.spec)
    })
}

/// One operation of a JSON patch. Parents that the manifest lacks are added with the value.
fn operation(workload: &Workload, manifest: &Value, field: &FieldChange) -> Option<Value> {
    let template = kubectl::template_path(workload.kind);
    let mut path = match field.base {
        FieldBase::Object => String::new(),
        FieldBase::WorkloadSpec => template.strip_suffix("/template")?.to_owned(),
        FieldBase::PodSpec => format!("{template}/spec"),
        FieldBase::Constraint(position) => {
            format!("{template}/spec/topologySpreadConstraints/{position}")
        }
    };
    let mut keys = field.path.iter();
    let is_present = keys.all(|key| {
        path += &format!("/{}", key.replace('~', "~0").replace('/', "~1"));
        manifest.pointer(&path).is_some_and(|held| !held.is_null())
    });
    let Some(value) = &field.value else {
        return is_present.then(|| json!({"op": "remove", "path": path}));
    };
    let value = keys.rfold(json!(value), |inner, key| json!({key.as_str(): inner}));
    Some(json!({"op": "add", "path": path, "value": value}))
}
