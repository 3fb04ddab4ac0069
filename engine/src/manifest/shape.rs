//! Names the objects that a client library saves without their kind.

use super::Tree;

/// Only a status tells them from fragments.
pub fn name_by_shape(object: &mut Tree) {
    let has = |path: &[&str]| object.dig(path).is_some();
    let kind = match () {
        _ if has(&["kind"]) || !has(&["metadata", "name"]) => return,
        _ if has(&["status", "allocatable"]) || has(&["status", "nodeInfo"]) => "Node",
        _ if has(&["status", "phase"]) && has(&["spec", "containers"]) => "Pod",
        _ => return,
    };
    object.set_text(&["apiVersion"], "v1");
    object.set_text(&["kind"], kind);
}
