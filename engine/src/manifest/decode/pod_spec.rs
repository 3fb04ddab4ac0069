use super::{At, affinity, containers, metadata, spread};
use crate::model::{
    DEFAULT_SCHEDULER, Diagnostic, Effect, PodSpec, Selector, SpecLines, Toleration, names,
};

/// `owner` is a Pod or a template.
pub fn read(owner: At) -> (PodSpec, SpecLines) {
    let spec = owner.get("spec");
    let volumes = spec.get("volumes").items();
    let mut read = PodSpec {
        host_network: spec.get("hostNetwork").is_true(),
        node_selector: Selector::of(&metadata::labels(spec.get("nodeSelector"))),
        node_affinity: affinity::node_affinity(spec.dig(&["affinity", "nodeAffinity"])),
        pod_terms: affinity::pod_terms(spec.get("affinity")),
        spread: spread::constraints(spec.get("topologySpreadConstraints")),
        tolerations: spec.get("tolerations").items().map(toleration).collect(),
        scheduler: spec
            .get("schedulerName")
            .non_empty()
            .unwrap_or_else(|| DEFAULT_SCHEDULER.into()),
        priority_class: spec.get("priorityClassName").text(),
        priority: spec.get("priority").integer().map(|priority| priority as i32),
        never_preempts: spec.get("preemptionPolicy").str() == "Never",
        has_preemption_policy: !spec.get("preemptionPolicy").str().is_empty(),
        has_deadline: spec.get("activeDeadlineSeconds").integer().is_some(),
        runtime_class: spec.get("runtimeClassName").text(),
        pod_group: super::groups::pod_group_name(owner),
        gates: spec.get("schedulingGates").items().map(|gate| gate.get("name").text()).collect(),
        topology_request: super::kueue::topology_request(owner),
        claims: volumes
            .clone()
            .filter_map(|volume| volume.dig(&["persistentVolumeClaim", "claimName"]).non_empty())
            .collect(),
        ephemeral_claims: super::volume::ephemeral_claims(spec),
        scale_down: super::cluster_autoscaler::scale_down_mark(owner),
        has_empty_dir: volumes.clone().any(|volume| volume.get("emptyDir").exists()),
        has_host_path: volumes.clone().any(|volume| volume.get("hostPath").exists()),
        do_not_disrupt_ms: super::karpenter::do_not_disrupt_ms(owner),
        is_always_descheduled: owner
            .dig(&["metadata", "annotations", "descheduler.alpha.kubernetes.io/evict"])
            .exists(),
        grace_seconds: spec.get("terminationGracePeriodSeconds").integer().unwrap_or(30),
        ..PodSpec::default()
    };
    containers::read(spec, owner.get("status"), &mut read);
    if !spec.get("nodeName").exists() {
        warn_of_what_is_not_simulated(spec);
    }
    (read, lines(spec))
}

fn lines(spec: At) -> SpecLines {
    let first =
        |places: &[At]| places.iter().find(|place| place.exists()).map(|place| place.span());
    let affinity = spec.get("affinity");
    SpecLines {
        spec: spec.span(),
        constraints: spec
            .get("topologySpreadConstraints")
            .items()
            .map(At::span)
            .collect::<Vec<_>>()
            .into(),
        node_choice: first(&[spec.get("nodeSelector"), affinity.get("nodeAffinity")]),
        pod_affinity: first(&[affinity.get("podAntiAffinity"), affinity.get("podAffinity")]),
        resources: spec
            .get("containers")
            .items()
            .find_map(|container| first(&[container.get("resources")])),
    }
}

fn warn_of_what_is_not_simulated(spec: At) {
    let claims = spec.get("resourceClaims");
    if claims.tree().is_some_and(|tree| !tree.is_blank()) {
        let instead = "pods are placed as if every node could meet the claim";
        claims.report(Diagnostic::not_simulated("resourceClaims", instead));
    }
}

pub fn toleration(toleration: At) -> Toleration {
    let [key, operator, value, effect] =
        ["key", "operator", "value", "effect"].map(|field| toleration.get(field));
    let exists = operator.str() == "Exists";
    match key.str() {
        "" if !exists => operator.invalid(
            operator.str(),
            "operator must be Exists when `key` is empty, which means \"match all values and all keys\"",
        ),
        "" => {}
        text => key.check_syntax(key, text, names::label_key),
    }
    if exists && !value.str().is_empty() {
        operator.invalid(value.str(), "value must be empty when `operator` is 'Exists'");
    }
    let seconds = toleration.get("tolerationSeconds").integer();
    if seconds.is_some() && effect.str() != "NoExecute" {
        effect.invalid(effect.str(), "effect must be 'NoExecute' when `tolerationSeconds` is set");
    }
    Toleration {
        key: key.text(),
        value: (!exists).then(|| value.text()),
        effect: Effect::named(effect.str()),
        seconds,
    }
}
