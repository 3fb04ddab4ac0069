//! The API server's check that each mount has its volume.

use super::{At, metadata};
use crate::manifest::Tree;
use crate::model::{Code, Diagnostic};

/// Only for a whole object, since a chart or an operator adds volumes of its own. The run does not
/// depend on these names, so they are read in the way that leaves them out of links.
pub fn check_mounts(object: At, kind: &str) {
    let spec = match kind {
        "Pod" => object.get("spec"),
        "CronJob" => object.dig(&["spec", "jobTemplate", "spec", "template", "spec"]),
        _ => object.dig(&["spec", "template", "spec"]),
    };
    let Some(pod) = spec.tree().filter(|_| !metadata::is_stored(object)) else { return };
    let claims = items(object.tree().and_then(|tree| tree.get("spec")), "volumeClaimTemplates");
    let volumes: Vec<_> = (items(Some(pod), "volumes").iter().map(|own| own.str_at(&["name"])))
        .chain(claims.iter().map(|own| own.str_at(&["metadata", "name"])))
        .collect();
    for list in ["containers", "initContainers"] {
        for (at, container) in spec.get(list).items().zip(items(Some(pod), list)) {
            let mounts = at.get("volumeMounts").items().zip(items(Some(container), "volumeMounts"));
            for (at, mount) in mounts {
                let name = mount.str_at(&["name"]);
                if let Some(name) = name.filter(|_| !volumes.contains(&name)) {
                    report_missing(at.get("name"), name);
                }
            }
        }
    }
}

fn items<'a>(owner: Option<&'a Tree>, key: &str) -> &'a [Tree] {
    owner.and_then(|owner| owner.get(key)).map_or(&[], Tree::items)
}

fn report_missing(field: At, name: &str) {
    let message = format!("{}: Not found: {name:?}", field.path());
    field.report(
        Diagnostic::error(Code::InvalidValue, message)
            .hint(format!("Add a volume named {name} under volumes."))
            .repair("Simulated without the mount."),
    );
}
