//! A row for each object that `get` lists.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::{Value, json};

use super::RunAtStep;
use super::events::events;
use super::get::Selection;
use super::table::or_none;
use super::{describe_node, json, objects, replica_autoscalers, workload_columns};
use crate::cluster::{NodeId, PodId, RevisionId, WorkloadId};
use crate::controllers::InvolvedObject;
use crate::kubectl::CommandLine;
use crate::kubectl::targets::replica_set_labels;
use crate::model::karpenter::NodePool;
use crate::model::{ContainerRole, Kind, Labels, Phase};

/// How old the objects are that the input gives no age.
const AGE_AT_START_MS: i64 = 3_600_000;

/// One object, as a table shows it and in full.
pub struct ObjectRow<'a> {
    pub namespace: Option<&'a str>,
    pub labels: Option<Cow<'a, Labels>>,
    /// The first is the name.
    pub cells: Vec<String>,
    /// Called only for the formats and flags that need the whole object.
    build: Box<dyn Fn() -> Value + 'a>,
}

impl ObjectRow<'_> {
    pub fn object(&self) -> Value {
        let mut object = (self.build)();
        json::omit_empty(&mut object);
        object
    }
}

pub fn rows_of<'a>(
    at: RunAtStep<'a>,
    selection: &Selection,
    line: &CommandLine,
    wide: bool,
) -> (String, Vec<ObjectRow<'a>>) {
    let cluster = at.cluster;
    let age = || at.age(0);
    match selection {
        Selection::Pods(pods) => {
            let head = if wide {
                "NAME,READY,STATUS,RESTARTS,AGE,IP,NODE,NOMINATED NODE,READINESS GATES"
            } else {
                "NAME,READY,STATUS,RESTARTS,AGE"
            };
            (head.into(), pods.iter().map(|pod| pod_row(at, *pod, wide)).collect())
        }
        Selection::Nodes(nodes) => {
            let more = ",INTERNAL-IP,EXTERNAL-IP,OS-IMAGE,KERNEL-VERSION,CONTAINER-RUNTIME";
            let head = format!("NAME,STATUS,ROLES,AGE,VERSION{}", if wide { more } else { "" });
            (head, nodes.iter().map(|node| node_row(at, *node)).collect())
        }
        Selection::Budgets(budgets) => {
            let row = |index: &usize| {
                let budget = &cluster.budgets[*index];
                let [floor, ceiling] =
                    [budget.min_available, budget.max_unavailable].map(|int_or_percent| {
                        int_or_percent.map_or("N/A".into(), |own| own.to_string())
                    });
                let cells = vec![
                    budget.name.to_string(),
                    floor,
                    ceiling,
                    cluster.budget_status(budget).allowed.to_string(),
                    age(),
                ];
                ObjectRow {
                    namespace: Some(&budget.namespace),
                    labels: Some(Cow::Borrowed(&budget.labels)),
                    cells,
                    build: Box::new(move || objects::budget(at, budget)),
                }
            };
            (
                "NAME,MIN AVAILABLE,MAX UNAVAILABLE,ALLOWED DISRUPTIONS,AGE".into(),
                budgets.iter().map(row).collect(),
            )
        }
        Selection::ReplicaAutoscalers(workloads) => {
            let row = |&id: &WorkloadId| {
                let live = &cluster.workloads[id];
                let autoscaler = cluster.referenced.replica_autoscalers.of(&live.spec)?;
                Some(ObjectRow {
                    namespace: Some(&autoscaler.namespace),
                    labels: Some(Cow::Borrowed(&autoscaler.labels)),
                    cells: [replica_autoscalers::cells(cluster, live, autoscaler), vec![age()]]
                        .concat(),
                    build: Box::new(move || replica_autoscalers::object(live, autoscaler)),
                })
            };
            (replica_autoscalers::HEAD.into(), workloads.iter().filter_map(row).collect())
        }
        Selection::Workloads(kind, workloads) => {
            let row = |&id: &WorkloadId| ObjectRow {
                namespace: Some(&cluster.workloads[id].spec.namespace),
                labels: Some(Cow::Borrowed(&cluster.workloads[id].spec.labels)),
                cells: workload_columns::workload(at, id),
                build: Box::new(move || objects::workload(at, id)),
            };
            (workload_columns::head(*kind, wide), workloads.iter().map(row).collect())
        }
        Selection::ReplicaSets(revisions) => {
            let row = |&id: &RevisionId| ObjectRow {
                namespace: Some(
                    &cluster.workloads[cluster.revisions[id].revision.workload].spec.namespace,
                ),
                labels: Some(Cow::Owned(replica_set_labels(cluster, id))),
                cells: workload_columns::replica_set(at, id),
                build: Box::new(move || objects::replica_set(at, id)),
            };
            (workload_columns::head(Kind::ReplicaSet, wide), revisions.iter().map(row).collect())
        }
        Selection::NodePools(pools) => {
            let rows = pools.iter().map(|pool| node_pool_row(at, pool.clone()));
            ("NAME,NODECLASS,NODES,READY,AGE".into(), rows.collect())
        }
        Selection::Events => ("LAST SEEN,TYPE,REASON,OBJECT,MESSAGE".into(), event_rows(at, line)),
    }
}

