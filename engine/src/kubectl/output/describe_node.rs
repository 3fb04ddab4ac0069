//! `describe node`.

use super::RunAtStep;
use super::describe::{event_table, field, indented};
use super::events::events;
use super::table::aligned;
use crate::cluster::{NodeId, PodId};
use crate::controllers::InvolvedObject;
use crate::model::{Node, Resources, amount_text, keys};

pub fn roles(node: &Node) -> String {
    let roles = node.labels.iter().filter_map(|(key, _)| key.strip_prefix(keys::ROLE_PREFIX));
    roles.collect::<Vec<_>>().join(",")
}

/// Limits do not bear on placement, so their columns are left out.
pub fn node(at: RunAtStep, id: NodeId) -> String {
    let (cluster, live) = (at.cluster, &at.cluster.nodes[id]);
    let node = &live.node;
    let head = [
        field("Name", [node.name.to_string()]),
        field("Roles", [roles(node)]),
        field("Labels", node.labels.iter().map(|(key, value)| format!("{key}={value}"))),
        field("Taints", node.taints.iter().map(ToString::to_string)),
        field("Unschedulable", [node.unschedulable.to_string()]),
    ];
    let ready = vec!["Ready".into(), if node.ready { "True" } else { "Unknown" }.into()];
    let mut amounts: Vec<_> = node.allocatable.iter().collect();
    amounts.sort_unstable();
    let allocatable: Vec<_> = amounts
        .iter()
        .map(|(name, amount)| vec![format!("{name}:"), amount_text(name, *amount)])
        .collect();
    let share = |asked: &Resources, name: &str| {
        let (amount, whole) = (asked.get(name), node.allocatable.get(name));
        let percent = (i128::from(amount) * 100).checked_div(whole.into()).unwrap_or(0);
        format!("{} ({percent}%)", amount_text(name, amount))
    };
    let pod_row = |pod: &PodId| {
        let class = cluster.class_of(*pod);
        vec![
            class.namespace.to_string(),
            cluster.pod_name(*pod).to_string(),
            share(&class.spec.requests.real, keys::CPU),
            share(&class.spec.requests.real, keys::MEMORY),
            at.age(cluster.pods[*pod].facts.created),
        ]
    };
    let mut pods: Vec<_> = live.pods.iter().map(pod_row).collect();
    pods.sort();
    let standard = [keys::CPU, keys::MEMORY, keys::EPHEMERAL_STORAGE];
    let requested = &live.load.requested;
    let others = amounts.iter().filter(|(name, _)| !standard.contains(name) && *name != keys::PODS);
    let allocated =
        standard.map(|name| vec![name.into(), share(requested, name)]).into_iter().chain(
            others.map(|(name, _)| vec![(*name).into(), amount_text(name, requested.get(name))]),
        );
    let reported = events(at, |about| about == InvolvedObject::Node(id));
    [
        aligned(&head.concat(), 2),
        format!("Conditions:\n{}", section(&["Type", "Status"], [ready])),
        format!("Allocatable:\n{}", indented(aligned(&allocatable, 2))),
        format!("Non-terminated Pods:  ({} in total)\n", pods.len()),
        section(&["Namespace", "Name", "CPU Requests", "Memory Requests", "Age"], pods),
        format!("Allocated resources:\n{}", section(&["Resource", "Requests"], allocated)),
        event_table(at, &reported, |_| "node-controller"),
    ]
    .concat()
}

fn section(head: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let titles = head.iter().map(ToString::to_string).collect();
    let rules = head.iter().map(|title| "-".repeat(title.len())).collect();
    indented(aligned(&[titles, rules].into_iter().chain(rows).collect::<Vec<_>>(), 2))
}
