//! What operators do to their pods beyond copying fields.

use super::table::SHARD_LABEL;
use super::{Draft, POD_FIELDS};
use crate::manifest::complete::{POD_LABELS, SPREAD};
use crate::manifest::{Tree, limits};
use crate::model::{Diagnostic, keys};

pub type Adjustment = fn(&mut Draft);

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

fn push(list: &mut Tree, item: Tree) {
    *list = Tree::list([list.items(), &[item]].concat(), list.span);
}

/// Keeps apart the pods that share these labels. The topology key is the hostname unless it is given.
fn add_anti_affinity(draft: &mut Draft, labels: &[&str], key: Option<&Tree>, is_required: bool) {
    let span = key.map_or(draft.span(), |key| key.span);
    let key = key.cloned().unwrap_or_else(|| Tree::text(keys::HOSTNAME, span));
    let mut term = Tree::map([("topologyKey", key)], span);
    for label in labels {
        if let Some(entry) = draft.object.reach(&POD_LABELS).entry(label) {
            term.reach(&["labelSelector", "matchLabels"]).put(entry.clone());
        }
    }
    let terms = draft.pod_spec().reach(&["affinity", "podAntiAffinity"]);
    if is_required {
        return push(terms.reach(&[REQUIRED]), term);
    }
    let weighted = Tree::map([("weight", Tree::plain(100, span)), ("podAffinityTerm", term)], span);
    push(terms.reach(&[PREFERRED]), weighted);
}

/// Gives each pod a disk of its own. `spec` is as much of a claim's spec as the resource has.
fn add_claim(draft: &mut Draft, name: &str, spec: Option<&Tree>) {
    let span = draft.span();
    let mut spec = spec.cloned().unwrap_or_else(|| Tree::map([], span));
    if !spec.has("accessModes") {
        spec.set(&["accessModes"], Tree::list(vec![Tree::text("ReadWriteOnce", span)], span));
    }
    if spec.dig(&["resources", "requests", "storage"]).is_none() {
        spec.set_text(&["resources", "requests", "storage"], "1Gi");
    }
    let mut claim = Tree::map([("spec", spec)], span);
    claim.set_text(&["metadata", "name"], name);
    push(draft.object.reach(&["spec", "volumeClaimTemplates"]), claim);
}

/// The spec of a claim, from a map with a size, and a class under `class_key`.
fn claim_spec(storage: &Tree, class_key: &str) -> Tree {
    let mut spec =
        storage.get("pvcTemplate").cloned().unwrap_or_else(|| Tree::map([], storage.span));
    if let Some(class) = storage.get(class_key).filter(|class| !class.is_blank()) {
        spec.set(&["storageClassName"], class.clone());
    }
    if let Some(size) = storage.get("size") {
        spec.set(&["resources", "requests", "storage"], size.clone());
    }
    spec
}

/// CloudNativePG's `affinity` is its own type, which also holds the node selector and tolerations.
pub fn postgres_affinity(draft: &mut Draft) {
    let moves: [(&str, &[&str]); 5] = [
        ("affinity.nodeSelector", &["nodeSelector"]),
        ("affinity.tolerations", &["tolerations"]),
        ("affinity.nodeAffinity", &["affinity", "nodeAffinity"]),
        ("affinity.additionalPodAffinity", &["affinity", "podAffinity"]),
        ("affinity.additionalPodAntiAffinity", &["affinity", "podAntiAffinity"]),
    ];
    draft.pod_spec().remove("affinity");
    for (from, to) in moves {
        if let Some(value) = draft.get(from) {
            draft.pod_spec().set(to, value.clone());
        }
    }
    if draft.get("affinity.enablePodAntiAffinity").and_then(Tree::as_bool) != Some(false) {
        let key = draft.get("affinity.topologyKey").filter(|key| !key.is_blank());
        let is_required =
            draft.get("affinity.podAntiAffinityType").and_then(Tree::as_str) == Some("required");
        add_anti_affinity(draft, &["cnpg.io/cluster", "cnpg.io/podRole"], key, is_required);
    }
}

