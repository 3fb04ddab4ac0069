use super::containers::resource_list;
use super::{At, metadata};
use crate::model::{Code, Diagnostic, Effect, Node, Resources, Taint, keys, names};

pub fn node(object: At) -> Node {
    let (name, status) = (metadata::name(object), object.get("status"));
    let room = status.get("allocatable").present().unwrap_or(status.get("capacity"));
    if !room.get(keys::PODS).exists() {
        let message = format!(
            "Node {name} lists no pod limit, so the scheduler finds room on it for no pod."
        );
        let hint = "Add status.allocatable with cpu, memory and pods: \"110\".";
        room.report(Diagnostic::warning(Code::NoCapacity, message).hint(hint));
    }
    let mut taints: Vec<Taint> = Vec::new();
    for written in object.dig(&["spec", "taints"]).items() {
        let Some(taint) = taint(written) else { continue };
        if taints.iter().any(|earlier| earlier.is(&taint.key, taint.effect)) {
            written.duplicate(written.path(), taint.to_string());
        }
        taints.push(taint);
    }
    let is_tainted_down =
        taints.iter().any(|taint| taint.key == keys::UNREACHABLE || taint.key == keys::NOT_READY);
    let images = status.get("images").items().flat_map(|image| {
        let size = image.get("sizeBytes").integer().unwrap_or(0);
        image.get("names").items().map(move |name| (name.text(), size))
    });
    Node {
        name,
        labels: metadata::own_labels(object),
        taints,
        unschedulable: object.dig(&["spec", "unschedulable"]).is_true(),
        allocatable: Resources::of(&resource_list(room)),
        ready: metadata::condition(object, "Ready")
            .map_or(!is_tainted_down, |ready| ready.get("status").str() == "True"),
        is_live: metadata::is_stored(object) || status.get("conditions").exists(),
        images: images.collect(),
    }
}

fn taint(taint: At) -> Option<Taint> {
    let [key, value, effect] = ["key", "value", "effect"].map(|field| taint.get(field));
    key.check_syntax(key, key.str(), names::label_key);
    value.check_syntax(value, value.str(), names::label_value);
    if effect.str().is_empty() {
        effect.required("");
    }
    Some(Taint { key: key.text(), value: value.text(), effect: Effect::named(effect.str())? })
}
