//! One workload of a dump as YAML, and an edit of it put back in its place, as by `kubectl edit`.

mod find;
mod hidden;
mod places;
mod write;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use find::ObjectName;
pub use places::Places;
pub use write::Replacement;

use crate::manifest::{Locator, Tree, syntax};
use crate::model::{Code, Diagnostic, Diagnostics, Location, Source, Span};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectYaml {
    pub object: ObjectName,
    pub yaml: String,
    pub places: Places,
}

/// `None` unless the manifests hold objects from a cluster, and this workload. `typed` is the
/// YAML as the user last wrote it, whose layout then stays.
pub fn read(
    manifests: Arc<String>,
    workload: &ObjectName,
    typed: Option<String>,
) -> Option<ObjectYaml> {
    let found = find::find(&manifests, workload)?;
    let yaml = typed.unwrap_or_else(|| match found.own_document(&manifests) {
        Some(document) => manifests[document.range()].into(),
        None => syntax::to_yaml(&hidden::without(found.parsed.tree.clone())),
    });
    let object = ObjectName::of(&found.parsed.tree);
    let shown = parse(&yaml, &object).ok()?;
    let places = Places::new(
        (&found.parsed.tree, &locator(manifests)),
        (&shown, &locator(yaml.clone().into())),
    );
    Some(ObjectYaml { object, yaml, places })
}

/// The change to the manifests that puts `yaml` in place of the object. An error is located in `yaml`.
pub fn write(
    manifests: &str,
    object: &ObjectName,
    yaml: &str,
) -> Result<Replacement, Box<Diagnostic<Location>>> {
    let replacement = parse(yaml, object).and_then(|edited| {
        let gone = || Diagnostic::error(Code::MissingObject, format!("The text has no {object}."));
        let found = find::find(manifests, object).ok_or_else(gone)?;
        Ok(write::replacement(manifests, &found, edited, yaml))
    });
    replacement.map_err(|error| {
        error.map_location(|span| locator(yaml.to_owned().into()).locate(span)).into()
    })
}

fn parse(yaml: &str, object: &ObjectName) -> Result<Tree, Box<Diagnostic>> {
    let (mut diagnostics, mut all) = (Diagnostics::default(), Vec::new());
    syntax::read(yaml, Source::Manifests, &mut diagnostics, &mut |parsed, _| all.push(parsed));
    if let Some(problem) = diagnostics.iter().next() {
        return Err(problem.clone().into());
    }
    let span = all.last().map_or(Span::NOWHERE, |it| it.tree.nearest_span(&["metadata", "name"]));
    match all.pop() {
        Some(it) if all.is_empty() && !it.in_list && ObjectName::of(&it.tree) == *object => {
            Ok(it.tree)
        }
        _ => {
            let message =
                format!("This must be the {object} alone, with its kind, name and namespace.");
            let hint = "Add, rename or remove objects in the whole text.";
            Err(Diagnostic::error(Code::Syntax, message).hint(hint).at(span).into())
        }
    }
}

fn locator(text: Arc<String>) -> Locator {
    let mut locator = Locator::default();
    locator.add(Source::Manifests, text);
    locator
}
