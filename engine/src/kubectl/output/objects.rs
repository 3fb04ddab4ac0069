//! Objects as `-o json` shows them, as far as they are simulated.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::{Value, json};

use super::RunAtStep;
use crate::cluster::{NodeId, PodId, RevisionId, WorkloadId};
use crate::kubectl::live;
use crate::kubectl::targets::replica_set_labels;
use crate::model::{
    Budget, ContainerRole, IntOrPercent, Kind, Labels, Node, Operator, Phase, Requirement,
    Selector, Taint, Text, TopologySpreadConstraint, amount_text,
};

/// The virtual clock starts at the beginning of 2026.
const EPOCH_SECONDS: i64 = 1_767_225_600;

pub fn timestamp(ms: i64) -> String {
    let seconds = (EPOCH_SECONDS + ms.div_euclid(1000)).clamp(0, 253_402_300_799);
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds as u64)).to_string()
}

pub fn labels(labels: &Labels) -> Value {
    labels.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect()
}

fn texts(texts: &[Text]) -> Value {
    texts.iter().map(Text::as_str).collect()
}

fn selector(selector: &Selector) -> Value {
    let (equal, others): (Vec<_>, Vec<_>) =
        selector.0.iter().partition(|requirement| requirement.operator == Operator::Equals);
    let expression = |each: &Requirement| {
        let operator = format!("{:?}", each.operator);
        json!({"key": each.key.as_str(), "operator": operator, "values": texts(&each.values)})
    };
    let matched: Labels =
        equal.iter().map(|each| (each.key.clone(), each.values.concat())).collect();
    json!({
        "matchLabels": (!matched.is_empty()).then(|| labels(&matched)),
        "matchExpressions": others.into_iter().map(expression).collect::<Value>(),
    })
}

pub fn action(constraint: &TopologySpreadConstraint) -> &'static str {
    if constraint.hard { "DoNotSchedule" } else { "ScheduleAnyway" }
}

