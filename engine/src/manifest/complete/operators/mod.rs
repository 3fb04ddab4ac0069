//! Makes the workloads that an operator would make of its resource, from a table.

mod adjust;
mod related;
mod table;

pub use related::{Related, depends_on_others, dumped_namespaces};

use super::fill::selected_labels;
use super::fragment::constraint_list;
use super::{Fragment, Fragments, Origin, POD_LABELS, POD_SPEC, SPREAD, values};
use crate::manifest::{Entry, Tree, limits};
use crate::model::{Code, Diagnostic, Labels, Span, names, words};
use table::{PARTS, Part};

/// The fields that operators pass on to a pod's spec and that bear on placement.
const POD_FIELDS: [&str; 14] = [
    SPREAD,
    "affinity",
    "nodeSelector",
    "tolerations",
    "priorityClassName",
    "schedulerName",
    "runtimeClassName",
    "containers",
    "initContainers",
    "volumes",
    "hostNetwork",
    "resourceClaims",
    "schedulingGates",
    "terminationGracePeriodSeconds",
];
const KAFKA_CLUSTER: [&str; 3] = ["metadata", "labels", "strimzi.io/cluster"];

fn is_of(resource: &Tree, group: &str, kind: &str) -> bool {
    let version = resource.str_at(&["apiVersion"]).unwrap_or_default();
    version.split('/').next() == Some(group) && resource.str_at(&["kind"]) == Some(kind)
}

/// Nothing, for a kind that the table lacks.
pub fn workloads(resource: &Tree) -> Fragments {
    let mut all = Fragments::default();
    for row in PARTS.iter().filter(|row| is_of(resource, row.group, row.kind)) {
        let Some(found) = dig(resource, resource, row.at) else { continue };
        for part in if found.is_map() { std::slice::from_ref(found) } else { found.items() } {
            let own_name = part.str_at(&["name"]).or(row.at.rsplit('.').next());
            if let Some(note) = values::switched_off(own_name.unwrap_or_default(), part) {
                all.remarks.push(note);
                continue;
            }
            let shards = row.shards.and_then(|path| dig(resource, part, path)?.as_integer());
            let shards = shards.unwrap_or(1).max(1);
            if shards.saturating_add(all.found.len() as i64)
                > limits::WORKLOADS_OF_A_RESOURCE as i64
            {
                let what = "workloads of one resource";
                let error = Diagnostic::past_limit(what, limits::WORKLOADS_OF_A_RESOURCE);
                all.remarks.push(error.at(part.nearest_span(&[])));
                return all;
            }
            for shard in 0..shards {
                let (object, remarks) = (Tree::map([], part.span), &mut all.remarks);
                all.found.push(Draft { row, resource, part, shard, object, remarks }.build());
            }
        }
    }
    all
}

/// Follows a path as `Part` describes them.
fn dig<'a>(resource: &'a Tree, part: &'a Tree, path: &str) -> Option<&'a Tree> {
    let (start, path) = path.strip_prefix('/').map_or((part, path), |rest| (resource, rest));
    path.split('.').filter(|key| !key.is_empty()).try_fold(start, |tree, key| tree.get(key))
}

/// A workload that is being made from one part.
pub struct Draft<'a> {
    row: &'static Part,
    resource: &'a Tree,
    part: &'a Tree,
    shard: i64,
    object: Tree,
    remarks: &'a mut Vec<Diagnostic>,
}

impl<'a> Draft<'a> {
    fn build(mut self) -> Fragment {
        let row = self.row;
        self.copy_pod_fields();
        self.set_identity();
        self.set_labels();
        row.adjustments.iter().for_each(|adjust| adjust(&mut self));
        self.set_resources();
        self.assume_selected_labels();
        for path in row.not_simulated {
            if let Some(field) = self.get(path) {
                let what = format!("The {}'s {path}", row.kind);
                let warning = Diagnostic::not_simulated(what, "its pods are left out");
                self.remarks.push(warning.at(field.nearest_span(&[])));
            }
        }
        let form =
            format!("the pods that the operator makes from {} of the {}", &row.at[1..], row.kind);
        Fragment {
            object: self.object,
            origin: Origin::Operator,
            form,
            name: None,
            autoscaler: None,
        }
    }

