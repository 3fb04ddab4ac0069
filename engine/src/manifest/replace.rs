//! Replaces single words of a text, and leaves all else as it was written.

use super::splice::{Splice, spliced};
use super::{Tree, syntax};
use crate::model::Span;

/// A key or a value that is one word.
pub struct Word<'a> {
    pub text: &'a str,
    pub is_key: bool,
    /// The keys that lead to it. For the `values` of a selector's expression, the last is its `key`.
    pub path: &'a [&'a str],
    /// Of the object that it is in.
    pub kind: &'a str,
}

impl Word<'_> {
    /// Whether it is a value of this field or label.
    pub fn is_under(&self, key: &str) -> bool {
        !self.is_key && self.path.last() == Some(&key)
    }
}

pub type Replacer<'a> = &'a mut dyn FnMut(Word) -> Option<String>;

/// What cannot be read stays as it is.
pub fn replace_words(text: &str, replacer: Replacer) -> String {
    let mut search = Search { text, replacer, splices: Vec::new() };
    syntax::read_as_written(text, &mut |object| {
        let kind = object.tree.str_at(&["kind"]).unwrap_or_default();
        search.visit(&object.tree, kind, &mut Vec::new());
    });
    spliced(text, search.splices)
}

struct Search<'a> {
    text: &'a str,
    replacer: Replacer<'a>,
    splices: Vec<Splice>,
}

impl Search<'_> {
    fn visit<'t>(&mut self, tree: &'t Tree, kind: &str, path: &mut Vec<&'t str>) {
        if let Some(text) = tree.as_str() {
            self.offer(Word { text, is_key: false, path, kind }, tree.span);
        }
        tree.items().iter().for_each(|item| self.visit(item, kind, path));
        for entry in tree.entries() {
            self.offer(Word { text: &entry.key, is_key: true, path, kind }, entry.key_span);
            let label = tree.str_at(&["key"]).filter(|_| entry.key == "values");
            path.push(label.unwrap_or(&entry.key));
            self.visit(&entry.tree, kind, path);
            path.pop();
        }
    }

    fn offer(&mut self, word: Word, span: Span) {
        let (old, written) = (word.text, &self.text[span.range()]);
        // An alias follows its anchor, and a made-up value has no text.
        if written.starts_with('*') || !written.contains(old) && !written.starts_with('"') {
            return;
        }
        let Some(new) = (self.replacer)(word) else { return };
        let new = Tree::text(new, span);
        let text = match written.starts_with('"') {
            true => syntax::to_json(&new),
            false => syntax::to_yaml(&new).trim_end().into(),
        };
        self.splices.push(Splice { range: span.range(), text });
    }
}
