//! The annotations `skewlab/expect` and `skewlab/allow`.

use super::At;
use crate::model::{CheckAnnotations, Workload};

/// A ReplicaSet has none of its own, since its Deployment's are copied to it.
pub fn check_annotations(object: At, workload: &Workload) -> Option<CheckAnnotations> {
    if workload.stored.owner.as_ref().is_some_and(|owner| owner.kind == "Deployment") {
        return None;
    }
    let [expect, allow] = [CheckAnnotations::EXPECT, CheckAnnotations::ALLOW]
        .map(|key| object.dig(&["metadata", "annotations", key]));
    (expect.exists() || allow.exists()).then(|| CheckAnnotations {
        kind: workload.kind,
        namespace: workload.namespace.clone(),
        name: workload.name.clone(),
        expect: expect.text(),
        expect_span: expect.span(),
        allow: allow.text(),
    })
}
