//! Warns where pods name objects that the input does not hold.

use super::{Finding, Findings};
use crate::model::{DEFAULT_SCHEDULER, Objects, PodSpec, Span, Surroundings, Text};

/// `around` is all that the objects can refer to.
pub fn check_references(objects: &Objects, around: &Surroundings, findings: &mut Findings) {
    for workload in objects.workloads.iter().filter(|workload| workload.replicas > 0) {
        check(
            &workload.template.spec,
            &workload.namespace,
            workload.template.lines.spec,
            around,
            findings,
        );
    }
    for pod in objects.pods.iter().filter(|pod| pod.node.is_none()) {
        check(&pod.spec, &pod.namespace, pod.lines.spec, around, findings);
    }
}

fn check(
    spec: &PodSpec,
    namespace: &Text,
    span: Span,
    around: &Surroundings,
    findings: &mut Findings,
) {
    let mut warn = |finding: Finding| {
        findings.add(finding.at(Span { end: span.start + "spec".len() as u32, ..span }))
    };
    let is_served = around.profile(&spec.scheduler).is_some()
        || around.profiles.is_empty() && spec.scheduler == DEFAULT_SCHEDULER;
    if !is_served {
        let instead = "no profile has this name, so the default scheduler stands in; with no such scheduler running, the pods would stay Pending";
        warn(Finding::not_simulated(format!("schedulerName {}", spec.scheduler), instead));
    }
    if spec.priority.is_none() && around.priority_class(&spec.priority_class).is_none() {
        let name = &spec.priority_class;
        let message = format!(
            "priorityClassName {name} is not in the input, so priority 0 is assumed. A cluster without it refuses the pods: \
             no PriorityClass with name {name} was found."
        );
        warn(Finding::warning("missing-object", message));
    }
    for name in &spec.claims {
        let volume = around
            .claims
            .get(&(namespace.clone(), name.clone()))
            .map(|claim| claim.volume.as_ref());
        let missing = match volume {
            None => format!("PersistentVolumeClaim {name}"),
            Some(Some(volume)) if !around.volumes.contains_key(volume) => {
                format!("PersistentVolume {volume}")
            }
            _ => continue,
        };
        warn(Finding::warning(
            "missing-object",
            format!("{missing} is not in the input, so it is assumed to rule out no node."),
        ));
    }
}
