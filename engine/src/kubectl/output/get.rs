//! What `get` prints.

use std::rc::Rc;

use serde_json::{Value, json};

use super::json::{self, at_path, raw, scalar_text};
use super::rows::{ObjectRow, rows_of};
use super::table::{aligned, or_none};
use super::{RunAtStep, inline};
use crate::cluster::{NodeId, PodId, RevisionId, WorkloadId};
use crate::kubectl::field_query::FieldQuery;
use crate::kubectl::{CommandError, CommandLine};
use crate::model::Kind;
use crate::model::karpenter::NodePool;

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
