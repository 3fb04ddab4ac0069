//! Warns where pods, or the Cluster Autoscaler, need objects that the input does not hold.

use crate::model::{
    ClusterAutoscalerObjects, Code, DEFAULT_SCHEDULER, Diagnostic, Diagnostics, Expander,
    MissingStorage, Namespaced, Objects, PodSpec, ReferencedObjects, Span, Text,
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
            let owner = workload.groups.min_available.map(|_| &workload.name);
            check(
                (&template.spec, owner),
                &workload.namespace,
                template.lines.spec,
                referenced,
                &missing,
                diagnostics,
            );
        }
    }
    for pod in objects.pods.iter().filter(|pod| pod.node.is_none()) {
        check((&pod.spec, None), &pod.namespace, pod.lines.spec, referenced, &missing, diagnostics);
    }
    let lack = what_autoscaler_lacks(&referenced.cluster_autoscaler);
    diagnostics.extend(lack.map(|message| Diagnostic::warning(Code::MissingObject, message)));
}

fn what_autoscaler_lacks(objects: &ClusterAutoscalerObjects) -> Option<&'static str> {
    let is_by_priority = objects.options.as_ref()?.expanders.contains(&Expander::Priority);
    if objects.groups.is_empty() {
        return Some("The ClusterAutoscaler has no NodeGroup, so it adds and removes no node.");
    }
    (is_by_priority && objects.priorities.is_empty()).then_some(
        "The ConfigMap cluster-autoscaler-priority-expander is missing or empty, so the priority \
         expander prefers no group.",
    )
}

/// `gang_owner` is the pods' workload, if that has a `minAvailable`.
fn check(
    (spec, gang_owner): (&PodSpec, Option<&Text>),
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
    if let Some(remark) = gang_remark(spec, gang_owner, namespace, referenced) {
        warn(remark);
    } else if !is_served {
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

fn gang_remark(
    spec: &PodSpec,
    owner: Option<&Text>,
    namespace: &Text,
    referenced: &ReferencedObjects,
) -> Option<Diagnostic> {
    let group = &spec.pod_group;
    let rule = match owner {
        Some(name) => format!("the minAvailable of {name}"),
        None if group.is_empty() => return None,
        None if referenced.pod_groups.contains_key(&(namespace.clone(), group.clone())) => {
            format!("the minMember of PodGroup {group}")
        }
        None => {
            let message = format!(
                "PodGroup {group} is not in the input, so kube-scheduler stands in and places its pods one at a time."
            );
            return Some(Diagnostic::warning(Code::MissingObject, message));
        }
    };
    let note = format!(
        "No pod is placed unless {rule} is reached. kube-scheduler's filters and scores stand in for \
         those of the gang scheduler, whose queues and preemption are not simulated."
    );
    Some(Diagnostic::note(Code::Assumed, note))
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
