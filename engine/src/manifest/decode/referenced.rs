//! The small objects around pods: budgets, services, namespaces, priorities and storage.

use super::at::invalid;
use super::{At, metadata, selector, workload};
use crate::manifest::syntax;
use crate::model::{
    Budget, Claim, Diagnostic, NodeAffinity, NodeTerm, Operator, PriorityClass, ReferencedObjects,
    Requirement, Selector, StorageClass, Volume,
};

pub fn budget(object: At) -> Budget {
    let ((namespace, name), spec) = (metadata::namespaced_name(object), object.get("spec"));
    let (floor, ceiling) = (spec.get("minAvailable"), spec.get("maxUnavailable"));
    if floor.exists() && ceiling.exists() {
        let written = spec.tree().map(syntax::to_json).unwrap_or_default();
        ceiling.report(invalid(
            spec.path(),
            format_args!("{written}"),
            "minAvailable and maxUnavailable cannot be both set",
        ));
    }
    Budget {
        namespace,
        name,
        selector: selector::label_selector(spec.get("selector")),
        min_available: workload::share(floor),
        max_unavailable: workload::share(ceiling),
        always_evicts_unhealthy: spec.get("unhealthyPodEvictionPolicy").str() == "AlwaysAllow",
        span: object.span(),
    }
}

pub fn service(object: At, into: &mut ReferencedObjects) {
    let selector = Selector::of(&metadata::labels(object.dig(&["spec", "selector"])));
    into.services.insert(metadata::namespaced_name(object), selector);
}

pub fn namespace(object: At, into: &mut ReferencedObjects) {
    into.namespaces.insert(metadata::name(object), metadata::own_labels(object));
}

pub fn priority_class(object: At, into: &mut ReferencedObjects) {
    let (name, value) = (metadata::name(object), object.get("value").integer().unwrap_or(0) as i32);
    if value > 1_000_000_000 && !name.starts_with("system-") {
        object
            .get("value")
            .forbidden("maximum allowed value of a user defined priority is 1000000000");
    }
    let never_preempts = object.get("preemptionPolicy").str() == "Never";
    into.priority_classes.insert(
        name,
        PriorityClass { value, is_default: object.get("globalDefault").is_true(), never_preempts },
    );
}

pub fn claim(object: At, into: &mut ReferencedObjects) {
    let spec = object.get("spec");
    if let Some(mode) =
        spec.get("accessModes").items().find(|mode| mode.str() == "ReadWriteOncePod")
    {
        mode.report(Diagnostic::not_simulated(
            "ReadWriteOncePod",
            "several pods can use the claim",
        ));
    }
    let claim = Claim {
        volume: spec.get("volumeName").non_empty(),
        class: spec.get("storageClassName").present().map(At::text),
        terminating: object.dig(&["metadata", "deletionTimestamp"]).exists(),
    };
    into.claims.insert(metadata::namespaced_name(object), claim);
}

pub fn volume(object: At, into: &mut ReferencedObjects) {
    let required = selector::node_terms(object.dig(&["spec", "nodeAffinity", "required"]));
    let volume = Volume {
        affinity: NodeAffinity { required, preferred: Vec::new() },
        labels: metadata::own_labels(object),
    };
    into.volumes.insert(metadata::name(object), volume);
}

pub fn storage_class(object: At, into: &mut ReferencedObjects) {
    let term = |term: At| {
        let requirement = |each: At| Requirement {
            key: each.get("key").text(),
            operator: Operator::In,
            values: each.get("values").texts(),
        };
        NodeTerm {
            labels: Selector(term.get("matchLabelExpressions").items().map(requirement).collect()),
            ..NodeTerm::default()
        }
    };
    let terms: Vec<_> = object.get("allowedTopologies").items().map(term).collect();
    let class = StorageClass {
        waits_for_pod: object.get("volumeBindingMode").str() == "WaitForFirstConsumer",
        allowed: NodeAffinity {
            required: Some(terms).filter(|terms| !terms.is_empty()),
            preferred: Vec::new(),
        },
        is_default: metadata::annotation(object, "storageclass.kubernetes.io/is-default-class")
            == "true",
    };
    into.storage_classes.insert(metadata::name(object), class);
}
