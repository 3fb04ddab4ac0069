//! What `get` prints.

use serde_json::{Value, json};

use super::events::events;
use super::json::{self, at_path, raw, scalar_text};
use super::objects;
use super::table::{aligned, or_none};
use super::{RunAtStep, inline};
use crate::cluster::{Cluster, NodeId, PodId, RevisionId, WorkloadId};
use crate::controllers::InvolvedObject;
use crate::kubectl::{CommandError, CommandLine};
use crate::model::{ContainerRole, Kind, Labels, Phase, keys};

/// How old the objects are that the input gives no age.
const AGE_AT_START_MS: i64 = 3_600_000;

/// The objects to list.
pub enum Selection {
    Pods(Vec<PodId>),
    Nodes(Vec<NodeId>),
    Workloads(Vec<WorkloadId>),
    ReplicaSets(Vec<RevisionId>),
    /// Indexes into the cluster's budgets.
    Budgets(Vec<usize>),
    Events,
}

/// One object, as a table shows it and in full.
struct ObjectRow<'a> {
    namespace: Option<&'a str>,
    labels: Option<&'a Labels>,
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
    if !matches!(selection, Selection::Events) {
        rows.sort_by(|one, other| {
            (one.namespace, &one.cells[0]).cmp(&(other.namespace, &other.cells[0]))
        });
    }
    for term in line.values("field-selector").flat_map(|terms| terms.split(',')) {
        let (path, value) = term.split_once('=').ok_or_else(|| {
            CommandError::new(format!("invalid field selector {term:?}: write field=value"))
        })?;
        let is_equal = |row: &ObjectRow| {
            scalar_text(at_path(&row.object(), path.trim_end_matches('!'))).unwrap_or_default()
                == value.trim_start_matches('=')
        };
        rows.retain(|row| is_equal(row) != path.ends_with('!'));
    }
    if let Some(path) = line.value("sort-by") {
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
        ("" | "wide", _) => Ok(table(head, &rows, line)),
        ("json", _) => Ok(json::indented(&whole(), "    ") + "\n"),
        ("yaml", _) => Ok(json::yaml(&whole())),
        ("name", _) => Ok(rows
            .iter()
            .map(|row| {
                format!(
                    "{}/{}\n",
                    raw(at_path(&row.object(), "kind")).to_ascii_lowercase(),
                    inline(&row.cells[0])
                )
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
            .chain(row.cells.clone())
            .collect();
        cells.extend(label_keys.iter().map(|key| {
            row.labels
                .and_then(|labels| labels.get(key))
                .map(ToString::to_string)
                .unwrap_or_default()
        }));
        cells.extend(
            line.has("show-labels")
                .then(|| or_none(row.labels.map(ToString::to_string).unwrap_or_default())),
        );
        cells
    };
    headed(titles, rows.iter().map(cells), line)
}

fn rows_of<'a>(
    at: RunAtStep<'a>,
    selection: &Selection,
    line: &CommandLine,
    wide: bool,
) -> (&'static str, Vec<ObjectRow<'a>>) {
    let cluster = at.cluster;
    let age = || at.age(0);
    match selection {
        Selection::Pods(pods) => {
            let head = if wide {
                "NAME,READY,STATUS,RESTARTS,AGE,IP,NODE,NOMINATED NODE,READINESS GATES"
            } else {
                "NAME,READY,STATUS,RESTARTS,AGE"
            };
            (head, pods.iter().map(|pod| pod_row(at, *pod, wide)).collect())
        }
        Selection::Nodes(nodes) => (
            "NAME,STATUS,ROLES,AGE,VERSION",
            nodes.iter().map(|node| node_row(at, *node)).collect(),
        ),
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
                    labels: None,
                    cells,
                    build: Box::new(move || objects::budget(at, budget)),
                }
            };
            (
                "NAME,MIN AVAILABLE,MAX UNAVAILABLE,ALLOWED DISRUPTIONS,AGE",
                budgets.iter().map(row).collect(),
            )
        }
        Selection::Workloads(workloads) => {
            let row = |id: &WorkloadId| {
                let (live, wanted) = (&cluster.workloads[*id], cluster.wanted_pods(*id));
                let counts = [
                    format!("{}/{wanted}", live.counts.ready),
                    cluster.updated(*id).to_string(),
                    live.counts.available.to_string(),
                    age(),
                ];
                sized_row(cluster, *id, live.spec.kind, &live.spec.name, wanted, counts)
            };
            ("NAME,READY,UP-TO-DATE,AVAILABLE,AGE", workloads.iter().map(row).collect())
        }
        Selection::ReplicaSets(revisions) => {
            let row = |id: &RevisionId| {
                let live = &cluster.revisions[*id];
                let born = live.pods.first().map_or(0, |pod| cluster.pods[*pod].facts.created);
                let counts = [
                    live.size.to_string(),
                    live.counts.active.to_string(),
                    live.counts.ready.to_string(),
                    at.age(born),
                ];
                sized_row(
                    cluster,
                    live.revision.workload,
                    Kind::ReplicaSet,
                    &live.revision.name,
                    live.size,
                    counts,
                )
            };
            ("NAME,DESIRED,CURRENT,READY,AGE", revisions.iter().map(row).collect())
        }
        Selection::Events => ("LAST SEEN,TYPE,REASON,OBJECT,MESSAGE", event_rows(at, line)),
    }
}

fn sized_row<'a>(
    cluster: &'a Cluster,
    owner: WorkloadId,
    kind: Kind,
    name: &'a str,
    replicas: u32,
    counts: [String; 4],
) -> ObjectRow<'a> {
    let spec = &cluster.workloads[owner].spec;
    let object = move || {
        json!({
            "kind": kind.name(),
            "metadata": {"name": name, "namespace": spec.namespace.as_str()},
            "spec": {"replicas": replicas},
        })
    };
    let cells: Vec<_> = [name.to_owned()].into_iter().chain(counts).collect();
    ObjectRow {
        namespace: Some(&spec.namespace),
        labels: Some(&spec.template.labels),
        cells,
        build: Box::new(object),
    }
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
        cells.extend(
            ["", status.node.map_or("", |node| cluster.node_name(node)), "", ""].map(or_none),
        );
    }
    ObjectRow {
        namespace: Some(&class.namespace),
        labels: Some(&class.labels),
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
    let roles: Vec<_> =
        node.labels.iter().filter_map(|(key, _)| key.strip_prefix(keys::ROLE_PREFIX)).collect();
    let cells = vec![
        node.name.to_string(),
        state,
        or_none(roles.join(",")),
        at.age(-AGE_AT_START_MS),
        "v1.34.3".into(),
    ];
    ObjectRow {
        namespace: None,
        labels: Some(&node.labels),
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
                "involvedObject": {"kind": kind, "name": name.as_str()},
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
