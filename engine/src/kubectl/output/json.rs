//! Writing the values that `-o json` and `-o yaml` show, and following paths in them.

use serde_json::Value;

use super::inline::{breaks_layout, inline};
use crate::manifest::{self, Tree, syntax};

/// Drops the fields that are null or an empty list, as the API server does.
pub fn omit_empty(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(omit_empty),
        Value::Object(fields) => {
            fields.retain(|_, field| {
                !field.is_null() && !field.as_array().is_some_and(Vec::is_empty)
            });
            fields.values_mut().for_each(omit_empty);
        }
        _ => {}
    }
}

/// Follows a path such as `.spec.nodeName`, `{.metadata.labels.a\.b/c}` or `.metadata.labels["a.b/c"]`.
pub fn at_path<'a>(object: &'a Value, path: &str) -> &'a Value {
    let path = path.trim_matches(['{', '}', ' ']);
    let (plain, quoted) = path.split_once(['"', '\'']).unwrap_or((path, ""));
    let plain = plain.replace("\\.", "\0");
    let steps = plain
        .split(['.', '[', ']'])
        .chain([quoted.trim_end_matches(['"', '\'', ']'])])
        .filter(|step| !step.is_empty());
    steps.fold(object, |value, step| {
        let item = step.parse::<usize>().ok().and_then(|index| value.get(index));
        item.unwrap_or_else(|| &value[step.replace('\0', ".")])
    })
}

/// A string, number or truth value as text.
pub fn scalar_text(value: &Value) -> Option<String> {
    matches!(value, Value::String(_) | Value::Number(_) | Value::Bool(_)).then(|| raw(value))
}

/// Text without its quotes, and anything else as JSON.
pub fn raw(value: &Value) -> String {
    value.as_str().map_or_else(|| syntax::to_json(&tree_of(value)), str::to_owned)
}

/// Unlike serde_json's, this writer escapes every character that a terminal acts on.
pub fn indented(value: &Value, indent: &str) -> String {
    let mut coded = String::new();
    for letter in syntax::to_indented_json(&tree_of(value), indent).chars() {
        match letter != '\n' && breaks_layout(letter) {
            true => coded += &format!("\\u{:04x}", u32::from(letter)),
            false => coded.push(letter),
        }
    }
    coded
}

/// YAML would write a line break as one, so here it is replaced as in a table.
pub fn yaml(value: &Value) -> String {
    let mut tree = tree_of(value);
    tree.each_mut(&mut |part| match &mut part.value {
        manifest::Value::Scalar(_, text) => *text = inline(text).into(),
        manifest::Value::Map(entries) => {
            entries.iter_mut().for_each(|entry| entry.key = inline(&entry.key).into())
        }
        _ => {}
    });
    syntax::to_yaml(&tree)
}

fn tree_of(value: &Value) -> Tree {
    syntax::from_json(&value.to_string()).expect("serde_json writes valid JSON")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn control_characters_are_written_as_codes() {
        assert_eq!(raw(&json!(["\t\\t\n\u{1b}\u{9b}é"])), r#"["\u0009\\t\n\u001b\u009bé"]"#);
    }
}
