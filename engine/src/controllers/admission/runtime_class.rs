//! A RuntimeClass's overhead, node selector and tolerations. Mirrors the RuntimeClass plugin.

use super::node_selector;
use crate::model::{AdmissionObjects, PodSpec};

pub fn mutate(objects: &AdmissionObjects, spec: &mut PodSpec) {
    let Some(class) = objects.runtime_classes.get(&spec.runtime_class) else { return };
    node_selector::merge(&class.node_selector, spec);
    for toleration in &class.tolerations {
        if !spec.tolerations.contains(toleration) {
            spec.tolerations.push(toleration.clone());
        }
    }
    spec.overhead = class.overhead.clone();
    spec.add_up_requests();
}

/// A class that the input lacks could have any overhead, so its pods pass.
pub fn validate(objects: &AdmissionObjects, spec: &PodSpec) -> Result<(), String> {
    let class = objects.runtime_classes.get(&spec.runtime_class);
    if class.is_none() && !spec.runtime_class.is_empty() {
        return Ok(());
    }
    if !spec.overhead.is_empty() {
        let fault = match class.filter(|class| !class.overhead.is_empty()) {
            None => Some("Pod Overhead set without corresponding RuntimeClass defined Overhead"),
            Some(class) => (class.overhead != spec.overhead)
                .then_some("Pod's Overhead doesn't match RuntimeClass's defined Overhead"),
        };
        if let Some(fault) = fault {
            return Err(format!("pod rejected: {fault}"));
        }
    }
    match class.and_then(|class| node_selector::conflict(&class.node_selector, spec)) {
        Some([key, added, asked]) => Err(format!(
            "conflict: runtimeClass.scheduling.nodeSelector[{key}] = {added}; pod.spec.nodeSelector[{key}] = {asked}"
        )),
        None => Ok(()),
    }
}
