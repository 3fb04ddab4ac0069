//! Objects as `-o json` shows them, as far as they are simulated.

use std::time::{Duration, UNIX_EPOCH};

use super::Moment;
use super::json::{Json, Object, list, object};
use crate::cluster::{NodeId, PodId};
use crate::manifest::Tree;
use crate::model::{
    Budget, ContainerRole, Kind, Labels, Operator, Phase, Selector, TopologySpreadConstraint,
    amount_text,
};

/// The virtual clock starts at the beginning of 2026.
const EPOCH_SECONDS: i64 = 1_767_225_600;

pub fn timestamp(ms: i64) -> String {
    let seconds = (EPOCH_SECONDS + ms.div_euclid(1000)).clamp(0, 253_402_300_799);
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds as u64)).to_string()
}

fn selector(selector: &Selector) -> Tree {
    let (equal, others): (Vec<_>, Vec<_>) =
        selector.0.iter().partition(|requirement| requirement.operator == Operator::Equals);
    let expression = |each: &&crate::model::Requirement| object! {"key": &each.key, "operator": format!("{:?}", each.operator), "values": list(&each.values)};
    let matched: Labels =
        equal.iter().map(|each| (each.key.clone(), each.values.concat())).collect();
    object! {"matchLabels": (!matched.is_empty()).then(|| matched.json()), "matchExpressions": list(others.iter().map(expression))}
}

pub fn action(constraint: &TopologySpreadConstraint) -> &'static str {
    if constraint.hard { "DoNotSchedule" } else { "ScheduleAnyway" }
}

fn constraint(constraint: &TopologySpreadConstraint) -> Tree {
    object! {
        "maxSkew": constraint.max_skew,
        "topologyKey": &constraint.key,
        "whenUnsatisfiable": action(constraint),
        "labelSelector": constraint.selector.as_ref().map(selector),
        "matchLabelKeys": list(&constraint.match_label_keys),
        "minDomains": (constraint.min_domains != 1).then_some(constraint.min_domains),
        "nodeAffinityPolicy": (!constraint.honors_affinity).then_some("Ignore"),
        "nodeTaintsPolicy": constraint.honors_taints.then_some("Honor"),
    }
}

fn condition(kind: &str, holds: bool) -> Tree {
    object! {"type": kind, "status": if holds { "True" } else { "False" }}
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

pub fn pod(moment: Moment, id: PodId) -> Tree {
    let cluster = moment.cluster;
    let (facts, status, class) =
        (&cluster.pods[id].facts, cluster.pods[id].status, cluster.class_of(id));
    let containers = |regular: bool| {
        let chosen = class
            .spec
            .containers
            .iter()
            .filter(move |each| (each.role == ContainerRole::Regular) == regular);
        list(chosen.map(|each| object! {"name": &each.name, "image": &each.image}))
    };
    object! {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": object! {
            "name": &facts.name,
            "namespace": &class.namespace,
            "labels": &class.labels,
            "creationTimestamp": timestamp(facts.created),
            "deletionTimestamp": status.terminating.then(|| timestamp(cluster.now)),
            "ownerReferences": owner(moment, id).map(|(kind, name)| list([object! {"kind": kind, "name": name, "controller": true}])),
        },
        "spec": object! {
            "containers": containers(true),
            "initContainers": containers(false),
            "nodeName": status.node.map(|node| cluster.node_name(node).as_str()),
            "priority": class.priority,
            "schedulerName": &class.spec.scheduler,
            "topologySpreadConstraints": list(class.spec.spread.iter().map(constraint)),
        },
        "status": object! {
            "phase": phase_name(status.phase),
            "conditions": list([condition("Ready", status.is_ready()), condition("PodScheduled", status.node.is_some())]),
        },
    }
}

pub fn node(Moment { cluster, .. }: Moment, id: NodeId) -> Tree {
    let node = &cluster.nodes[id].node;
    let mut allocatable = Object::default();
    for (name, amount) in node.allocatable.iter() {
        allocatable.add(name, amount_text(name, amount).json());
    }
    let taint = |taint: &crate::model::Taint| object! {"key": &taint.key, "value": (!taint.value.is_empty()).then(|| taint.value.as_str()), "effect": taint.effect.name()};
    object! {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": object! {"name": &node.name, "labels": &node.labels},
        "spec": object! {"taints": list(node.taints.iter().map(taint)), "unschedulable": node.unschedulable.then_some(true)},
        "status": object! {
            "allocatable": allocatable.finish(),
            "conditions": list([object! {"type": "Ready", "status": if node.ready { "True" } else { "Unknown" }}]),
        },
    }
}

pub fn budget(Moment { cluster, .. }: Moment, budget: &Budget) -> Tree {
    let status = cluster.budget_status(budget);
    let int_or_percent = |int_or_percent| match int_or_percent {
        crate::model::IntOrPercent::Count(count) => count.json(),
        percent => percent.to_string().json(),
    };
    object! {
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": object! {"name": &budget.name, "namespace": &budget.namespace},
        "spec": object! {
            "minAvailable": budget.min_available.map(int_or_percent),
            "maxUnavailable": budget.max_unavailable.map(int_or_percent),
            "selector": budget.selector.as_ref().map(selector),
        },
        "status": object! {
            "currentHealthy": status.healthy,
            "desiredHealthy": status.needed,
            "disruptionsAllowed": status.allowed,
            "expectedPods": status.expected,
        },
    }
}
