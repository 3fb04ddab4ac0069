//! Finds the pods in a chart's values, or in a resource that no table describes.

use super::autoscaling::{ChartAutoscaler, word_at};
use super::fragment::{
    SCHEDULING, asks_for_device, constraint_list, constraints_of, has_scheduling,
};
use super::{Fragment, Fragments, Origin, POD_LABELS, POD_SPEC};
use crate::manifest::{Entry, Tree, limits};
use crate::model::{Code, Diagnostic};

/// What a chart or an operator's resource passes on to its pods, from the nearest place that has it.
const INHERITED: [&str; 5] =
    ["affinity", "nodeSelector", "tolerations", "priorityClassName", "schedulerName"];
/// What else bears on placement in a whole pod template.
const OF_TEMPLATES: [&str; 7] = [
    "initContainers",
    "resources",
    "runtimeClassName",
    "hostNetwork",
    "volumes",
    "resourceClaims",
    "schedulingGates",
];
const COUNTS: [&[&str]; 3] = [&["replicas"], &["replicaCount"], &["deployment", "replicas"]];
/// In values these could count anything.
const COUNTS_OF_RESOURCES: [&[&str]; 4] =
    [&["count"], &["instances"], &["minReplicas"], &["parallelism"]];

/// Each value from the document down to one within it, with the key that it stands under.
type Ancestors<'a> = [(&'a str, &'a Tree)];

pub fn search(document: &Tree) -> Fragments {
    let for_values: [fn(&Ancestors) -> bool; 3] = [
        has_constraints,
        |ancestors| has_scheduling(last(ancestors)),
        |ancestors| asks_for_device(last(ancestors)),
    ];
    let for_resources: [fn(&Ancestors) -> bool; 1] =
        [|ancestors| has_constraints(ancestors) || is_pod_template(ancestors)];
    let mut all = Fragments::default();
    for is_holder in if document.has("kind") { &for_resources[..] } else { &for_values } {
        if all.found.is_empty() {
            visit(&mut vec![("", document)], *is_holder, &mut all);
        }
    }
    all
}

fn last<'a>(ancestors: &Ancestors<'a>) -> &'a Tree {
    ancestors[ancestors.len() - 1].1
}

fn has_constraints(ancestors: &Ancestors) -> bool {
    constraints_of(last(ancestors)).is_some()
}

/// Whether the last is the spec of a pod template, in a resource that is not itself a template.
fn is_pod_template(ancestors: &Ancestors) -> bool {
    let Some(kind) = ancestors[0].1.str_at(&["kind"]) else { return false };
    let is_blueprint = ["Template", "Runtime", "Policy", "Class", "Definition", "Kustomization"]
        .iter()
        .any(|ending| kind.ends_with(ending));
    let is_in_place = match ancestors {
        [.., (outer, _), ("spec", _)] => outer.to_ascii_lowercase().contains("template"),
        [.., (key, _)] => key.to_ascii_lowercase().ends_with("podspec"),
        [] => false,
    };
    let containers = last(ancestors).get("containers").map_or(&[][..], Tree::items);
    !is_blueprint && is_in_place && containers.iter().any(Tree::is_map)
}

fn visit<'a>(
    ancestors: &mut Vec<(&'a str, &'a Tree)>,
    is_holder: fn(&Ancestors) -> bool,
    all: &mut Fragments,
) {
    let (key, tree) = ancestors[ancestors.len() - 1];
    if is_holder(ancestors) && all.found.len() + all.remarks.len() < limits::ENTRIES {
        match ancestors.iter().find_map(|(key, tree)| switched_off(key, tree)) {
            Some(note) => all.remarks.push(note),
            None => {
                let fragment = gather(ancestors, &mut all.remarks);
                all.found.push(fragment);
            }
        }
    }
    let entries = tree
        .entries()
        .iter()
        .filter(|entry| !SCHEDULING.contains(&entry.key.as_str()) && entry.key != "status");
    let items = tree.items().iter().map(|item| (item.str_at(&["name"]).unwrap_or(key), item));
    for step in entries.map(|entry| (entry.key.as_str(), &entry.tree)).chain(items) {
        ancestors.push(step);
        visit(ancestors, is_holder, all);
        ancestors.pop();
    }
}