    fn get(&self, path: &str) -> Option<&'a Tree> {
        dig(self.resource, self.part, path)
    }

    /// Where messages about made-up fields point.
    fn span(&self) -> Span {
        self.part.nearest_span(&[])
    }

    fn pod_spec(&mut self) -> &mut Tree {
        self.object.reach(&POD_SPEC)
    }

    /// `None` if the resource lacks a name that the pattern uses.
    fn expand(&self, pattern: &str) -> Option<String> {
        let shard = self.shard.to_string();
        let variables = [
            ("{name}", self.resource.str_at(&["metadata", "name"])),
            ("{cluster}", self.resource.str_at(&KAFKA_CLUSTER)),
            ("{part}", self.part.str_at(&["name"])),
            ("{shard}", Some(&shard)),
        ];
        let mut used = variables.into_iter().filter(|(variable, _)| pattern.contains(variable));
        used.try_fold(pattern.to_owned(), |text, (variable, value)| {
            Some(text.replace(variable, value?))
        })
    }

    fn copy_pod_fields(&mut self) {
        let holders: Vec<_> = self.row.pod_specs.iter().filter_map(|path| self.get(path)).collect();
        let spec = self.pod_spec();
        for entry in holders.into_iter().flat_map(Tree::entries) {
            if POD_FIELDS.contains(&entry.key.as_str()) && !entry.tree.is_blank() {
                spec.put(entry.clone());
            }
        }
        if let Some(constraints) = spec.get_mut(SPREAD) {
            *constraints = constraint_list(constraints);
        }
    }

    /// Its name, kind and count.
    fn set_identity(&mut self) {
        let (row, span) = (self.row, self.span());
        let name = [row.name, "{part}", "{name}"].iter().find_map(|pattern| self.expand(pattern));
        let mut name = name.as_deref().unwrap_or(row.container).replace('.', "-");
        if self.shard > 0 {
            name += &format!("-shard-{}", self.shard);
        }
        self.object.set_text(&["metadata", "name"], name);
        if let Some(namespace) = self.get("/metadata.namespace") {
            self.object.set(&["metadata", "namespace"], namespace.clone());
        }
        self.object.set_text(&["kind"], "Deployment");
        if let Some(policy) = row.pod_management {
            self.object.set_text(&["kind"], "StatefulSet");
            self.object.set_text(&["spec", "podManagementPolicy"], policy);
        }
        let written = row.counts.iter().find_map(|path| self.get(path)).cloned();
        if let Some(tree) = written.or(row.default_count.map(|count| Tree::plain(count, span))) {
            self.object.reach(&["spec"]).put(Entry {
                key: "replicas".into(),
                key_span: tree.span,
                tree,
            });
        }
    }

    fn set_labels(&mut self) {
        self.row.given_labels.iter().for_each(|path| self.copy_labels(path));
        for (key, pattern) in self.row.labels {
            if let Some(value) = self.expand(pattern) {
                self.set_label(key, &value);
            }
        }
    }

    fn copy_labels(&mut self, path: &str) {
        for entry in self.get(path).map_or(&[][..], Tree::entries).iter().take(limits::ENTRIES) {
            self.object.reach(&POD_LABELS).put(entry.clone());
        }
    }

    fn set_label(&mut self, key: &str, value: &str) {
        self.object.reach(&POD_LABELS).set_text(&[key], value);
    }

    /// The container with the row's name. Others that the resource lists run beside it.
    fn main_container(&mut self) -> &mut Tree {
        let (name, span) = (self.row.container, self.span());
        let list = self.pod_spec().reach(&["containers"]);
        let is_main = |container: &Tree| container.str_at(&["name"]).is_none_or(|own| own == name);
        let index = list.items().iter().position(is_main).unwrap_or_else(|| {
            let main = Tree::map([("name", Tree::text(name, span))], span);
            *list = Tree::list([&[main], list.items()].concat(), span);
            0
        });
        &mut list.items_mut()[index]
    }

    fn set_resources(&mut self) {
        let (row, written) = (self.row, self.row.resources.iter().find_map(|path| self.get(path)));
        let container = self.main_container();
        if let Some(resources) = written.filter(|_| !container.has("resources")) {
            container.set(&["resources"], resources.clone());
        }
        for (name, amount) in row.default_requests {
            let has = |list| container.dig(&["resources", list, name]).is_some();
            if !has("requests") && !has("limits") {
                container.set_text(&["resources", "requests", name], *amount);
            }
        }
    }

    /// The table has an operator's usual labels. Its others have a prefix too, and differ by version.
    fn assume_selected_labels(&mut self) {
        let own = self.object.reach(&POD_LABELS).to_labels();
        let selected = selected_labels(self.pod_spec());
        let lacking = selected.iter().filter(|(key, value)| {
            key.contains('/') && !own.has(key) && names::label_value(value).is_ok()
        });
        let lacking: Labels = lacking.map(|(key, value)| (key.clone(), value.clone())).collect();
        if !lacking.is_empty() {
            lacking.iter().for_each(|(key, value)| self.set_label(key, value));
            let named = words::list(lacking.iter().map(|(key, value)| format!("{key}={value}")));
            let note =
                format!("The operator is assumed to label the pods {named}, as the selector asks.");
            self.remarks.push(Diagnostic::note(Code::Assumed, note).at(self.span()));
        }
    }
}
