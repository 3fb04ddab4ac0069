//! Finds the pods that a document without a known kind speaks of, and frames each as a workload.

use super::{Origin, patch};
use crate::manifest::schema::{self, POD_SPEC, Struct};
use crate::manifest::{Entry, Tree};
use crate::model::words;

const SPREAD: &str = "topologySpreadConstraints";
/// What a chart or an operator's resource passes on to its pods, from the nearest place that has it.
const INHERITED: [&str; 5] =
    ["affinity", "nodeSelector", "tolerations", "priorityClassName", "schedulerName"];
const REPLICAS: [&str; 2] = ["replicas", "replicaCount"];
const SCHEDULING: [&str; 8] = [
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
    /// Shaped like a Deployment, without its kind.
    pub object: Tree,
    pub origin: Origin,
    /// What it was taken for: "a pod spec".
    pub form: String,
    /// The key that it stood under.
    pub name: Option<String>,
}

pub fn fragments(document: Tree) -> Vec<Fragment> {
    let document = patch::unwrap(document);
    if let Some((object, form)) = frame(&document) {
        return vec![Fragment { object, origin: Origin::Fragment, form: form.into(), name: None }];
    }
    let mut found = Vec::new();
    search(&mut vec![("", &document)], has_constraints, &mut found);
    if found.is_empty() && !document.has("kind") {
        search(&mut vec![("", &document)], has_scheduling, &mut found);
    }
    found
}

fn is_near(key: &str, name: &str) -> bool {
    key == name || key.len().abs_diff(name.len()) < 4 && words::nearest(key, [name]).is_some()
}

fn constraints_of(holder: &Tree) -> Option<&Entry> {
    let is_on = |constraints: &Tree| {
        !constraints.is_blank()
            && constraints.as_text().is_none()
            && constraints.get("enabled").and_then(Tree::as_bool) != Some(false)
    };
    holder.entries().iter().find(|entry| is_near(&entry.key, SPREAD) && is_on(&entry.tree))
}

fn has_constraints(holder: &Tree) -> bool {
    constraints_of(holder).is_some()
}

fn has_scheduling(holder: &Tree) -> bool {
    has_constraints(holder)
        || SCHEDULING.iter().any(|key| holder.get(key).is_some_and(|value| !value.is_blank()))
}

fn mentions_scheduling(tree: &Tree) -> bool {
    has_scheduling(tree) || tree.entries().iter().any(|entry| mentions_scheduling(&entry.tree))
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
        _ if has_only(&schema::TEMPLATE, &["apiVersion"]) && spec.is_some_and(has_scheduling) => {
            (&["spec", "template"], "a pod template")
        }
        _ if has_only(&schema::DEPLOYMENT_SPEC, &[]) => (&["spec"], "a workload's spec"),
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
    Some((object, form))
}

fn constraint_list(written: &Tree) -> Tree {
    let mut constraints = written.clone();
    constraints.remove("enabled");
    schema::as_constraint_list(constraints)
}

/// Each value from the document down to one within it, with the key that it stands under.
type Ancestors<'a> = Vec<(&'a str, &'a Tree)>;

fn search<'a>(
    ancestors: &mut Ancestors<'a>,
    is_holder: fn(&Tree) -> bool,
    found: &mut Vec<Fragment>,
) {
    let (key, tree) = ancestors[ancestors.len() - 1];
    if is_holder(tree) && found.len() < crate::manifest::limits::ENTRIES {
        found.push(gather(ancestors));
    }
    let entries = tree
        .entries()
        .iter()
        .filter(|entry| !SCHEDULING.contains(&entry.key.as_str()) && entry.key != "status");
    let items = tree.items().iter().map(|item| (item.str_at(&["name"]).unwrap_or(key), item));
    for step in entries.map(|entry| (entry.key.as_str(), &entry.tree)).chain(items) {
        ancestors.push(step);
        search(ancestors, is_holder, found);
        ancestors.pop();
    }
}

/// Builds a workload around the last of `ancestors`.
fn gather(ancestors: &Ancestors) -> Fragment {
    let (root, holder) = (ancestors[0].1, ancestors[ancestors.len() - 1].1);
    let nearest = |key: &str| {
        ancestors
            .iter()
            .rev()
            .find_map(|(_, tree)| tree.entry(key).filter(|entry| !entry.tree.is_blank()))
    };
    let mut object = Tree::map([], holder.span);
    let spec = object.reach(&["spec", "template", "spec"]);
    INHERITED.iter().filter_map(|key| nearest(key)).for_each(|entry| spec.put(entry.clone()));
    if let Some(constraints) = constraints_of(holder) {
        spec.put(Entry { tree: constraint_list(&constraints.tree), ..constraints.clone() });
    }
    match (holder.entry("containers"), holder.get("resources")) {
        (Some(containers), _) if !containers.tree.items().is_empty() => {
            spec.put(containers.clone())
        }
        (_, Some(resources)) if resources.has("requests") || resources.has("limits") => {
            let container = Tree::map([("resources", resources.clone())], resources.span);
            spec.set(&["containers"], Tree::list(vec![container], resources.span));
        }
        _ => {}
    }
    let counts = ancestors
        .iter()
        .rev()
        .flat_map(|(_, tree)| REPLICAS.iter().filter_map(|key| tree.entry(key)));
    if let Some(count) = counts.into_iter().find(|entry| entry.tree.as_text().is_some()) {
        object.reach(&["spec"]).put(Entry { key: "replicas".into(), ..count.clone() });
    }
    let template_labels = ancestors
        .iter()
        .rev()
        .nth(1)
        .and_then(|(_, parent)| parent.dig(&["metadata", "labels"]))
        .filter(|_| ancestors.len() > 2);
    if let Some(labels) = template_labels.filter(|_| root.has("kind")) {
        object.set(&["spec", "template", "metadata", "labels"], labels.clone());
    }
    if let Some(namespace) = root.dig(&["metadata", "namespace"]) {
        object.set(&["metadata", "namespace"], namespace.clone());
    }
    let keys: Vec<_> = ancestors[1..].iter().map(|(key, _)| *key).collect();
    let plumbing =
        ["spec", "template", "podTemplate", "pod", "podSpec", "values", "deployment", "scheduling"];
    let name = keys
        .iter()
        .rev()
        .find(|key| !plumbing.contains(key))
        .copied()
        .or(root.str_at(&["metadata", "name"]));
    let place =
        if keys.is_empty() { "at the top".into() } else { format!("under {}", keys.join(".")) };
    let form = format!(
        "the settings {place} of {}",
        root.str_at(&["kind"]).map_or("a chart's values".into(), |kind| format!("the {kind}"))
    );
    Fragment { object, origin: Origin::Chart, form, name: name.map(str::to_owned) }
}
