//! Trees to JSON.

use crate::manifest::{Scalar, Tree, Value};

/// On one line, without spaces.
pub fn to_json(tree: &Tree) -> String {
    to_indented_json(tree, "")
}

/// `step` is one level of indentation.
pub fn to_indented_json(tree: &Tree, step: &str) -> String {
    let mut out = String::new();
    write(tree, if step.is_empty() { "" } else { "\n" }, step, &mut out);
    out
}

fn write(tree: &Tree, new_line: &str, step: &str, out: &mut String) {
    let (opening, closing) = match &tree.value {
        Value::List(_) => ('[', ']'),
        Value::Map(_) => ('{', '}'),
        Value::Scalar(Scalar::Text, text) => return *out += &quoted(text),
        _ => return *out += &literal(tree),
    };
    let inner = [new_line, step].concat();
    out.push(opening);
    for (index, (key, member)) in tree.members().enumerate() {
        *out += if index == 0 { "" } else { "," };
        *out += &inner;
        if let Some(key) = key {
            *out += &quoted(key);
            *out += if step.is_empty() { ":" } else { ": " };
        }
        write(member, &inner, step, out);
    }
    *out += if tree.is_blank() { "" } else { new_line };
    out.push(closing);
}

/// Null, a truth value or a number, as both JSON and YAML read it.
pub(super) fn literal(tree: &Tree) -> String {
    match (tree.as_number(), tree.as_bool()) {
        (Some(number), _) => number.to_string(),
        (_, Some(truth)) => truth.to_string(),
        _ => tree.as_str().unwrap_or("null").into(),
    }
}

pub(super) fn is_printable(c: char) -> bool {
    !c.is_control() && !"\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c)
}

/// A string of both JSON and YAML.
pub(super) fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted += "\\n",
            '\r' => quoted += "\\r",
            _ if is_printable(c) => quoted.push(c),
            _ => quoted += &format!("\\u{:04x}", u32::from(c)),
        }
    }
    quoted + "\""
}
