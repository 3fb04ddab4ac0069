//! What `get` prints.

use std::borrow::Cow;
use std::rc::Rc;

use serde_json::{Value, json};

use super::events::events;
use super::json::{self, at_path, raw, scalar_text};
use super::table::{aligned, or_none};
use super::{RunAtStep, inline};
use super::{describe_node, objects, replica_autoscalers, workload_columns};
use crate::cluster::{NodeId, PodId, RevisionId, WorkloadId};
use crate::controllers::InvolvedObject;
use crate::kubectl::field_query::FieldQuery;
use crate::kubectl::targets::replica_set_labels;
use crate::kubectl::{CommandError, CommandLine};
use crate::model::karpenter::NodePool;
use crate::model::{ContainerRole, Kind, Labels, Phase};

/// How old the objects are that the input gives no age.
const AGE_AT_START_MS: i64 = 3_600_000;

const EVENT_FIELDS: &[&str] = &[
    "metadata.namespace",
    "involvedObject.kind",
    "involvedObject.name",
    "involvedObject.namespace",
    "reason",
    "type",
];

/// The objects to list.
pub enum Selection {
    Pods(Vec<PodId>),
    Nodes(Vec<NodeId>),
    Workloads(Kind, Vec<WorkloadId>),
    ReplicaSets(Vec<RevisionId>),
    /// Indexes into the cluster's budgets.
    Budgets(Vec<usize>),
    /// The workloads that they scale.
    ReplicaAutoscalers(Vec<WorkloadId>),
    NodePools(Vec<Rc<NodePool>>),
    Events,
}

/// One object, as a table shows it and in full.
struct ObjectRow<'a> {
    namespace: Option<&'a str>,
    labels: Option<Cow<'a, Labels>>,
    /// The first is the name.
    cells: Vec<String>,
    /// Called only for the formats and flags that need the whole object.
    build: Box<dyn Fn() -> Value + 'a>,
}

impl ObjectRow<'_> {
    fn object(&self) -> Value {
        let mut object = (self.build)();
        json::omit_empty(&mut object);
        object
    }
}

pub fn print(
    at: RunAtStep,
    selection: &Selection,
    line: &CommandLine,
) -> Result<String, CommandError> {
    let format = line.value("output").unwrap_or_default();
    let (head, mut rows) = rows_of(at, selection, line, format == "wide");
    if matches!(selection, Selection::Events) {
        if ["wide", "name"].contains(&format) {
            return Err(CommandError::new(format!("-o {format} is not simulated for events.")));
        }
        let query = FieldQuery::of(line, EVENT_FIELDS)?;
        rows.retain(|row| {
            query.matches(|field| scalar_text(at_path(&row.object(), field)).unwrap_or_default())
        });
    } else {
        rows.sort_by(|one, other| {
            (one.namespace, &one.cells[0]).cmp(&(other.namespace, &other.cells[0]))
        });
    }
    if line.has("show-labels") && !["", "wide"].contains(&format) {
        return Err(CommandError::new(format!("--show-labels cannot be used with -o {format}.")));
    }
    if let Some(path) = line.value("sort-by") {
        if !rows.is_empty() && rows.iter().all(|row| at_path(&row.object(), path).is_null()) {
            return Err(CommandError::new(format!(
                "couldn't find any field with path {path:?} in the list of objects"
            )));
        }
        rows.sort_by_cached_key(|row| {
            let object = row.object();
            let key = at_path(&object, path);
            (key.as_i64(), scalar_text(key))
        });
    }
    let whole = || match &rows[..] {
        [only] if line.words.len() > 2 || line.words.iter().any(|word| word.contains('/')) => {
            only.object()
        }
        _ => {
            let items: Value = rows.iter().map(ObjectRow::object).collect();
            json!({"apiVersion": "v1", "items": items, "kind": "List"})
        }
    };
    match format.split_once('=').unwrap_or((format, "")) {
        ("" | "wide", _) => Ok(table(&head, &rows, line)),
        ("json", _) => Ok(json::indented(&whole(), "    ") + "\n"),
        ("yaml", _) => Ok(json::yaml(&whole())),
        ("name", _) => Ok(rows
            .iter()
            .map(|row| {
                let object = row.object();
                let version = raw(&object["apiVersion"]);
                let group = version.split_once('/').map(|(group, _)| format!(".{group}"));
                let kind = raw(&object["kind"]).to_ascii_lowercase();
                format!("{kind}{}/{}\n", group.unwrap_or_default(), inline(&row.cells[0]))
            })
            .collect()),
        ("custom-columns", columns) => Ok(custom_columns(columns, &rows, line)),
        _ => Err(CommandError::new(format!(
            "-o {format} is not simulated. The formats are wide, json, yaml, name and custom-columns."
        ))),
    }
}

fn headed(
    head: Vec<String>,
    rows: impl Iterator<Item = Vec<String>>,
    line: &CommandLine,
) -> String {
    let all: Vec<_> = [head].into_iter().chain(rows).collect();
    if all.len() == 1 {
        String::new()
    } else {
        aligned(&all[usize::from(line.has("no-headers"))..], 3)
    }
}

fn custom_columns(columns: &str, rows: &[ObjectRow], line: &CommandLine) -> String {
    let (head, paths): (Vec<_>, Vec<_>) =
        columns.split(',').map(|column| column.split_once(':').unwrap_or((column, ""))).unzip();
    let cells = |row: &ObjectRow| {
        let object = row.object();
        paths
            .iter()
            .map(|path| at_path(&object, path))
            .map(|value| if value.is_null() { "<none>".into() } else { raw(value) })
            .collect()
    };
    headed(head.into_iter().map(String::from).collect(), rows.iter().map(cells), line)
}

fn table(head: &str, rows: &[ObjectRow], line: &CommandLine) -> String {
    let shows_namespace =
        line.namespace().is_none() && rows.iter().any(|row| row.namespace.is_some());
    let label_keys: Vec<_> =
        line.values("label-columns").flat_map(|keys| keys.split(',')).collect();
    let mut titles: Vec<_> = shows_namespace
        .then_some("NAMESPACE")
        .into_iter()
        .chain(head.split(','))
        .map(String::from)
        .collect();
    titles.extend(
        label_keys
            .iter()
            .map(|key| key.rsplit('/').next().unwrap_or_default().to_ascii_uppercase()),
    );
    titles.extend(line.has("show-labels").then(|| "LABELS".into()));
    let cells = |row: &ObjectRow| {
        let mut cells: Vec<_> = shows_namespace
            .then(|| row.namespace.unwrap_or_default().into())
            .into_iter()
            .chain(row.cells.iter().take(head.split(',').count()).cloned())
            .collect();
        cells.extend(label_keys.iter().map(|key| {
            row.labels
                .as_ref()
                .and_then(|labels| labels.get(key))
                .map(ToString::to_string)
                .unwrap_or_default()
        }));
        cells
            .extend(line.has("show-labels").then(|| {
                or_none(row.labels.as_ref().map(ToString::to_string).unwrap_or_default())
            }));
        cells
    };
    headed(titles, rows.iter().map(cells), line)
}

fn rows_of<'a>(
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
