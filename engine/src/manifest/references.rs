//! Warns where pods name objects that the input does not hold.

use crate::model::{
    Code, DEFAULT_SCHEDULER, Diagnostic, Diagnostics, Objects, PodSpec, ReferencedObjects, Span,
    Text,
};

/// `referenced` is all that the objects can refer to.
pub fn check_references(
    objects: &Objects,
    referenced: &ReferencedObjects,
    diagnostics: &mut Diagnostics,
) {
    for workload in &objects.workloads {
        for (template, _) in workload.templates().filter(|(_, count)| *count > 0) {
            check(
                &template.spec,
                &workload.namespace,
                template.lines.spec,
                referenced,
                diagnostics,
            );
        }
    }
    for pod in objects.pods.iter().filter(|pod| pod.node.is_none()) {
        check(&pod.spec, &pod.namespace, pod.lines.spec, referenced, diagnostics);
    }
}

fn check(
    spec: &PodSpec,
    namespace: &Text,
    span: Span,
    referenced: &ReferencedObjects,
    diagnostics: &mut Diagnostics,
) {
    let mut warn = |diagnostic: Diagnostic| {
        diagnostics.add(diagnostic.at(Span { end: span.start + "spec".len() as u32, ..span }))
    };
    let is_served = referenced.profile(&spec.scheduler).is_some()
        || referenced.profiles.is_empty() && spec.scheduler == DEFAULT_SCHEDULER;
    if !is_served {
        let instead = "no profile has this name, so the default scheduler stands in; with no such scheduler running, the pods would stay Pending";
        warn(Diagnostic::not_simulated(format!("schedulerName {}", spec.scheduler), instead));
    }
    if spec.priority.is_none() && referenced.priority_class(&spec.priority_class).is_none() {
        let name = &spec.priority_class;
        let message = format!(
            "priorityClassName {name} is not in the input, so priority 0 is assumed. A cluster without it refuses the pods: \
             no PriorityClass with name {name} was found."
        );
        warn(Diagnostic::warning(Code::MissingObject, message));
    }
    for name in &spec.claims {
        let volume = referenced
            .claims
            .get(&(namespace.clone(), name.clone()))
            .map(|claim| claim.volume.as_ref());
        let missing = match volume {
            None => format!("PersistentVolumeClaim {name}"),
            Some(Some(volume)) if !referenced.volumes.contains_key(volume) => {
                format!("PersistentVolume {volume}")
            }
            _ => continue,
        };
        warn(Diagnostic::warning(
            Code::MissingObject,
            format!("{missing} is not in the input, so it is assumed to rule out no node."),
        ));
    }
}
