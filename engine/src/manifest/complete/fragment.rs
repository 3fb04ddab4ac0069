//! Finds the pods that a document without a known kind speaks of, and frames each as a workload.

use super::autoscaling::ChartAutoscaler;
use super::{Origin, SPREAD, operators, patch, placeholder, values};
use crate::manifest::schema::{self, POD_SPEC, Struct};
use crate::manifest::{Entry, Tree};
use crate::model::{Diagnostic, Span, words};

/// The fields of a workload's spec that only a StatefulSet has.
const OF_STATEFUL_SETS: [&str; 5] = [
    "volumeClaimTemplates",
    "serviceName",
    "podManagementPolicy",
    "ordinals",
    "persistentVolumeClaimRetentionPolicy",
];
pub const SCHEDULING: [&str; 8] = [
    SPREAD,
    "affinity",
    "nodeSelector",
    "tolerations",
    "containers",
    "nodeAffinity",
    "podAffinity",
    "podAntiAffinity",
];

pub struct Fragment {
    /// Shaped like a Deployment or a StatefulSet. It has a kind only if the text decides that.
    pub object: Tree,
    pub origin: Origin,
    /// What it was taken for: "a pod spec".
    pub form: String,
    /// The key that it stood under.
    pub name: Option<String>,
    pub autoscaler: Option<ChartAutoscaler>,
}

impl Fragment {
    /// Where its first constraint was written.
    fn constraints_span(&self) -> Option<Span> {
        Some(self.object.dig(&super::POD_SPEC)?.get(SPREAD)?.items().first()?.span)
    }
}

/// All that one document gives.
#[derive(Default)]
pub struct Fragments {
    pub found: Vec<Fragment>,
    /// What was assumed or left out on the way.
    pub remarks: Vec<Diagnostic>,
}

impl Fragments {
    /// The document does not speak of pods.
    pub fn is_empty(&self) -> bool {
        self.found.is_empty() && self.remarks.is_empty()
    }
}

pub fn fragments(document: Tree) -> Fragments {
    let document = patch::unwrap(document);
    let mut all = match frame(&document) {
        Some((object, form)) => {
            let (origin, form) = (Origin::Fragment, form.into());
            Fragments {
                found: vec![Fragment { object, origin, form, name: None, autoscaler: None }],
                remarks: Vec::new(),
            }
        }
        None => within(&document),
    };
    let values = document.dig(&["spec", "values"]).unwrap_or(&document);
    for fragment in &mut all.found {
        placeholder::render(&mut fragment.object, values, &mut all.remarks);
    }
    all
}

/// Constraints in a place that an operator's table does not name still count.
fn within(document: &Tree) -> Fragments {
    let (mut known, searched) = (operators::workloads(document), values::search(document));
    if known.is_empty() {
        return searched;
    }
    let read: Vec<_> = known.found.iter().filter_map(Fragment::constraints_span).collect();
    let is_unread =
        |other: &Fragment| other.constraints_span().is_some_and(|span| !read.contains(&span));
    known.found.extend(searched.found.into_iter().filter(is_unread));
    known
}

fn is_near(key: &str, name: &str) -> bool {
    key == name || key.len().abs_diff(name.len()) < 4 && words::nearest(key, [name]).is_some()
}

pub fn constraints_of(holder: &Tree) -> Option<&Entry> {
    let is_on = |constraints: &Tree| {
        !constraints.is_blank()
            && constraints
                .as_str()
                .is_none_or(|text| placeholder::is_template(text) || text.contains(':'))
            && constraints.get("enabled").and_then(Tree::as_bool) != Some(false)
    };
    holder.entries().iter().find(|entry| is_near(&entry.key, SPREAD) && is_on(&entry.tree))
}

/// Whether its `resources` name one that only a container can ask for, such as a GPU.
pub fn asks_for_device(holder: &Tree) -> bool {
    let lists =
        ["requests", "limits"].into_iter().filter_map(|list| holder.dig(&["resources", list]));
    lists.flat_map(Tree::entries).any(|entry| entry.key.contains('/'))
}

pub fn has_scheduling(holder: &Tree) -> bool {
    constraints_of(holder).is_some()
        || SCHEDULING.iter().any(|key| holder.get(key).is_some_and(|value| !value.is_blank()))
}

fn mentions_scheduling(tree: &Tree) -> bool {
    has_scheduling(tree)
        || asks_for_device(tree)
        || tree.entries().iter().any(|entry| mentions_scheduling(&entry.tree))
}

fn is_constraint(tree: &Tree) -> bool {
    let signs = ["maxSkew", "whenUnsatisfiable", "topologyKey"];
    tree.entries().iter().any(|entry| signs.iter().any(|sign| is_near(&entry.key, sign)))
}

/// Wraps a piece cut from a manifest in the levels above it.
fn frame(document: &Tree) -> Option<(Tree, &'static str)> {
    let has_only = |schema: &Struct, also: &[&str]| {
        let fits = |key: &str| also.contains(&key) || words::nearest(key, schema.names()).is_some();
        document.entries().iter().all(|entry| fits(&entry.key))
    };
    let spec = document.get("spec");
    let is_workload_spec =
        |spec: &Tree| ["template", "replicas", "selector"].iter().any(|key| spec.has(key));
    let (path, form): (&[&str], _) = match () {
        _ if document.has("kind") => return None,
        _ if is_constraint(document) || document.items().iter().any(is_constraint) => {
            (&["spec", "template", "spec", SPREAD], "constraints")
        }
        _ if !mentions_scheduling(document) => return None,
        _ if has_only(&schema::DEPLOYMENT, &[]) && spec.is_some_and(is_workload_spec) => {
            (&[], "part of a workload")
        }
        _ if has_only(&schema::TEMPLATE, &["apiVersion"])
            && spec.is_some_and(|spec| has_scheduling(spec) || asks_for_device(spec)) =>
        {
            (&["spec", "template"], "a pod template")
        }
        _ if has_only(&schema::DEPLOYMENT_SPEC, &[])
            || document.has("template") && has_only(&schema::STATEFUL_SET_SPEC, &[]) =>
        {
            (&["spec"], "a workload's spec")
        }
        _ if has_only(&POD_SPEC, &["replicas"]) || has_only(&schema::AFFINITY, &[]) => {
            (&["spec", "template", "spec"], "a pod spec")
        }
        _ => return None,
    };
    let mut piece = document.clone();
    let mut object = Tree::map([], document.span);
    piece.remove("apiVersion");
    match path {
        [.., SPREAD] => piece = schema::as_constraint_list(piece),
        [_, _, "spec"] => {
            if let Some(replicas) = piece.remove("replicas") {
                object.reach(&["spec"]).put(replicas);
            }
            if let Some(constraints) = piece.get_mut(SPREAD) {
                *constraints = constraint_list(constraints);
            }
            if has_only(&schema::AFFINITY, &[]) {
                piece = Tree::map([("affinity", piece)], document.span);
            }
        }
        _ => {}
    }
    object.set(path, piece);
    if OF_STATEFUL_SETS.iter().any(|key| object.dig(&["spec", key]).is_some()) {
        object.set_text(&["kind"], "StatefulSet");
    }
    Some((object, form))
}

pub fn constraint_list(written: &Tree) -> Tree {
    let mut constraints = written.clone();
    constraints.remove("enabled");
    schema::as_constraint_list(constraints)
}
