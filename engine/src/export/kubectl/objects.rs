//! Objects as `-o json` shows them, as far as they are simulated.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use super::Moment;
use crate::cluster::{NodeId, PodId};
use crate::model::{
    Budget, ContainerRole, Kind, Labels, Operator, Phase, Selector, SpreadConstraint, amount_text,
};

/// The virtual clock starts at the beginning of 2026.
const EPOCH_SECONDS: i64 = 1_767_225_600;

pub fn timestamp(ms: i64) -> String {
    let seconds = (EPOCH_SECONDS + ms.div_euclid(1000)).clamp(0, 253_402_300_799);
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds as u64)).to_string()
}

fn labels(labels: &Labels) -> Value {
    labels.iter().map(|(key, value)| (key.to_string(), Value::from(value.as_str()))).collect()
}

/// Leaves out nulls and empty lists, as the API server does.
fn pruned(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|_, field| {
                !field.is_null() && field.as_array().is_none_or(|items| !items.is_empty())
            });
            fields.values_mut().for_each(|field| *field = pruned(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = pruned(item.take())),
        _ => {}
    }
    value
}

fn selector(selector: &Selector) -> Value {
    let (equal, others): (Vec<_>, Vec<_>) =
        selector.0.iter().partition(|requirement| requirement.operator == Operator::Equals);
    let expression = |each: &&crate::model::Requirement| json!({"key": each.key.as_str(), "operator": format!("{:?}", each.operator), "values": texts(&each.values)});
    let matched: Labels =
        equal.iter().map(|each| (each.key.clone(), each.values.concat())).collect();
    json!({"matchLabels": (!matched.is_empty()).then(|| labels(&matched)), "matchExpressions": others.iter().map(expression).collect::<Value>()})
}

fn texts(texts: &[crate::model::Text]) -> Value {
    texts.iter().map(|text| text.as_str()).collect()
}

pub fn action(rule: &SpreadConstraint) -> &'static str {
    if rule.hard { "DoNotSchedule" } else { "ScheduleAnyway" }
}

fn constraint(rule: &SpreadConstraint) -> Value {
    json!({
        "maxSkew": rule.max_skew,
        "topologyKey": rule.key.as_str(),
        "whenUnsatisfiable": action(rule),
        "labelSelector": rule.selector.as_ref().map(selector),
        "matchLabelKeys": texts(&rule.match_label_keys),
        "minDomains": (rule.min_domains != 1).then_some(rule.min_domains),
        "nodeAffinityPolicy": (!rule.honors_affinity).then_some("Ignore"),
        "nodeTaintsPolicy": rule.honors_taints.then_some("Honor"),
    })
}

fn condition(kind: &str, holds: bool) -> Value {
    json!({"type": kind, "status": if holds { "True" } else { "False" }})
}

pub fn phase_name(phase: Phase) -> &'static str {
    match phase {
        Phase::Pending => "Pending",
        Phase::Running => "Running",
        Phase::Succeeded => "Succeeded",
        Phase::Failed => "Failed",
    }
}

/// The kind and name of a pod's controller.
pub fn owner(Moment { cluster, .. }: Moment<'_>, id: PodId) -> Option<(&str, &str)> {
    let facts = &cluster.pods[id].facts;
    let workload = &cluster.workloads[facts.workload].spec;
    let revision =
        || facts.revision.map(|revision| cluster.revisions[revision].revision.name.as_str());
    match workload.kind {
        Kind::Pod => {
            workload.stored.owner.as_ref().map(|owner| (owner.kind.as_str(), owner.name.as_str()))
        }
        Kind::Deployment => Some(("ReplicaSet", revision()?)),
        Kind::CronJob => Some(("Job", revision()?)),
        kind => Some((kind.name(), &workload.name)),
    }
}

