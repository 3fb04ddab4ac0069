use super::containers::resource_list;
use super::{At, metadata};
use crate::model::karpenter::DO_NOT_DISRUPT;
use crate::model::{Code, Diagnostic, Effect, Node, Resources, Taint, Text, keys, names};

const CONDITION_TAINTS: [(&str, &str); 4] = [
    ("MemoryPressure", "node.kubernetes.io/memory-pressure"),
    ("DiskPressure", "node.kubernetes.io/disk-pressure"),
    ("PIDPressure", "node.kubernetes.io/pid-pressure"),
    ("NetworkUnavailable", "node.kubernetes.io/network-unavailable"),
];

pub fn node(object: At) -> Node {
    named(object, metadata::name(object))
}

/// `object` is a Node, or a template of one.
pub fn named(object: At, name: Text) -> Node {
    let status = object.get("status");
    let room = status.get("allocatable").present().unwrap_or(status.get("capacity"));
    if !room.get(keys::PODS).exists() {
        let message = format!(
            "Node {name} lists no pod limit, so the scheduler finds room on it for no pod."
        );
        let hint = "Add status.allocatable with cpu, memory and pods: \"110\".";
        room.report(Diagnostic::warning(Code::NoCapacity, message).hint(hint));
    }
    let mut taints: Vec<Taint> = Vec::new();
    // An empty list counts as read too, since applying it clears a node's taints.
    for written in object.dig(&["spec", "taints"]).present().into_iter().flat_map(At::items) {
        let Some(taint) = taint(written) else { continue };
        if taints.iter().any(|earlier| earlier.is(&taint.key, taint.effect)) {
            written.duplicate(written.path(), taint.to_string());
        }
        taints.push(taint);
    }
    let is_tainted_down =
        taints.iter().any(|taint| taint.key == keys::UNREACHABLE || taint.key == keys::NOT_READY);
    let unschedulable = object.dig(&["spec", "unschedulable"]).is_true();
    if !metadata::is_stored(object) {
        for taint in controller_taints(object, unschedulable) {
            if !taints.iter().any(|written| written.is(&taint.key, taint.effect)) {
                taints.push(taint);
            }
        }
    }
    let images = status.get("images").items().flat_map(|image| {
        let size = image.get("sizeBytes").integer().unwrap_or(0);
        image.get("names").items().map(move |name| (name.text(), size))
    });
    Node {
        name,
        labels: metadata::own_labels(object),
        taints,
        unschedulable,
        allocatable: Resources::of(&resource_list(room)),
        scale_down_disabled: super::cluster_autoscaler::is_scale_down_disabled(object),
        ready: metadata::condition(object, "Ready")
            .map_or(!is_tainted_down, |ready| ready.get("status").str() == "True"),
        is_live: metadata::is_stored(object) || status.get("conditions").exists(),
        do_not_disrupt: metadata::annotation(object, DO_NOT_DISRUPT) == "true",
        images: images.collect(),
    }
}

/// What the node lifecycle controller adds to a Node that was just applied.
fn controller_taints(object: At, unschedulable: bool) -> Vec<Taint> {
    let status = |kind| metadata::condition(object, kind).map(|found| found.get("status").str());
    let outage = match status("Ready") {
        Some("False") => Some(keys::NOT_READY),
        Some("Unknown") => Some(keys::UNREACHABLE),
        _ => None,
    };
    let troubles = CONDITION_TAINTS.iter().filter(|(kind, _)| status(kind) == Some("True"));
    let barring = troubles.map(|(_, key)| *key).chain(unschedulable.then_some(keys::UNSCHEDULABLE));
    let mut taints: Vec<_> =
        outage.into_iter().chain(barring).map(|key| Taint::new(key, Effect::NoSchedule)).collect();
    taints.extend(outage.map(|key| Taint::new(key, Effect::NoExecute)));
    taints
}

pub fn taint(taint: At) -> Option<Taint> {
    let [key, value, effect] = ["key", "value", "effect"].map(|field| taint.get(field));
    key.check_syntax(key, key.str(), names::label_key);
    value.check_syntax(value, value.str(), names::label_value);
    if effect.str().is_empty() {
        effect.required("");
    }
    Some(Taint { key: key.text(), value: value.text(), effect: Effect::named(effect.str())? })
}