/// The note for a part with `enabled: false`.
pub fn switched_off(name: &str, part: &Tree) -> Option<Diagnostic> {
    let switch = part.entry("enabled").filter(|entry| entry.tree.as_bool() == Some(false))?;
    let name = if name.is_empty() { "The chart" } else { name };
    let note = format!("{name} has enabled: false, so it makes no pods.");
    Some(Diagnostic::note(Code::Assumed, note).at(switch.key_span))
}

/// Builds a workload around the last of `ancestors`.
fn gather(ancestors: &Ancestors, remarks: &mut Vec<Diagnostic>) -> Fragment {
    let (root, holder) = (ancestors[0].1, last(ancestors));
    let mut object = Tree::map([], holder.span);
    fill_pod_spec(object.reach(&POD_SPEC), ancestors);
    let (count, autoscaler) = count(ancestors).unzip();
    let autoscaler = autoscaler.flatten();
    if let Some(ChartAutoscaler { least, .. }) = &autoscaler {
        let note = format!("Autoscaling is on, so {} is the replica count.", least.key);
        remarks.push(Diagnostic::note(Code::Assumed, note).at(least.key_span));
    }
    if let Some(count) = count {
        object.reach(&["spec"]).put(Entry { key: "replicas".into(), ..count });
    }
    let template_labels = ancestors
        .iter()
        .rev()
        .nth(1)
        .and_then(|(_, parent)| parent.dig(&["metadata", "labels"]))
        .filter(|_| ancestors.len() > 2);
    if let Some(labels) = template_labels.filter(|_| root.has("kind")) {
        object.set(&POD_LABELS, labels.clone());
    }
    if let Some(namespace) = root.dig(&["metadata", "namespace"]) {
        object.set(&["metadata", "namespace"], namespace.clone());
    }
    if let Some(kind) = root.str_at(&["kind"]).filter(|_| is_pod_template(ancestors)) {
        let note = format!(
            "Skewlab does not know the kind {kind}. It runs the pod template that it finds there, \
             and the kind's controller may make more pods or change them."
        );
        remarks.push(Diagnostic::note(Code::Assumed, note).at(root.nearest_span(&["kind"])));
        // Six would show a spread, and there is none to show.
        if object.dig(&["spec", "replicas"]).is_none() && !has_constraints(ancestors) {
            let (note, span) =
                ("No replica count is given, so there is 1.", holder.nearest_span(&[]));
            remarks.push(Diagnostic::note(Code::Assumed, note).at(span));
            object.set(&["spec", "replicas"], Tree::plain(1, span));
        }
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
    Fragment { object, origin: Origin::Chart, form, name: name.map(str::to_owned), autoscaler }
}

fn fill_pod_spec(spec: &mut Tree, ancestors: &Ancestors) {
    let holder = last(ancestors);
    let nearest = |key: &str| {
        ancestors
            .iter()
            .rev()
            .find_map(|(_, tree)| tree.entry(key).filter(|entry| !entry.tree.is_blank()))
    };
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
    if is_pod_template(ancestors) {
        let further = OF_TEMPLATES.iter().filter_map(|key| holder.entry(key));
        further.for_each(|entry| spec.put(entry.clone()));
    }
}

/// The nearest count. With an autoscaler on, charts leave out the count beside it.
fn count(ancestors: &Ancestors) -> Option<(Entry, Option<ChartAutoscaler>)> {
    let levels = || ancestors.iter().rev().map(|(_, tree)| *tree);
    let fixed = |entry: &Entry| (entry.clone(), None);
    let usual = levels().find_map(|level| match ChartAutoscaler::of(level) {
        Some(autoscaler) => Some((autoscaler.first_count(), Some(autoscaler))),
        None => COUNTS.iter().find_map(|path| word_at(level, path)).map(fixed),
    });
    usual.or_else(|| {
        let levels = levels().filter(|_| ancestors[0].1.has("kind"));
        let mut counts = levels.flat_map(|level| {
            COUNTS_OF_RESOURCES.iter().filter_map(move |path| word_at(level, path))
        });
        counts.find(|entry| entry.tree.as_integer().is_some()).map(fixed)
    })
}
