//! Reads and writes the fields of one map.

use super::Read;
use crate::manifest::{Entry, Tree, Value};
use crate::model::{Code, Diagnostic, Span, words};

/// A map that is known to hold no unknown key. A null field counts as absent.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub &'a Tree);

pub(super) fn invalid(message: String, span: Span) -> Box<Diagnostic> {
    Diagnostic::error(Code::InvalidValue, message).at(span).into()
}

impl<'a> Fields<'a> {
    pub fn of(tree: &'a Tree, keys: &[&str]) -> Read<Self> {
        let known = || format!("The keys here are {}.", keys.join(", "));
        if !tree.is_map() {
            return Err(invalid(format!("This must be a map. {}", known()), tree.span));
        }
        let Some(stray) = tree.entries().iter().find(|entry| !keys.contains(&entry.key.as_str()))
        else {
            return Ok(Self(tree));
        };
        let hint = words::nearest(&stray.key, keys.iter().copied())
            .map_or_else(known, |meant| format!("Did you mean {meant}?"));
        let diagnostic =
            Diagnostic::error(Code::UnknownField, format!("Unknown key \"{}\".", stray.key));
        Err(diagnostic.hint(hint).at(stray.key_span).into())
    }

    /// Says what the value of `key` must be.
    pub fn must_be(self, key: &str, what: &str) -> Box<Diagnostic> {
        invalid(format!("{key} must be {what}."), self.0.nearest_span(&[key]))
    }

    pub fn text(self, key: &str) -> Read<Option<&'a str>> {
        let what = "text (several lines go under a | sign)";
        self.0.get(key).map(|tree| tree.as_str().ok_or_else(|| self.must_be(key, what))).transpose()
    }

    pub fn list(self, key: &str) -> Read<Option<&'a [Tree]>> {
        match self.0.get(key).map(|tree| &tree.value) {
            None => Ok(None),
            Some(Value::List(items)) => Ok(Some(items)),
            Some(_) => Err(self.must_be(key, "a list")),
        }
    }

    pub fn texts(self, key: &str) -> Read<Option<Vec<String>>> {
        let text = |item: &Tree| {
            let message =
                || format!("Each item of {key} must be text. Quote one that holds \": \".");
            item.as_str().map(str::to_owned).ok_or_else(|| invalid(message(), item.span))
        };
        self.list(key)?.map(|items| items.iter().map(text).collect()).transpose()
    }

    pub fn number(self, key: &str) -> Read<Option<u32>> {
        Ok(self.number_up_to(key, u32::MAX.into())?.map(|number| number as u32))
    }

    pub fn number_up_to(self, key: &str, most: u64) -> Read<Option<u64>> {
        let read = |tree: &Tree| {
            let number = tree.as_str().and_then(|word| word.parse().ok());
            number
                .filter(|number| *number <= most)
                .ok_or_else(|| self.must_be(key, &format!("a whole number from 0 to {most}")))
        };
        self.0.get(key).map(read).transpose()
    }

    pub fn flag(self, key: &str) -> Read<Option<bool>> {
        let read = |tree: &Tree| tree.as_bool().ok_or_else(|| self.must_be(key, "true or false"));
        self.0.get(key).map(read).transpose()
    }
}

/// The entries that have a value.
pub(super) fn map(entries: Vec<(&str, Option<Tree>)>) -> Tree {
    let span = Span::default();
    let entry = |(key, tree): (&str, Option<Tree>)| {
        Some(Entry { key: key.into(), key_span: span, tree: tree? })
    };
    Tree { value: Value::Map(entries.into_iter().filter_map(entry).collect()), span }
}

pub(super) fn text(text: &str) -> Tree {
    Tree::text(text, Span::default())
}

pub(super) fn number(number: u64) -> Tree {
    // A tree's integers are signed.
    match i64::try_from(number) {
        Ok(_) => Tree::plain(number, Span::default()),
        Err(_) => text(&number.to_string()),
    }
}

pub(super) fn list(items: Vec<Tree>) -> Tree {
    Tree::list(items, Span::default())
}

pub(super) fn texts(items: &[String]) -> Tree {
    list(items.iter().map(|item| text(item)).collect())
}

/// An empty list or map is left unwritten.
pub(super) fn if_any(tree: Tree) -> Option<Tree> {
    (!tree.is_blank()).then_some(tree)
}
