//! The fields that a cluster writes for itself. They are not shown, and an edit keeps them.

use crate::manifest::{Tree, syntax};
use crate::model::StableHash;

/// Each is the path of a map, and a key in it.
const FIELDS: [(&[&str], &str); 8] = [
    (&[], "status"),
    (&["metadata"], "creationTimestamp"),
    (&["metadata"], "generation"),
    (&["metadata"], "managedFields"),
    (&["metadata"], "resourceVersion"),
    (&["metadata"], "selfLink"),
    (&["metadata"], "uid"),
    (&["metadata", "annotations"], "kubectl.kubernetes.io/last-applied-configuration"),
];
const UPDATE_REVISION: [&str; 2] = ["status", "updateRevision"];
const EDITED_FROM: &str = "-edited-from-";

pub fn is_in(object: &Tree) -> bool {
    FIELDS.iter().any(|(path, key)| object.dig(path).is_some_and(|map| map.has(key)))
}

pub fn without(mut object: Tree) -> Tree {
    for (path, key) in FIELDS {
        if object.dig(path).is_some() {
            object.reach(path).remove(key);
        }
    }
    if object.dig(&["metadata", "annotations"]).is_some_and(Tree::is_blank) {
        object.reach(&["metadata"]).remove("annotations");
    }
    object
}

pub fn restore(edited: &mut Tree, before: &Tree) {
    for (path, key) in FIELDS {
        if let Some(entry) = before.dig(path).and_then(|map| map.entry(key)) {
            edited.reach(path).put(entry.clone());
        }
    }
}

/// Without ReplicaSets, only `status.updateRevision` can tell that the pods are of an older
/// template. It names the dumped template, so that going back to that rolls nothing out.
pub fn mark_new_template(edited: &mut Tree, before: &Tree) {
    let hash = |object: &Tree| {
        let json = object.dig(&["spec", "template"]).map(syntax::to_json).unwrap_or_default();
        StableHash::of(&json).letters(10)
    };
    let (revision, old_hash) = (before.str_at(&UPDATE_REVISION).unwrap_or_default(), hash(before));
    let (dumped, dumped_hash) = revision.split_once(EDITED_FROM).unwrap_or((revision, &old_hash));
    if hash(edited) != dumped_hash {
        edited.set_text(&UPDATE_REVISION, format!("{dumped}{EDITED_FROM}{dumped_hash}"));
    } else if dumped != revision {
        edited.set_text(&UPDATE_REVISION, dumped);
    }
}