pub fn pod(moment: Moment, id: PodId) -> Value {
    let cluster = moment.cluster;
    let (facts, status, shape) =
        (&cluster.pods[id].facts, cluster.pods[id].status, cluster.shape_of(id));
    let containers = |regular: bool| {
        let chosen = shape
            .spec
            .containers
            .iter()
            .filter(move |each| (each.role == ContainerRole::Regular) == regular);
        chosen
            .map(|each| json!({"name": each.name.as_str(), "image": each.image.as_str()}))
            .collect::<Value>()
    };
    pruned(json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "name": facts.name.as_str(),
            "namespace": shape.namespace.as_str(),
            "labels": labels(&shape.labels),
            "creationTimestamp": timestamp(facts.created),
            "deletionTimestamp": status.terminating.then(|| timestamp(cluster.now)),
            "ownerReferences": owner(moment, id).map(|(kind, name)| json!([{"kind": kind, "name": name, "controller": true}])),
        },
        "spec": {
            "containers": containers(true),
            "initContainers": containers(false),
            "nodeName": status.node.map(|node| cluster.node_name(node).as_str()),
            "priority": shape.priority,
            "schedulerName": shape.spec.scheduler.as_str(),
            "topologySpreadConstraints": shape.spec.spread.iter().map(constraint).collect::<Value>(),
        },
        "status": {
            "phase": phase_name(status.phase),
            "conditions": [condition("Ready", status.is_ready()), condition("PodScheduled", status.node.is_some())],
        },
    }))
}

pub fn node(Moment { cluster, .. }: Moment, id: NodeId) -> Value {
    let node = &cluster.nodes[id].node;
    let taint = |taint: &crate::model::Taint| json!({"key": taint.key.as_str(), "value": (!taint.value.is_empty()).then(|| taint.value.as_str()), "effect": taint.effect.name()});
    pruned(json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": node.name.as_str(), "labels": labels(&node.labels)},
        "spec": {"taints": node.taints.iter().map(taint).collect::<Value>(), "unschedulable": node.unschedulable.then_some(true)},
        "status": {
            "allocatable": node.allocatable.iter().map(|(name, amount)| (name, amount_text(name, amount))).collect::<Value>(),
            "conditions": [{"type": "Ready", "status": if node.ready { "True" } else { "Unknown" }}],
        },
    }))
}

pub fn budget(Moment { cluster, .. }: Moment, budget: &Budget) -> Value {
    let status = cluster.budget_status(budget);
    let portion = |portion| match portion {
        crate::model::Portion::Count(count) => json!(count),
        percent => json!(percent.to_string()),
    };
    pruned(json!({
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"name": budget.name.as_str(), "namespace": budget.namespace.as_str()},
        "spec": {
            "minAvailable": budget.min_available.map(portion),
            "maxUnavailable": budget.max_unavailable.map(portion),
            "selector": budget.selector.as_ref().map(selector),
        },
        "status": {
            "currentHealthy": status.healthy,
            "desiredHealthy": status.needed,
            "disruptionsAllowed": status.allowed,
            "expectedPods": status.expected,
        },
    }))
}

/// Follows a path such as `.spec.nodeName`, `{.metadata.labels.a\.b/c}` or `.metadata.labels["a.b/c"]`.
pub fn at_path<'a>(object: &'a Value, path: &str) -> &'a Value {
    let (plain, quoted) = path
        .trim_matches(['{', '}', ' '])
        .split_once(['"', '\''])
        .unwrap_or((path.trim_matches(['{', '}', ' ']), ""));
    let plain = plain.replace("\\.", "\0");
    let steps = plain
        .split(['.', '[', ']'])
        .chain([quoted.trim_end_matches(['"', '\'', ']'])])
        .filter(|step| !step.is_empty());
    steps.fold(object, |value, step| {
        step.parse::<usize>()
            .map_or_else(|_| &value[step.replace('\0', ".")], |index| &value[index])
    })
}

/// Text without its quotes, and anything else as JSON.
pub fn raw(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}
