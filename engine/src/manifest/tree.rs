//! A YAML or JSON value that remembers where it was written.

use super::number::Number;
use crate::model::{Labels, Span, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    /// Keeps its spelling, so that `1.10` can be repaired to `"1.10"`.
    Scalar(Scalar, Text),
    List(Vec<Tree>),
    Map(Vec<Entry>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Text,
    Number,
    Bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub key: Text,
    pub key_span: Span,
    pub tree: Tree,
}

/// YAML 1.1's truth values, as kubectl reads them.
pub fn truth_of(word: &str) -> Option<bool> {
    match word {
        "true" | "True" | "TRUE" | "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => {
            Some(true)
        }
        "false" | "False" | "FALSE" | "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
            Some(false)
        }
        _ => None,
    }
}

impl Value {
    /// What an unquoted word means.
    pub fn plain(word: &str) -> Self {
        let may_be_number = word.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c));
        let scalar = match word {
            "" | "~" | "null" | "Null" | "NULL" => return Self::Null,
            _ if truth_of(word).is_some() => Scalar::Bool,
            _ if may_be_number && Number::parse(word).is_some() => Scalar::Number,
            _ => Scalar::Text,
        };
        Self::Scalar(scalar, word.into())
    }
}

impl Tree {
    pub fn text(text: impl Into<Text>, span: Span) -> Self {
        Self { value: Value::Scalar(Scalar::Text, text.into()), span }
    }

    pub fn plain(word: impl ToString, span: Span) -> Self {
        Self { value: Value::plain(&word.to_string()), span }
    }

    pub fn list(items: Vec<Tree>, span: Span) -> Self {
        Self { value: Value::List(items), span }
    }

    pub fn map<'a>(entries: impl IntoIterator<Item = (&'a str, Tree)>, span: Span) -> Self {
        let entry = |(key, tree): (&str, Tree)| Entry { key: key.into(), key_span: span, tree };
        Self { value: Value::Map(entries.into_iter().map(entry).collect()), span }
    }

    pub fn of_labels(labels: &Labels, span: Span) -> Self {
        Self::map(
            labels.iter().map(|(key, value)| (key.as_str(), Self::text(value.clone(), span))),
            span,
        )
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// Null, `{}`, `[]` or `""`.
    pub fn is_blank(&self) -> bool {
        self.entries().is_empty()
            && self.items().is_empty()
            && self.as_str().is_none_or(str::is_empty)
    }

    /// Any scalar, as it was spelt.
    pub fn as_text(&self) -> Option<&Text> {
        match &self.value {
            Value::Scalar(_, text) => Some(text),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        self.as_text().map(Text::as_str)
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.as_str().and_then(truth_of)
    }

    pub fn as_number(&self) -> Option<Number> {
        match &self.value {
            Value::Scalar(Scalar::Number, word) => Number::parse(word),
            _ => None,
        }
    }

    pub fn as_integer(&self) -> Option<i64> {
        self.as_number()?.integer()
    }

    pub fn items(&self) -> &[Tree] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    pub fn items_mut(&mut self) -> &mut [Tree] {
        match &mut self.value {
            Value::List(items) => items,
            _ => &mut [],
        }
    }

    pub fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// A map's values with their keys, or a list's items.
    pub fn members(&self) -> impl Iterator<Item = (Option<&Text>, &Tree)> {
        let entries = self.entries().iter().map(|entry| (Some(&entry.key), &entry.tree));
        entries.chain(self.items().iter().map(|item| (None, item)))
    }

    /// Makes this a map if it is not one.
    pub fn entries_mut(&mut self) -> &mut Vec<Entry> {
        if !self.is_map() {
            self.value = Value::Map(Vec::new());
        }
        match &mut self.value {
            Value::Map(entries) => entries,
            _ => unreachable!("it was just made a map"),
        }
    }

    /// A null field counts as absent, as it does for the API server.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.key == key && !entry.tree.is_null())
    }

    pub fn get(&self, key: &str) -> Option<&Tree> {
        self.entry(key).map(|entry| &entry.tree)
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Tree> {
        self.has(key).then(|| self.reach(&[key]))
    }

    pub fn dig(&self, path: &[&str]) -> Option<&Tree> {
        path.iter().try_fold(self, |tree, key| tree.get(key))
    }

    pub fn str_at(&self, path: &[&str]) -> Option<&str> {
        self.dig(path)?.as_str()
    }

    /// The key of the deepest part of `path` that was written.
    pub fn nearest_span(&self, path: &[&str]) -> Span {
        let first_key = self.entries().first().map_or(self.span, |entry| entry.key_span);
        let mut found = (self, first_key);
        for key in path {
            match found.0.entries().iter().find(|entry| entry.key == *key) {
                Some(entry) => found = (&entry.tree, entry.key_span),
                None => break,
            }
        }
        found.1
    }

    /// The value at `path`, made on the way where it is missing.
    pub fn reach(&mut self, path: &[&str]) -> &mut Tree {
        path.iter().fold(self, |tree, key| {
            let span = tree.nearest_span(&[]);
            let entries = tree.entries_mut();
            let index = entries.iter().position(|entry| entry.key == *key).unwrap_or_else(|| {
                entries.push(Entry {
                    key: (*key).into(),
                    key_span: span,
                    tree: Tree { value: Value::Null, span },
                });
                entries.len() - 1
            });
            &mut entries[index].tree
        })
    }

    pub fn set(&mut self, path: &[&str], tree: Tree) {
        *self.reach(path) = tree;
    }

    pub fn set_text(&mut self, path: &[&str], text: impl Into<Text>) {
        self.reach(path).value = Value::Scalar(Scalar::Text, text.into());
    }

    /// Adds the entry in place of any with its key.
    pub fn put(&mut self, entry: Entry) {
        self.remove(&entry.key);
        self.entries_mut().push(entry);
    }

    pub fn remove(&mut self, key: &str) -> Option<Entry> {
        let index = self.entries().iter().position(|entry| entry.key == key)?;
        Some(self.entries_mut().remove(index))
    }

    pub fn to_labels(&self) -> Labels {
        let value = |entry: &Entry| entry.tree.as_text().cloned().unwrap_or_default();
        self.entries().iter().map(|entry| (entry.key.clone(), value(entry))).collect()
    }

    /// Visits this value and all within it.
    pub fn each_mut(&mut self, visit: &mut impl FnMut(&mut Tree)) {
        visit(self);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|item| item.each_mut(visit)),
            Value::Map(entries) => entries.iter_mut().for_each(|entry| entry.tree.each_mut(visit)),
            _ => {}
        }
    }
}
