//! The small objects around pods: budgets, services, namespaces and priorities.

use super::at::invalid;
use super::{At, metadata, selector, workload};
use crate::manifest::syntax;
use crate::model::{Budget, PriorityClass, ReferencedObjects, Selector};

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
        labels: metadata::own_labels(object),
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
    super::admission::namespace_node_selector(object, into);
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
