//! Sets or removes one field in the style of the text around it: block YAML, flow YAML or JSON.

use std::ops::Range;

use super::in_text::{comments, entry_range, line_before};
use super::{Entry, Tree, Value, syntax};
use crate::model::Text;

/// Text to stand in place of a range of bytes. Its lines end in `\n`.
#[derive(Clone, PartialEq)]
pub struct Splice {
    pub range: Range<usize>,
    pub text: String,
}

/// `text` with splices that do not overlap. Of two that do, the earlier is made.
pub fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end));
    let (mut new, mut from) = (String::new(), 0);
    for Splice { range, text: middle } in splices {
        if range.start >= from {
            new.extend([&text[from..range.start], &middle]);
            from = range.end;
        }
    }
    new + &text[from..]
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Block,
    Flow,
    Json,
}

/// A map as it is written.
struct MapInText<'a> {
    text: &'a str,
    style: Style,
    /// Without those that a merge key or an alias brings.
    entries: Vec<&'a Entry>,
}

/// `None` if there is nothing to do, or no place to do it.
pub fn splice(text: &str, map: &Tree, path: &[Text], value: Option<&Tree>) -> Option<Splice> {
    let (key, deeper) = path.split_first()?;
    let written = MapInText::new(text, map)?;
    let own = written.entries.iter().position(|entry| entry.key == *key);
    let inner =
        own.map(|index| &written.entries[index].tree).filter(|tree| !tree.entries().is_empty());
    if let Some(inner) = inner.filter(|_| !deeper.is_empty()) {
        return splice(text, inner, deeper, value);
    }
    let Some(value) = value else { return written.removal(own.filter(|_| deeper.is_empty())?) };
    if let (Some(inner), [new]) = (inner, value.entries())
        && matches!(inner.entries(), [old] if old.key == new.key)
        && let Some(narrower) = splice(text, inner, std::slice::from_ref(&new.key), Some(&new.tree))
    {
        return Some(narrower);
    }
    let nest = |inner: Tree, key: &Text| Tree::map([(key.as_str(), inner)], map.span);
    let value = deeper.iter().rev().fold(value.clone(), nest);
    Some(match own {
        Some(index) => written.replacement(written.entries[index], &value),
        None => written.insertion(key, &value),
    })
}

impl<'a> MapInText<'a> {
    fn new(text: &'a str, map: &'a Tree) -> Option<Self> {
        let first = map.entries().first()?.key_span.start as usize;
        let opens_with_brace = text[map.span.start as usize..].starts_with('{')
            || text[..first].trim_end().ends_with('{');
        let style = match opens_with_brace {
            true if text[first..].starts_with('"') => Style::Json,
            true => Style::Flow,
            false => Style::Block,
        };
        let is_own = |entry: &&Entry| entry.key_span.start >= map.span.start;
        let entries: Vec<_> = map.entries().iter().filter(is_own).collect();
        (!entries.is_empty()).then_some(Self { text, style, entries })
    }

    fn range(&self, entry: &Entry) -> Range<usize> {
        entry_range(self.text, entry)
    }

    /// What puts the next line's text under `offset`.
    fn new_line_at(&self, offset: usize) -> String {
        let blank = |letter| if letter == '\t' { letter } else { ' ' };
        std::iter::once('\n').chain(line_before(self.text, offset).chars().map(blank)).collect()
    }

    /// A list of words stays on one line, and so does a value that `is_inline` already.
    fn field(&self, key: &str, value: &Tree, offset: usize, is_inline: bool) -> String {
        let name = Tree::text(key, value.span);
        let is_flat = !value.is_map() && value.items().iter().all(|item| item.as_text().is_some());
        match self.style {
            Style::Json => format!("{}: {}", syntax::to_json(&name), syntax::to_json(value)),
            Style::Block if !is_flat && !is_inline => {
                let block = syntax::to_yaml(&Tree::map([(key, value.clone())], value.span));
                block.trim_end().replace('\n', &self.new_line_at(offset))
            }
            _ => format!("{}: {}", flow(&name), flow(value)),
        }
    }

    /// Comments within the old value move above the field.
    fn replacement(&self, entry: &Entry, value: &Tree) -> Splice {
        let range = self.range(entry);
        let old = &self.text[range.clone()];

        let is_inline = old.ends_with('}') && !old.contains('\n');
        let kept = comments(old).map(|comment| comment.to_owned() + &self.new_line_at(range.start));
        Splice {
            text: kept.chain([self.field(&entry.key, value, range.start, is_inline)]).collect(),
            range,
        }
    }

    /// In a block, on a new line after the last one-line field. In braces, before the last field.
    fn insertion(&self, key: &str, value: &Tree) -> Splice {
        let mut ranges = self.entries.iter().map(|entry| self.range(entry));
        let first = self.range(self.entries[0]).start;
        if self.style != Style::Block {
            let at = ranges.next_back().map_or(first, |last| last.start);
            let starts_line = line_before(self.text, at).trim().is_empty();
            let gap = if starts_line { self.new_line_at(at) } else { " ".into() };
            return Splice {
                range: at..at,
                text: format!("{},{gap}", self.field(key, value, at, true)),
            };
        }
        let (field, new_line) = (self.field(key, value, first, false), self.new_line_at(first));
        match ranges
            .rfind(|range| self.text.get(range.clone()).is_some_and(|line| !line.contains('\n')))
        {
            Some(Range { end, .. }) => {
                let at = end + self.text[end..].find(['\r', '\n']).unwrap_or(self.text.len() - end);
                Splice { range: at..at, text: new_line + &field }
            }
            None => Splice { range: first..first, text: field + &new_line },
        }
    }

    /// Takes one separator with it, unless a comment would go too.
    fn removal(&self, index: usize) -> Option<Splice> {
        let own = self.range(self.entries[index]);
        let with_separator = match self.entries.get(index + 1) {
            Some(next) => own.start..self.range(next).start,
            None => self.range(self.entries[index.checked_sub(1)?]).end..own.end,
        };
        let around = [with_separator.start..own.start, own.end..with_separator.end];
        let is_bare = |gap: &Range<usize>| {
            let separates = |letter: char| letter.is_whitespace() || letter == ',';
            self.text.get(gap.clone()).is_some_and(|gap| gap.chars().all(separates))
        };
        let after = &self.text[own.end..];
        let has_remark = after.trim_start_matches(' ').starts_with('#');
        let range = match () {
            _ if around.iter().all(is_bare) && !has_remark => with_separator,
            _ => own.start..own.end + usize::from(after.starts_with(',')),
        };

        let new_line = self.new_line_at(own.start);
        let kept = comments(&self.text[own]).map(|comment| format!(" {comment}{new_line}"));
        Some(Splice { range, text: kept.collect() })
    }
}

pub fn flow(tree: &Tree) -> String {
    let field = |entry: &Entry| {
        format!("{}: {}", flow(&Tree::text(entry.key.clone(), tree.span)), flow(&entry.tree))
    };
    match &tree.value {
        Value::List(items) => {
            format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", "))
        }
        Value::Map(entries) => {
            format!("{{{}}}", entries.iter().map(field).collect::<Vec<_>>().join(", "))
        }
        _ => syntax::to_yaml(tree).trim_end().into(),
    }
}