fn constraint(constraint: &TopologySpreadConstraint) -> Value {
    json!({
        "maxSkew": constraint.max_skew,
        "topologyKey": constraint.key.as_str(),
        "whenUnsatisfiable": action(constraint),
        "labelSelector": constraint.selector.as_ref().map(selector),
        "matchLabelKeys": texts(&constraint.match_label_keys),
        "minDomains": (constraint.min_domains != 1).then_some(constraint.min_domains),
        "nodeAffinityPolicy": (!constraint.honors_affinity).then_some("Ignore"),
        "nodeTaintsPolicy": constraint.honors_taints.then_some("Honor"),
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
pub fn owner(RunAtStep { cluster, .. }: RunAtStep<'_>, id: PodId) -> Option<(&str, &str)> {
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
        kind => Some((kind.api_kind(), &workload.name)),
    }
}

pub fn nominated_node(RunAtStep { cluster, .. }: RunAtStep<'_>, id: PodId) -> Option<&str> {
    cluster.nominations.node_of(id).map(|node| cluster.node_name(node).as_str())
}

pub fn pod(at: RunAtStep, id: PodId) -> Value {
    let cluster = at.cluster;
    let (facts, status, class) =
        (&cluster.pods[id].facts, cluster.pods[id].status, cluster.class_of(id));
    let containers = |regular: bool| {
        let chosen = class
            .spec
            .containers
            .iter()
            .filter(move |each| (each.role == ContainerRole::Regular) == regular);
        chosen
            .map(|each| json!({"name": each.name.as_str(), "image": each.image.as_str()}))
            .collect::<Value>()
    };
    let owners =
        owner(at, id).map(|(kind, name)| json!([{"kind": kind, "name": name, "controller": true}]));
    json!({
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {
            "name": facts.name.as_str(),
            "namespace": class.namespace.as_str(),
            "labels": labels(&class.labels),
            "creationTimestamp": timestamp(facts.created),
            "deletionTimestamp": status.terminating.then(|| timestamp(cluster.now)),
            "ownerReferences": owners,
        },
        "spec": {
            "containers": containers(true),
            "initContainers": containers(false),
            "nodeName": status.node.map(|node| cluster.node_name(node).as_str()),
            "priority": class.priority,
            "schedulerName": class.spec.scheduler.as_str(),
            "topologySpreadConstraints": class.spec.spread.iter().map(constraint).collect::<Value>(),
        },
        "status": {
            "phase": phase_name(status.phase),
            "nominatedNodeName": nominated_node(at, id),
            "conditions": [
                condition("Ready", status.is_ready()),
                condition("PodScheduled", status.node.is_some()),
            ],
        },
    })
}

pub fn workload(RunAtStep { cluster, .. }: RunAtStep, id: WorkloadId) -> Value {
    let own = &cluster.workloads[id];
    let mut object = live::workload(&own.spec);
    object["metadata"]["creationTimestamp"] = timestamp(0).into();
    if own.spec.kind.facts().scales_by_group {
        let ready = super::group_columns::ready_groups(cluster, id);
        object["status"] = json!({"replicas": cluster.groups(id).len(), "readyReplicas": ready});
    } else if own.spec.kind.can_scale() {
        object["status"] = json!({
            "replicas": own.counts.active,
            "readyReplicas": own.counts.ready,
            "availableReplicas": own.counts.available,
        });
    }
    object
}

pub fn replica_set(RunAtStep { cluster, .. }: RunAtStep, id: RevisionId) -> Value {
    let own = &cluster.revisions[id];
    let born = own.pods.first().map_or(0, |pod| cluster.pods[*pod].facts.created);
    json!({
        "apiVersion": "apps/v1",
        "kind": "ReplicaSet",
        "metadata": {
            "name": own.revision.name.as_str(),
            "namespace": cluster.workloads[own.revision.workload].spec.namespace.as_str(),
            "labels": labels(&replica_set_labels(cluster, id)),
            "creationTimestamp": timestamp(born),
        },
        "spec": {"replicas": own.size},
        "status": {"replicas": own.counts.active, "readyReplicas": own.counts.ready},
    })
}

pub fn node_manifest(node: &Node) -> Value {
    let taint = |taint: &Taint| {
        let value = (!taint.value.is_empty()).then(|| taint.value.as_str());
        json!({"key": taint.key.as_str(), "value": value, "effect": taint.effect.name()})
    };
    json!({
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": node.name.as_str(), "labels": labels(&node.labels)},
        "spec": {
            "taints": node.taints.iter().map(taint).collect::<Value>(),
            "unschedulable": node.unschedulable.then_some(true),
        },
    })
}

pub fn node(RunAtStep { cluster, .. }: RunAtStep, id: NodeId) -> Value {
    let node = &cluster.nodes[id].node;
    let allocatable: Value =
        node.allocatable.iter().map(|(name, amount)| (name, amount_text(name, amount))).collect();
    let mut object = node_manifest(node);
    object["status"] = json!({
        "allocatable": allocatable,
        "conditions": [{"type": "Ready", "status": if node.ready { "True" } else { "Unknown" }}],
    });
    object
}

pub fn int_or_percent(amount: IntOrPercent) -> Value {
    match amount {
        IntOrPercent::Count(count) => json!(count),
        percent => json!(percent.to_string()),
    }
}

pub fn budget_manifest(budget: &Budget) -> Value {
    json!({
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {
            "name": budget.name.as_str(),
            "namespace": budget.namespace.as_str(),
            "labels": labels(&budget.labels),
        },
        "spec": {
            "minAvailable": budget.min_available.map(int_or_percent),
            "maxUnavailable": budget.max_unavailable.map(int_or_percent),
            "selector": budget.selector.as_ref().map(selector),
            "unhealthyPodEvictionPolicy": budget.always_evicts_unhealthy.then_some("AlwaysAllow"),
        },
    })
}

pub fn budget(RunAtStep { cluster, .. }: RunAtStep, budget: &Budget) -> Value {
    let status = cluster.budget_status(budget);
    let mut object = budget_manifest(budget);
    object["status"] = json!({
        "currentHealthy": status.healthy,
        "desiredHealthy": status.needed,
        "disruptionsAllowed": status.allowed,
        "expectedPods": status.expected,
    });
    object
}
