//! `describe pod`.

use super::events::{TimedEvent, events, failed_scheduling};
use super::table::{aligned, or_none};
use super::{RunAtStep, inline, objects};
use crate::cluster::PodId;
use crate::controllers::InvolvedObject;
use crate::model::{Toleration, TopologySpreadConstraint, amount_text};
use crate::scheduler::Scheduler;

pub const MOST_OBJECTS: usize = 50;

/// A heading whose further values stand under the first.
pub fn field(name: &str, values: impl IntoIterator<Item = String>) -> Vec<Vec<String>> {
    let mut values = values.into_iter();
    let first = vec![format!("{name}:"), or_none(values.next().unwrap_or_default())];
    [first].into_iter().chain(values.map(|value| vec![String::new(), value])).collect()
}

pub fn indented(text: String) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

pub fn pod(at: RunAtStep, id: PodId) -> String {
    let cluster = at.cluster;
    let (status, class) = (cluster.pods[id].status, cluster.class_of(id));
    let head = [
        field("Name", [cluster.pod_name(id).to_string()]),
        field("Namespace", [class.namespace.to_string()]),
        field("Priority", [class.priority.to_string()]),
        field("Node", status.node.map(|node| cluster.node_name(node).to_string())),
        field("Labels", class.labels.iter().map(|(key, value)| format!("{key}={value}"))),
        field(
            "Status",
            [if status.terminating { "Terminating" } else { objects::phase_name(status.phase) }
                .to_owned()],
        ),
        objects::owner(at, id)
            .map(|(kind, name)| field("Controlled By", [format!("{kind}/{name}")]))
            .unwrap_or_default(),
        objects::nominated_node(at, id)
            .map(|name| field("NominatedNodeName", [name.to_owned()]))
            .unwrap_or_default(),
    ];
    let containers: String = class
        .spec
        .containers
        .iter()
        .map(|each| format!("  {}:\n    Image:  {}\n", inline(&each.name), inline(&each.image)))
        .collect();
    let truth = |holds: bool| if holds { "True" } else { "False" }.to_owned();
    let conditions = [
        vec!["Type".into(), "Status".into()],
        vec!["Ready".into(), truth(status.is_ready())],
        vec!["PodScheduled".into(), truth(status.node.is_some())],
    ];
    let scheduling = [
        field(
            "Requests",
            class
                .spec
                .requests
                .real
                .iter()
                .map(|(name, amount)| format!("{name}: {}", amount_text(name, amount))),
        ),
        field("Node-Selectors", class.spec.node_selector.0.iter().map(ToString::to_string)),
        field("Tolerations", class.spec.tolerations.iter().map(toleration)),
        field("Topology Spread Constraints", class.spec.spread.iter().map(constraint)),
    ];
    let parts = [
        aligned(&head.concat(), 2),
        format!("Containers:\n{containers}Conditions:\n"),
        indented(aligned(&conditions, 3)),
        aligned(&scheduling.concat(), 2),
        events_of(at, id),
    ];
    parts.concat()
}

fn toleration(toleration: &Toleration) -> String {
    let value = toleration
        .value
        .as_ref()
        .filter(|value| !value.is_empty())
        .map_or(String::new(), |value| format!("={value}"));
    let effect = toleration.effect.map_or(String::new(), |effect| format!(":{}", effect.name()));
    let operator = if toleration.value.is_none() { " op=Exists" } else { "" };
    let seconds = toleration.seconds.map_or(String::new(), |seconds| format!(" for {seconds}s"));
    format!("{}{value}{effect}{operator}{seconds}", toleration.key).trim_start().into()
}

fn constraint(constraint: &TopologySpreadConstraint) -> String {
    let selector = constraint
        .selector
        .as_ref()
        .map_or(String::new(), |selector| format!(" for selector {}", or_none(selector)));
    format!(
        "{}:{} when max skew {} is exceeded{selector}",
        constraint.key,
        objects::action(constraint),
        constraint.max_skew
    )
}

fn events_of(at: RunAtStep, id: PodId) -> String {
    let (cluster, status) = (at.cluster, at.cluster.pods[id].status);
    let mut all = events(at, |about| about == InvolvedObject::Pod(id));
    // Retries that fail again make no step, so the latest is worked out here.
    if status.awaits_node() && status.attempts > 0 {
        let latest = Scheduler::explain_pod_once(cluster, id)
            .1
            .failure
            .map(|failure| failed_scheduling(id, failure.message));
        let is_new = |record: &crate::controllers::KubernetesEvent| {
            all.last().is_none_or(|last| last.record.message != record.message)
        };
        all.extend(latest.filter(is_new).map(|record| TimedEvent { time: cluster.now, record }));
    }
    event_table(at, &all, |reason| match reason.contains("Schedul") || reason == "Preempted" {
        true => &cluster.class_of(id).spec.scheduler,
        false => "taint-eviction-controller",
    })
}

/// `source` says which component reports a reason.
pub fn event_table<'a>(
    at: RunAtStep,
    all: &[TimedEvent],
    source: impl Fn(&str) -> &'a str,
) -> String {
    if all.is_empty() {
        return "Events:  <none>\n".into();
    }
    let head = ["Type", "Reason", "Age", "From", "Message"];
    let row = |event: &TimedEvent| {
        vec![
            event.kind().into(),
            event.record.reason.into(),
            at.age(event.time),
            source(event.record.reason).into(),
            event.record.message.clone(),
        ]
    };
    let rows =
        [head.map(String::from).into(), head.map(|word| "-".repeat(word.len().max(4))).into()]
            .into_iter()
            .chain(all.iter().map(row));
    format!("Events:\n{}", indented(aligned(&rows.collect::<Vec<_>>(), 2)))
}