fn node_pool_row(at: RunAtStep<'_>, pool: Rc<NodePool>) -> ObjectRow<'_> {
    let nodes = at.cluster.machines().filter(|(.., machine)| machine.pool == pool.name).count();
    let cells = vec![
        pool.name.to_string(),
        pool.node_class.1.to_string(),
        nodes.to_string(),
        "True".into(),
        at.age(0),
    ];
    let build = Box::new(move || crate::kubectl::live::node_pool(&pool));
    ObjectRow { namespace: None, labels: None, cells, build }
}

fn pod_row(at: RunAtStep<'_>, id: PodId, wide: bool) -> ObjectRow<'_> {
    let cluster = at.cluster;
    let (facts, status, class) =
        (&cluster.pods[id].facts, cluster.pods[id].status, cluster.class_of(id));
    let containers = class
        .spec
        .containers
        .iter()
        .filter(|container| container.role != ContainerRole::Init)
        .count();
    // A silent kubelet's last report stands, so its containers still look ready.
    let is_stale =
        status.phase == Phase::Running && status.node.is_some_and(|node| cluster.nodes[node].down);
    let state = match status.phase {
        _ if status.terminating => "Terminating",
        _ if facts.container_fault.is_some() => {
            facts.container_fault.as_deref().unwrap_or_default()
        }
        Phase::Pending if !class.spec.gates.is_empty() => "SchedulingGated",
        Phase::Pending if status.node.is_some_and(|node| !cluster.nodes[node].down) => {
            "ContainerCreating"
        }
        Phase::Succeeded => "Completed",
        Phase::Failed => "Error",
        phase => objects::phase_name(phase),
    };
    let ready = if status.is_ready() || is_stale { containers } else { 0 };
    let mut cells = vec![
        facts.name.to_string(),
        format!("{ready}/{containers}"),
        state.into(),
        facts.restarts.to_string(),
        at.age(facts.created),
    ];
    if wide {
        let nominated = objects::nominated_node(at, id).unwrap_or_default();
        cells.extend(
            ["", status.node.map_or("", |node| cluster.node_name(node)), nominated, ""]
                .map(or_none),
        );
    }
    ObjectRow {
        namespace: Some(&class.namespace),
        labels: Some(Cow::Borrowed(&class.labels)),
        cells,
        build: Box::new(move || objects::pod(at, id)),
    }
}

fn node_row(at: RunAtStep<'_>, id: NodeId) -> ObjectRow<'_> {
    let node = &at.cluster.nodes[id].node;
    let state = format!(
        "{}{}",
        if node.ready { "Ready" } else { "NotReady" },
        if node.unschedulable { ",SchedulingDisabled" } else { "" }
    );
    let mut cells = vec![
        node.name.to_string(),
        state,
        or_none(describe_node::roles(node)),
        at.age(at.cluster.fleet.launched.get(&id).copied().unwrap_or(-AGE_AT_START_MS)),
        "v1.34.3".into(),
    ];
    cells.extend(["<none>", "<none>", "<unknown>", "<unknown>", "<unknown>"].map(String::from));
    ObjectRow {
        namespace: None,
        labels: Some(Cow::Borrowed(&node.labels)),
        cells,
        build: Box::new(move || objects::node(at, id)),
    }
}

fn event_rows<'a>(at: RunAtStep<'a>, line: &CommandLine) -> Vec<ObjectRow<'a>> {
    let (cluster, namespace) = (at.cluster, line.namespace());
    let identity = |about| match about {
        InvolvedObject::Pod(pod) => {
            ("Pod", cluster.class_of(pod).namespace.as_str(), cluster.pod_name(pod))
        }
        InvolvedObject::Node(node) => ("Node", "default", cluster.node_name(node)),
        InvolvedObject::Workload(id) => (
            cluster.workloads[id].spec.kind.name(),
            cluster.workloads[id].spec.namespace.as_str(),
            &cluster.workloads[id].spec.name,
        ),
    };
    let row = |event: super::events::TimedEvent| {
        let (kind, namespace, name) = identity(event.record.about);
        let subject = format!("{}/{name}", kind.to_ascii_lowercase());
        let cells = vec![
            at.age(event.time),
            event.kind().into(),
            event.record.reason.into(),
            subject,
            event.record.message.clone(),
        ];
        let object = move || {
            let time = objects::timestamp(event.time);
            json!({
                "apiVersion": "v1",
                "kind": "Event",
                "metadata": {"namespace": namespace, "creationTimestamp": time.as_str()},
                "lastTimestamp": time.as_str(),
                "involvedObject": {"kind": kind, "namespace": (kind != "Node").then_some(namespace), "name": name.as_str()},
                "type": event.kind(),
                "reason": event.record.reason,
                "message": event.record.message.as_str(),
            })
        };
        ObjectRow { namespace: Some(namespace), labels: None, cells, build: Box::new(object) }
    };
    events(at, |about| namespace.as_ref().is_none_or(|asked| asked == identity(about).1))
        .into_iter()
        .map(row)
        .collect()
}