/// Instances count from 1, and each has a disk.
pub fn postgres_storage(draft: &mut Draft) {
    let first = Tree::plain(1, draft.span());
    draft.object.set(&["spec", "ordinals", "start"], first);
    let spec = draft.get("storage").map(|storage| claim_spec(storage, "storageClass"));
    add_claim(draft, "pgdata", spec.as_ref());
    if let Some(storage) = draft.get("walStorage") {
        add_claim(draft, "wal", Some(&claim_spec(storage, "storageClass")));
    }
}

pub fn strimzi_storage(draft: &mut Draft) {
    let Some(storage) = draft.get("storage") else { return };
    let volumes = storage.get("volumes").map_or(std::slice::from_ref(storage), Tree::items);
    for (index, volume) in volumes.iter().enumerate().take(limits::ENTRIES) {
        if volume.str_at(&["type"]) == Some("persistent-claim") {
            add_claim(draft, &format!("data-{index}"), Some(&claim_spec(volume, "class")));
        }
    }
}

/// A rack-aware broker runs only on a node that has the rack's label.
pub fn strimzi_rack(draft: &mut Draft) {
    let Some(key) = draft.get("rack.topologyKey") else { return };
    let span = key.span;
    let exists = Tree::map([("key", key.clone()), ("operator", Tree::text("Exists", span))], span);
    let terms =
        draft.pod_spec().reach(&["affinity", "nodeAffinity", REQUIRED, "nodeSelectorTerms"]);
    if terms.items().is_empty() {
        push(terms, Tree::map([], span));
    }
    for term in terms.items_mut() {
        push(term.reach(&["matchExpressions"]), exists.clone());
    }
}

pub fn strimzi_roles(draft: &mut Draft) {
    let Some(roles) = draft.get("roles") else { return };
    for role in ["broker", "controller"] {
        let has_role = roles.items().iter().any(|own| own.as_str() == Some(role));
        draft.set_label(&format!("strimzi.io/{role}-role"), &has_role.to_string());
    }
}

/// `additionalLabelSelectors` narrows a constraint to the resource's pods, or to one shard's.
pub fn prometheus_selectors(draft: &mut Draft) {
    let labels = draft.object.reach(&POD_LABELS).clone();
    let own_keys = draft.row.labels.iter().map(|(key, _)| *key);
    for constraint in draft.pod_spec().get_mut(SPREAD).map_or(&mut [][..], Tree::items_mut) {
        let Some(scope) = constraint.remove("additionalLabelSelectors") else { continue };
        let is_per_shard = scope.tree.as_str() == Some("OnShard");
        for key in own_keys.clone().filter(|key| is_per_shard || *key != SHARD_LABEL) {
            if let Some(entry) = labels.entry(key) {
                constraint.reach(&["labelSelector", "matchLabels"]).put(entry.clone());
            }
        }
    }
}

pub fn prometheus_storage(draft: &mut Draft) {
    if let Some(claim) = draft.get("storage.volumeClaimTemplate").filter(|it| !it.is_blank()) {
        add_claim(draft, "db", claim.get("spec"));
    }
}

/// Without an affinity of the user's, even an empty one, a cluster's pods prefer different nodes.
pub fn elasticsearch_affinity(draft: &mut Draft) {
    if draft.get("podTemplate.spec.affinity").is_none() {
        add_anti_affinity(draft, &["elasticsearch.k8s.elastic.co/cluster-name"], None, false);
    }
}

/// Only nodes with the master role vote, and a node has every role by default.
pub fn elasticsearch_quorum(draft: &mut Draft) {
    let flat = draft.get("config").and_then(|config| config.get("node.roles"));
    let is_master = |role: &Tree| role.as_str() == Some("master");
    let roles = flat.or(draft.get("config.node.roles"));
    let votes = roles.is_none_or(|roles| roles.items().iter().any(is_master));
    let path = ["metadata", "annotations", crate::model::keys::QUORUM];
    draft.object.set_text(&path, votes.to_string());
}

