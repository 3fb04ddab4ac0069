//! A namespace's node selector. Mirrors the PodNodeSelector plugin.

use crate::model::{AdmissionObjects, Labels, PodSpec, Selector, Text};

pub fn mutate(objects: &AdmissionObjects, namespace: &Text, spec: &mut PodSpec) {
    if let Some(labels) = objects.node_selectors.get(namespace) {
        merge(labels, spec);
    }
}

pub fn validate(
    objects: &AdmissionObjects,
    namespace: &Text,
    spec: &PodSpec,
) -> Result<(), String> {
    match objects.node_selectors.get(namespace).and_then(|labels| conflict(labels, spec)) {
        Some(_) => {
            Err("pod node label selector conflicts with its namespace node label selector".into())
        }
        None => Ok(()),
    }
}

pub fn merge(labels: &Labels, spec: &mut PodSpec) {
    Selector::of(labels).0.into_iter().for_each(|added| spec.node_selector.require(added));
}

/// A key, its value in `labels`, and the other value that the pod asks for.
pub fn conflict<'a>(labels: &'a Labels, spec: &'a PodSpec) -> Option<[&'a Text; 3]> {
    spec.node_selector.0.iter().find_map(|own| {
        let (added, asked) = (labels.get(&own.key)?, own.values.first()?);
        (added != asked).then_some([&own.key, added, asked])
    })
}
