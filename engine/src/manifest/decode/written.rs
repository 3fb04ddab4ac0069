//! What only commands ask of a workload: its own labels, its history and its manifest.

use std::rc::Rc;

use serde::Serialize;

use super::{At, metadata};
use crate::manifest::Tree;
use crate::model::{Kind, Labels, Text, Workload, WrittenTemplate};

#[derive(Serialize)]
struct Kept<'a> {
    spec: Option<&'a Tree>,
    /// How many pods a Job wants depends on it.
    status: Option<&'a Tree>,
}

pub fn keep(object: At, workload: &mut Workload) {
    let labels = object.dig(&["metadata", "labels"]).entries();
    workload.labels = labels.map(|(key, value)| (key.clone(), value.text())).collect::<Labels>();
    workload.written.applied_labels = workload.labels.clone();
    // The API server gives these two kinds their pods' labels if they have none.
    if workload.labels.is_empty()
        && matches!(workload.kind, Kind::Job | Kind::ReplicationController)
    {
        workload.labels = workload.template.labels.clone();
    }
    workload.revision_history_limit =
        object.dig(&["spec", "revisionHistoryLimit"]).count_or(workload.revision_history_limit);

    // Neither bears on a run, so both are taken from the tree, which does not count as reading.
    let Some(tree) = object.tree() else { return };
    let status = tree.get("status").filter(|_| workload.kind == Kind::Job);
    let json: Text =
        serde_json::to_string(&Kept { spec: tree.get("spec"), status }).unwrap_or_default().into();
    let cause = tree.str_at(&["metadata", "annotations", "kubernetes.io/change-cause"]);
    Rc::make_mut(&mut workload.template).written = WrittenTemplate {
        workload: json.clone(),
        change_cause: cause.unwrap_or_default().into(),
        patched_from: None,
    };
    workload.written.applied = json;
    workload.written.is_stored = metadata::is_stored(object);
}
