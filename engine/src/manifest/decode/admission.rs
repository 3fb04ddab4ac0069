//! LimitRanges, ResourceQuotas, RuntimeClasses and a Namespace's node selector.

use super::containers::resource_list;
use super::{At, metadata, pod_spec};
use crate::model::{
    Code, Diagnostic, Labels, LimitRangeItem, Operator, QuotaLimit, QuotaMeasure,
    ReferencedObjects, Requirement, ResourceQuota, Resources, RuntimeClass, Text, keys,
};

const NODE_SELECTOR: &str = "scheduler.alpha.kubernetes.io/node-selector";
const OPENSHIFT_NODE_SELECTOR: &str = "openshift.io/node-selector";

pub fn limit_range(object: At, into: &mut ReferencedObjects) {
    let items = object.dig(&["spec", "limits"]).items().filter_map(limit_range_item);
    into.admission.limit_ranges.insert(metadata::namespaced_name(object), items.collect());
}

/// Mirrors `SetDefaults_LimitRangeItem`.
fn limit_range_item(item: At) -> Option<LimitRangeItem> {
    let kind = item.get("type").str();
    if !matches!(kind, "Container" | "Pod") {
        return None;
    }
    let list = |field| resource_list(item.get(field));
    let mut read = LimitRangeItem {
        is_for_pod: kind == "Pod",
        min: list("min"),
        max: list("max"),
        max_ratio: list("maxLimitRequestRatio"),
        ..LimitRangeItem::default()
    };
    if !read.is_for_pod {
        // Of two amounts of one resource, the later stands.
        read.default_limits = read.max.clone().into_iter().chain(list("default")).collect();
        let sources = [read.min.clone(), read.default_limits.clone(), list("defaultRequest")];
        read.default_requests = sources.into_iter().flatten().collect();
    }
    Some(read)
}

pub fn resource_quota(object: At, into: &mut ReferencedObjects) {
    let (spec, hard) = (object.get("spec"), object.dig(&["spec", "hard"]));
    let (ceilings, used) = (resource_list(hard), resource_list(object.dig(&["status", "used"])));
    let limits = ceilings.iter().filter_map(|(name, ceiling)| {
        let measure = quota_measure(name)?;
        let amount = |quantity| Resources::amount(measure.resource(), quantity);
        Some(QuotaLimit {
            name: name.clone(),
            hard: amount(*ceiling),
            used: used.get(name).copied().map_or(0, amount),
            measure,
        })
    });
    let is_of_claims = |name: &Text| {
        name.ends_with("persistentvolumeclaims") || name.ends_with("requests.storage")
    };
    if ceilings.keys().any(is_of_claims) {
        hard.report(Diagnostic::not_simulated("A quota on storage", "no claim is refused"));
    }
    let named = spec.get("scopes").items().map(|scope| Requirement {
        key: scope.text(),
        operator: Operator::Exists,
        values: Vec::new(),
    });
    let selected = spec.dig(&["scopeSelector", "matchExpressions"]).items().map(|scope| {
        let operator = match scope.get("operator").str() {
            "In" => Operator::In,
            "NotIn" => Operator::NotIn,
            "DoesNotExist" => Operator::DoesNotExist,
            _ => Operator::Exists,
        };
        let values = scope.get("values").texts();
        Requirement { key: scope.get("scopeName").text(), operator, values }
    });
    let quota = ResourceQuota { limits: limits.collect(), scopes: named.chain(selected).collect() };
    into.admission.quotas.insert(metadata::namespaced_name(object), quota);
}

/// `None` for what no pod counts against.
fn quota_measure(name: &str) -> Option<QuotaMeasure> {
    let is_standard = |name| [keys::CPU, keys::MEMORY, keys::EPHEMERAL_STORAGE].contains(&name);
    match name.split_once('.') {
        _ if name == keys::PODS || name == "count/pods" => Some(QuotaMeasure::Pods),
        _ if is_standard(name) || name.starts_with("hugepages-") => {
            Some(QuotaMeasure::Requests(name.into()))
        }
        Some(("requests", resource)) if resource != "storage" => {
            Some(QuotaMeasure::Requests(resource.into()))
        }
        Some(("limits", resource)) if is_standard(resource) => {
            Some(QuotaMeasure::Limits(resource.into()))
        }
        _ => None,
    }
}

pub fn runtime_class(object: At, into: &mut ReferencedObjects) {
    let scheduling = object.get("scheduling");
    let class = RuntimeClass {
        overhead: resource_list(object.dig(&["overhead", "podFixed"])),
        node_selector: metadata::labels(scheduling.get("nodeSelector")),
        tolerations: scheduling.get("tolerations").items().map(pod_spec::toleration).collect(),
    };
    into.admission.runtime_classes.insert(metadata::name(object), class);
}

pub fn namespace_node_selector(object: At, into: &mut ReferencedObjects) {
    let [standard, openshift] = [NODE_SELECTOR, OPENSHIFT_NODE_SELECTOR]
        .map(|key| object.dig(&["metadata", "annotations", key]));
    let pairs = [standard, openshift]
        .into_iter()
        .flat_map(|field| field.str().split(','))
        .filter_map(|pair| pair.split_once('='));
    let labels: Labels = pairs.map(|(key, value)| (key.trim(), value.trim())).collect();
    if !standard.str().is_empty() {
        let note = "The namespace's node selector is added to its new pods. That assumes the \
            PodNodeSelector admission plugin, which a cluster has to turn on.";
        standard.report(Diagnostic::note(Code::Assumed, note));
    }
    into.admission.node_selectors.insert(metadata::name(object), labels);
}
