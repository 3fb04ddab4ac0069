//! Text to derived types and back. No other module uses serde_yaml.
//!
//! The manifests' parser reads the text first. It enforces the limits on depth and aliases, merges
//! `<<`, and keeps each value's line and spelling, none of which serde_yaml does.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_yaml::Value as Yaml;

use super::Read;
use super::errors::{self, Position};
use crate::manifest::{Tree, Value, limits, syntax};
use crate::model::Diagnostic;

/// One YAML or JSON document that is within the limits.
pub struct ParsedFile(Tree);

impl ParsedFile {
    pub(super) fn new(tree: Tree) -> Self {
        Self(tree)
    }

    pub fn parse(text: &str) -> Read<Self> {
        if text.len() > limits::INPUT_BYTES {
            return Err(Diagnostic::past_limit("MB of input", limits::INPUT_BYTES >> 20).into());
        }
        syntax::document(text.trim_start_matches('\u{feff}')).map(Self::new)
    }

    pub fn decode<T: DeserializeOwned>(&self) -> Read<T> {
        serde_path_to_error::deserialize(as_spelled(&self.0))
            .map_err(|error| errors::explain(&error.inner().to_string(), error.path(), &self.0))
    }

    pub fn root(&self) -> Position<'_> {
        Position::new(&self.0)
    }

    pub(super) fn tree(&self) -> &Tree {
        &self.0
    }
}

/// Every scalar becomes a string, so that `1.10`, `010` and `no` can be a title or a label.
fn as_spelled(tree: &Tree) -> Yaml {
    match &tree.value {
        Value::Null => Yaml::Null,
        Value::Scalar(_, text) => text.as_str().into(),
        Value::List(items) => items.iter().map(as_spelled).collect(),
        Value::Map(entries) => Yaml::Mapping(
            entries.iter().map(|it| (it.key.as_str().into(), as_spelled(&it.tree))).collect(),
        ),
    }
}

pub fn write(file: &impl Serialize) -> String {
    write_edited(file, &mut |_, _| {})
}

/// Calls `edit` on each string, with the key that it stands under, before it is written.
pub(super) fn write_edited(
    file: &impl Serialize,
    edit: &mut impl FnMut(&str, &mut String),
) -> String {
    const PLAIN_DATA: &str = "a file is plain data with text keys";
    let mut value = serde_yaml::to_value(file).expect(PLAIN_DATA);
    edit_strings("", &mut value, edit);
    let yaml = serde_yaml::to_string(&value).expect(PLAIN_DATA);
    // serde_yaml writes these as the line breaks that they are in YAML 1.1, with indentation after
    // them. YAML 1.2 would read that indentation as text. JSON keeps them exactly.
    if yaml.contains(['\u{85}', '\u{2028}', '\u{2029}']) {
        return serde_json::to_string_pretty(&value).expect(PLAIN_DATA) + "\n";
    }
    yaml
}

fn edit_strings(key: &str, value: &mut Yaml, edit: &mut impl FnMut(&str, &mut String)) {
    match value {
        Yaml::String(text) => edit(key, text),
        Yaml::Sequence(items) => items.iter_mut().for_each(|item| edit_strings(key, item, edit)),
        Yaml::Mapping(map) => map
            .iter_mut()
            .for_each(|(key, item)| edit_strings(key.as_str().unwrap_or_default(), item, edit)),
        _ => {}
    }
}
