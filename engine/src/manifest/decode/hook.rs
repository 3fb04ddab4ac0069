//! Helm's hooks: objects that Helm creates at one moment in the life of a release.

use super::{At, metadata};
use crate::model::{Code, Diagnostic};

const HOOK: &str = "helm.sh/hook";

pub fn is_hook(object: At) -> bool {
    !metadata::annotation(object, HOOK).is_empty()
}

/// Whether the object is a hook that makes no pods while the release runs, which a note then says.
/// A Job that runs at an install or an upgrade is placed, since the release waits for it.
pub fn is_left_out(object: At, kind: &str) -> bool {
    if !["Pod", "Job", "Deployment", "StatefulSet", "DaemonSet"].contains(&kind) {
        return false;
    }
    let events = metadata::annotation(object, HOOK);
    let installs = events.contains("install") || events.contains("upgrade");
    if events.is_empty() || installs && kind != "Pod" || metadata::is_stored(object) {
        return false;
    }
    let name = object.dig(&["metadata", "name"]);
    let note = format!(
        "{kind} {} is a Helm {events} hook, so it is no part of the running service and is left out.",
        name.str()
    );
    name.report(Diagnostic::note(Code::HelmHook, note));
    true
}
