//! Warns where pods name objects that the input does not hold.

use crate::model::{
    Code, DEFAULT_SCHEDULER, Diagnostic, Diagnostics, MissingStorage, Namespaced, Objects, PodSpec,
    ReferencedObjects, Span, Text,
};

/// `referenced` is all that the objects can refer to.
pub fn check_references(
    objects: &Objects,
    referenced: &ReferencedObjects,
    diagnostics: &mut Diagnostics,
) {
    let missing = MissingStorage::of(&objects.pods, referenced);
    for workload in &objects.workloads {
        for (template, _) in workload.templates().filter(|(_, count)| *count > 0) {
            check(
                &template.spec,
                &workload.namespace,
                template.lines.spec,
                referenced,
                &missing,
                diagnostics,
            );
        }
    }
    for pod in objects.pods.iter().filter(|pod| pod.node.is_none()) {
        check(&pod.spec, &pod.namespace, pod.lines.spec, referenced, &missing, diagnostics);
    }
}

fn check(
    spec: &PodSpec,
    namespace: &Text,
    span: Span,
    referenced: &ReferencedObjects,
    missing: &MissingStorage,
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
            "priorityClassName {name} is not in the input, so priority 0 is assumed unless a running pod shows another. A cluster without it refuses the pods: \
             no PriorityClass with name {name} was found."
        );
        warn(Diagnostic::warning(Code::MissingObject, message));
    }
    for name in &spec.claims {
        if let Some(message) =
            storage_warning(&(namespace.clone(), name.clone()), referenced, missing)
        {
            warn(Diagnostic::warning(Code::MissingObject, message));
        }
    }
}

fn storage_warning(
    key @ (_, name): &Namespaced,
    referenced: &ReferencedObjects,
    missing: &MissingStorage,
) -> Option<String> {
    const STUCK: &str = "so its pods stay Pending.";
    const ASSUMED: &str = "is not in the input, so it is assumed to rule out no node.";
    let Some(claim) = referenced.claims.get(key) else {
        return Some(match missing.claims.contains(key) {
            true => format!("PersistentVolumeClaim {name} is not in the dump, {STUCK}"),
            false => format!("PersistentVolumeClaim {name} {ASSUMED}"),
        });
    };
    if missing.classless.contains(key) {
        return Some(match claim.class.as_ref().filter(|class| !class.is_empty()) {
            Some(class) => {
                format!("StorageClass {class} of the claim {name} is not in the dump, {STUCK}")
            }
            None => format!("The claim {name} has no StorageClass and no volume, {STUCK}"),
        });
    }
    let volume =
        claim.volume.as_ref().filter(|volume| !referenced.volumes.contains_key(*volume))?;
    Some(format!("PersistentVolume {volume} {ASSUMED}"))
}
