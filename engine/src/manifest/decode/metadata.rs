use super::At;
use crate::model::{Labels, Namespaced, Owner, StableHash, Text, names};

pub fn name(object: At) -> Text {
    let (name, prefix) =
        (object.dig(&["metadata", "name"]), object.dig(&["metadata", "generateName"]));
    if name.str().is_empty() && prefix.exists() {
        return format!(
            "{}{}",
            prefix.str(),
            StableHash::of(prefix.str()).with(prefix.span().start.into()).letters(5)
        )
        .into();
    }
    name.check_syntax(name, name.str(), names::subdomain);
    name.text()
}

pub fn namespaced_name(object: At) -> Namespaced {
    let field = object.dig(&["metadata", "namespace"]);
    let namespace = field.non_empty().unwrap_or_else(|| "default".into());
    field.check_syntax(field, &namespace, names::dns_label);
    (namespace, name(object))
}

pub fn labels(map: At) -> Labels {
    let checked = map.entries().map(|(key, value)| {
        value.check_syntax(map, key, names::label_key);
        value.check_syntax(map, value.str(), names::label_value);
        (key.clone(), value.text())
    });
    checked.collect()
}

pub fn own_labels(object: At) -> Labels {
    labels(object.dig(&["metadata", "labels"]))
}

pub fn annotation<'a>(object: At<'a, '_>, key: &'a str) -> &'a str {
    object.dig(&["metadata", "annotations", key]).str()
}

pub fn deletion_cost(object: At) -> i32 {
    annotation(object, "controller.kubernetes.io/pod-deletion-cost").parse().unwrap_or(0)
}

pub fn owner(object: At) -> Option<Owner> {
    let reference = object
        .dig(&["metadata", "ownerReferences"])
        .items()
        .find(|owner| owner.get("controller").is_true())?;
    let kind = if reference.get("kind").str() == "Rollout" {
        "Deployment".into()
    } else {
        reference.get("kind").text()
    };
    Some(Owner { kind, name: reference.get("name").text() })
}

/// Whether the object was read back from a cluster, and so has been through admission.
pub fn is_stored(object: At) -> bool {
    let marks = ["uid", "resourceVersion", "creationTimestamp", "ownerReferences"];
    marks.iter().any(|mark| object.get("metadata").get(mark).exists())
        || object.dig(&["status", "phase"]).exists()
}

pub fn condition<'a, 'd>(object: At<'a, 'd>, kind: &str) -> Option<At<'a, 'd>> {
    object
        .dig(&["status", "conditions"])
        .items()
        .find(|condition| condition.get("type").str() == kind)
}

/// Seconds since 1970.
pub fn timestamp(field: At) -> Option<i64> {
    let time = humantime::parse_rfc3339(field.str()).ok()?;
    Some(time.duration_since(std::time::UNIX_EPOCH).ok()?.as_secs() as i64)
}
