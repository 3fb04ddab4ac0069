//! Trees to JSON, by serde_json.

use serde::{Serialize, Serializer};
use serde_json::ser::PrettyFormatter;

use super::write_yaml::is_printable;
use crate::manifest::number::Number;
use crate::manifest::{Scalar, Tree, Value};

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Null => serializer.serialize_unit(),
            Value::List(items) => serializer.collect_seq(items),
            Value::Map(entries) => {
                serializer.collect_map(entries.iter().map(|it| (it.key.as_str(), &it.tree)))
            }
            Value::Scalar(Scalar::Bool, _) => self.as_bool().serialize(serializer),
            Value::Scalar(_, text) => match self.as_number() {
                Some(Number::Integer(integer)) => serializer.serialize_i64(integer),
                Some(Number::Float(float)) => serializer.serialize_f64(float),
                None => serializer.serialize_str(text),
            },
        }
    }
}

/// On one line, without spaces.
pub fn to_json(tree: &Tree) -> String {
    with_codes(&serde_json::to_string(tree).expect("a tree's keys are text"))
}

/// `indent` is one level of indentation.
pub fn to_indented_json(tree: &Tree, indent: &str) -> String {
    let formatter = PrettyFormatter::with_indent(indent.as_bytes());
    let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), formatter);
    tree.serialize(&mut serializer).expect("a tree's keys are text");
    with_codes(str::from_utf8(&serializer.into_inner()).expect("serde_json writes UTF-8"))
}

/// Writes each unprintable character, other than `\n` and `\r`, as `\uXXXX`. serde_json leaves some
/// that a terminal acts on, and that YAML forbids.
fn with_codes(json: &str) -> String {
    let mut coded = String::with_capacity(json.len());
    let mut chars = json.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some('b') => coded += "\\u0008",
                Some('t') => coded += "\\u0009",
                Some('f') => coded += "\\u000c",
                escaped => coded.extend([c].into_iter().chain(escaped)),
            },
            _ if c == '\n' || is_printable(c) => coded.push(c),
            _ => coded += &format!("\\u{:04x}", u32::from(c)),
        }
    }
    coded
}