pub fn elasticsearch_storage(draft: &mut Draft) {
    const DATA: &str = "elasticsearch-data";
    let volumes = draft.get("podTemplate.spec.volumes").map_or(&[][..], Tree::items);
    match draft.get("volumeClaimTemplates").filter(|claims| !claims.is_blank()) {
        Some(claims) => draft.object.set(&["spec", "volumeClaimTemplates"], claims.clone()),
        None if volumes.iter().any(|volume| volume.str_at(&["name"]) == Some(DATA)) => {}
        None => add_claim(draft, DATA, None),
    }
}

/// A gateway's own labels replace the usual ones.
pub fn istio_gateway_labels(draft: &mut Draft) {
    draft.copy_labels("label");
}

/// Overlays patch the finished Deployment, each at a path such as `spec.template.spec.tolerations[-1]`.
pub fn istio_overlays(draft: &mut Draft) {
    let overlays = draft.get("k8s.overlays").map_or(&[][..], Tree::items).iter();
    let own = overlays.filter(|overlay| overlay.str_at(&["kind"]) == Some("Deployment"));
    let patches = own.filter_map(|overlay| overlay.get("patches")).flat_map(Tree::items);
    for patch in patches.take(limits::ENTRIES) {
        let path = patch.str_at(&["path"]).unwrap_or_default();
        if overlay(draft, path, patch.get("value")).is_none() {
            let warning =
                Diagnostic::not_simulated(format!("The patch of {path}"), "it is left out");
            draft.remarks.push(warning.at(patch.nearest_span(&["path"])));
        }
    }
}

/// `None` if the patch bears on placement and cannot be applied.
fn overlay(draft: &mut Draft, path: &str, value: Option<&Tree>) -> Option<()> {
    let escaped = path.replace("\\.", "\0").replace(".[", "[");
    let steps: Vec<_> = escaped.split('.').map(|step| step.replace('\0', ".")).collect();
    let steps: Vec<_> = steps.iter().map(String::as_str).take(limits::DEPTH / 2).collect();
    let main = format!("containers[name:{}]", draft.row.container);
    let (target, steps) = match &steps[..] {
        ["spec", "template", "spec", container, rest @ ..]
            if container.starts_with("containers[") =>
        {
            if !rest.is_empty() && rest[0] != "resources" {
                return Some(());
            }
            (*container == main || *container == "containers[0]").then_some(())?;
            (draft.main_container(), rest)
        }
        ["spec", "template", "spec", field, ..]
            if POD_FIELDS.contains(&field.split('[').next()?) && !field.starts_with("volumes") =>
        {
            (&mut draft.object, &steps[..])
        }
        ["spec", "replicas"] | ["spec", "template", "metadata", "labels", ..] => {
            (&mut draft.object, &steps[..])
        }
        ["spec"] | ["spec", "template"] | ["spec", "template", "spec"] => return None,
        _ => return Some(()),
    };
    let (last, outer) = steps.split_last().filter(|(_, outer)| !outer.concat().contains('['))?;
    let parent = target.reach(outer);
    match (last.split_once('['), value) {
        (None, Some(value)) => parent.set(&[last], value.clone()),
        (None, None) => drop(parent.remove(last)),
        (Some((key, index)), Some(value)) => {
            let index: i64 = index.strip_suffix(']')?.parse().ok()?;
            let list = parent.reach(&[key]);
            match usize::try_from(index).ok().and_then(|index| list.items_mut().get_mut(index)) {
                Some(item) => *item = value.clone(),
                None => push(list, value.clone()),
            }
        }
        (Some(_), None) => return None,
    }
    Some(())
}
