//! Trees to YAML whose texts are read back exactly, by YAML 1.1 and 1.2, and stay readable.

use super::to_json;
use crate::manifest::{Scalar, Tree, Value};
use crate::model::Span;

/// As kubectl lays it out, with a list's dashes under its key.
pub fn to_yaml(tree: &Tree) -> String {
    let mut out = String::new();
    match single_line(tree) {
        Some(line) => out = line + "\n",
        None => members(tree, 0, &mut out),
    }
    out
}

/// `None` for a list or a map that has members.
fn single_line(tree: &Tree) -> Option<String> {
    match &tree.value {
        Value::Scalar(Scalar::Text, text) => Some(word(text)),
        Value::List(items) => items.is_empty().then(|| "[]".into()),
        Value::Map(entries) => entries.is_empty().then(|| "{}".into()),
        _ => Some(to_json(tree)),
    }
}

/// The line of the first member is already indented.
fn members(tree: &Tree, indent: usize, out: &mut String) {
    for (index, (key, member)) in tree.members().enumerate() {
        *out += &" ".repeat(if index == 0 { 0 } else { indent });
        *out += &key.map_or("-".into(), |key| word(key) + ":");
        if let Some(text) = member.as_str().filter(|text| suits_block(text)) {
            block(text, indent + 2, out);
        } else if let Some(line) = single_line(member) {
            *out += &format!(" {line}\n");
        } else {
            let inner = indent + if key.is_none() || member.is_map() { 2 } else { 0 };
            *out += &key.map_or(" ".into(), |_| format!("\n{}", " ".repeat(inner)));
            members(member, inner, out);
        }
    }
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
    let body = text.trim_start_matches(['-', '/']);
    // With a colon or two dashes, it could be a time or a date.
    let may_be_time = text.starts_with(|c: char| c.is_ascii_digit())
        && text.matches('-').count() > 1
        || body.starts_with(|c: char| c.is_ascii_digit()) && text.contains(':');
    let is_plain = body.starts_with(char::is_alphanumeric)
        && !may_be_time
        && !text.starts_with("---")
        && !text.ends_with([' ', ':'])
        && !text.contains(": ")
        && text.chars().all(|c| c.is_alphanumeric() || " -_./=,:%@".contains(c))
        && matches!(Value::plain(text), Value::Scalar(Scalar::Text, _));
    if is_plain { text.into() } else { to_json(&Tree::text(text, Span::NOWHERE)) }
}

pub(super) fn is_printable(c: char) -> bool {
    !c.is_control() && !"\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::manifest::syntax::{document, from_json, to_indented_json, to_json};

    const PIECES: [&str; 24] = [
        "a", "no", "1", "0x", "1e3", "~", "-", "/", ":", " ", "#", ",", "\n", "\t", "\"", "'",
        "\\", "%", "@", ".", "é", "\u{2028}", "\u{1b}", "{",
    ];

    fn random_tree(random: &mut fastrand::Rng, depth: usize) -> (Tree, serde_json::Value) {
        let text: String = (0..random.usize(..5)).map(|_| random.choice(PIECES).unwrap()).collect();
        let span = Span::NOWHERE;
        match random.usize(..if depth == 0 { 1 } else { 3 }) {
            0 => (Tree::text(&text, span), text.into()),
            1 => {
                let items = (0..random.usize(..3)).map(|_| random_tree(random, depth - 1));
                let (trees, values): (Vec<_>, Vec<_>) = items.unzip();
                (Tree::list(trees, span), values.into())
            }
            _ => {
                let (tree, value) = random_tree(random, depth - 1);
                (Tree::map([(text.as_str(), tree)], span), serde_json::json!({text: value}))
            }
        }
    }

    #[test]
    fn other_readers_and_ours_read_back_what_was_written() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let (inner, value) = random_tree(&mut random, 3);
            let (tree, value) =
                (Tree::map([("a", inner)], Span::NOWHERE), serde_json::json!({"a": value}));
            let yaml = to_yaml(&tree);
            assert_eq!(serde_yaml::from_str(&yaml).ok().as_ref(), Some(&value), "{yaml}");
            assert_eq!(to_json(&document(&yaml).unwrap()), to_json(&tree), "{yaml}");
            for json in [to_json(&tree), to_indented_json(&tree, "  ")] {
                assert_eq!(serde_json::from_str(&json).ok().as_ref(), Some(&value), "{json}");
                assert_eq!(to_json(&from_json(&json).unwrap()), to_json(&tree), "{json}");
            }
        }
    }
}
