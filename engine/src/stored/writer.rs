//! Writes YAML whose texts are read back exactly, and stay readable.
//!
//! `syntax::to_yaml` will not do: it takes U+2028 for a line break, which the reader does not, and
//! it puts a whole manifest on one quoted line for the sake of one trailing space.

use crate::manifest::{Scalar, Tree, Value};

/// Takes a map.
pub fn write(tree: &Tree) -> String {
    let mut out = String::new();
    members(tree, 0, &mut out);
    out
}

/// The line of the first member is already indented.
fn members(tree: &Tree, indent: usize, out: &mut String) {
    let entries = tree.entries().iter().map(|entry| (Some(&entry.key), &entry.tree));
    let items = tree.items().iter().map(|item| (None, item));
    for (index, (key, member)) in entries.chain(items).enumerate() {
        *out += &" ".repeat(if index == 0 { 0 } else { indent });
        *out += &key.map_or("-".into(), |key| word(key) + ":");
        let inner = indent + 2;
        match &member.value {
            Value::Null => *out += " null\n",
            Value::Scalar(Scalar::Text, text) if suits_block(text) => block(text, inner, out),
            Value::Scalar(Scalar::Text, text) => *out += &format!(" {}\n", word(text)),
            Value::Scalar(_, spelling) => *out += &format!(" {spelling}\n"),
            Value::List(items) if items.is_empty() => *out += " []\n",
            Value::Map(entries) if entries.is_empty() => *out += " {}\n",
            _ => {
                *out += &key.map_or(" ".into(), |_| format!("\n{}", " ".repeat(inner)));
                members(member, inner, out);
            }
        }
    }
}

fn is_printable(c: char) -> bool {
    !c.is_control() && !"\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c)
}

fn suits_block(text: &str) -> bool {
    let is_allowed = |c| c == '\n' || c == '\t' || is_printable(c);
    let last_line = text.rsplit('\n').next().unwrap_or_default();
    // A last line of spaces alone cannot be told from indentation.
    let ends_well = last_line.is_empty() || !last_line.trim().is_empty();
    text.contains('\n') && !text.trim().is_empty() && ends_well && text.chars().all(is_allowed)
}

fn block(text: &str, indent: usize, out: &mut String) {
    let margin = if text.starts_with(char::is_whitespace) { "2" } else { "" };
    let ending = match text.strip_suffix('\n') {
        None => "-",
        Some(rest) if rest.ends_with('\n') => "+",
        Some(_) => "",
    };
    *out += &format!(" |{margin}{ending}\n");
    for line in text.lines() {
        *out += &" ".repeat(if line.is_empty() { 0 } else { indent });
        *out += line;
        out.push('\n');
    }
}

/// Quoted, unless it is plainly text.
fn word(text: &str) -> String {
    let is_plain = text.starts_with(char::is_alphanumeric)
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " -_./=,".contains(c))
        && matches!(Value::plain(text), Value::Scalar(Scalar::Text, _));
    if is_plain {
        return text.into();
    }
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
