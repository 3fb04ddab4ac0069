//! Completion and hover help. It goes by indentation and brackets, since a text being typed is
//! seldom valid YAML.

use super::{FieldHelp, LabelKeys};

/// A bare list of constraints is read as if it stood under this key.
const BARE_LIST: &str = "topologySpreadConstraints";

pub struct Vocabulary<'a> {
    pub fields: &'a [FieldHelp],
    pub node_keys: &'a [String],
    pub pod_keys: &'a [String],
}

/// A word that can stand at some place in the text.
pub struct Word<'a> {
    pub name: &'a str,
    pub is_field: bool,
    pub meaning: &'a str,
    /// The Kubernetes version that the field needs.
    pub since: &'a str,
}

impl<'a> Vocabulary<'a> {
    /// The words that can follow `before`.
    pub fn words_after(&self, before: &str) -> Vec<Word<'a>> {
        let (key, is_value) = enclosing_key(before);
        let mut words = Vec::new();
        for field in self.fields {
            let word =
                |name, is_field, meaning| Word { name, is_field, meaning, since: &field.since };
            let stands_here = match key {
                Some(key) => field.parents.iter().any(|parent| parent == key),
                None => false,
            };
            // Charts and operators put the list under keys of their own.
            let is_list_in_open_place = field.name == BARE_LIST && !self.knows(key);
            if !is_value && (stands_here || is_list_in_open_place) {
                words.push(word(&field.name, true, &field.text));
            }
            if key == Some(&field.name) {
                words.extend(field.values.iter().map(|(name, meaning)| word(name, false, meaning)));
                let (labels, meaning) = match field.takes {
                    Some(LabelKeys::Node) => (self.node_keys, "A label of the cluster's nodes."),
                    Some(LabelKeys::Pod) => (self.pod_keys, "A label of the pods."),
                    None => continue,
                };
                words.extend(labels.iter().map(|label| word(label, false, meaning)));
            }
        }
        words
    }

    fn knows(&self, key: Option<&str>) -> bool {
        self.fields.iter().any(|field| key == Some(&field.name))
            || matches!(key, Some("metadata" | "labels" | "annotations" | "containers"))
    }
}

/// The key that the end of `before` is under, and whether a scalar value of it is due.
fn enclosing_key(before: &str) -> (Option<&str>, bool) {
    // Keys with their columns, outermost first. An open bracket is there as its own text.
    let mut path: Vec<(usize, &str)> = Vec::new();
    let (mut outer, mut lines) = (0, before.split('\n').peekable());
    while let Some(line) = lines.next() {
        let content = line.trim_start_matches([' ', '-']);
        let is_last = lines.peek().is_none();
        if !is_last && (content.trim().is_empty() || content.starts_with('#')) {
            continue;
        }
        let column = line.len() - content.len();
        path.truncate(outer + 1);
        path.retain(|(at, key)| *at < column && !is_bracket(key));
        if path.is_empty() && line.trim_start().starts_with("- ") {
            path.push((0, BARE_LIST));
        }
        outer = path.len();
        for piece in content.split_inclusive([':', ',', '{', '}', '[', ']', '#']) {
            let bracket = path[outer..].iter().rposition(|(_, key)| is_bracket(key));
            let Some((end, mark)) = piece.char_indices().next_back() else { continue };
            match mark {
                '#' if is_last => return (None, true),
                '#' => break,
                ':' => path.push((column, piece[..end].trim_matches([' ', '"', '\'']))),
                '{' | '[' => path.push((column, &piece[end..])),
                ',' => path.truncate(outer + bracket.map_or(0, |at| at + 1)),
                '}' | ']' => path.truncate(outer + bracket.unwrap_or(0)),
                _ => {}
            }
        }
    }
    let is_value = path[outer..].last().is_some_and(|(_, last)| *last != "{");
    (path.iter().rev().map(|(_, key)| *key).find(|key| !is_bracket(key)), is_value)
}

fn is_bracket(text: &str) -> bool {
    matches!(text, "{" | "[")
}

#[cfg(test)]
mod tests {
    use super::{BARE_LIST, enclosing_key};

    #[test]
    fn finds_the_key_in_block_and_flow_style() {
        let cases = [
            ("", None, false),
            ("spec:\n  replicas: 3\n\n  # a: b\n  ", Some("spec"), false),
            ("a:\n  list:\n  - ", Some("list"), false),
            ("list:\n- one: 1\n  two: {x: y}\n  ", Some("list"), false),
            ("list:\n- one: 1\n  two: ", Some("two"), true),
            ("list:\n- one:\n    inner: 1\nother:\n  ", Some("other"), false),
            ("list: [{one: 1, ", Some("list"), false),
            ("list: [{one: {x: y}, two: [a, ", Some("two"), true),
            ("{\n  \"list\": [\n    {\n      \"one\": 1,\n      \"", Some("list"), false),
            ("- one: 1\n  ", Some(BARE_LIST), false),
            ("one: 1 # é", None, true),
        ];
        for (before, key, is_value) in cases {
            assert_eq!(enclosing_key(before), (key, is_value), "{before}");
        }
    }
}
