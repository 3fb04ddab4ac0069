//! Where the parts of a tree are in the text that it was read from.

use std::ops::Range;

use super::{Entry, Tree};

pub fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |index| index + 1)
}

/// The offset of the line break, or of the end of the text.
pub fn line_end(text: &str, offset: usize) -> usize {
    text[offset..].find(['\r', '\n']).map_or(text.len(), |index| offset + index)
}

pub fn line_before(text: &str, offset: usize) -> &str {
    &text[line_start(text, offset)..offset]
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

/// With its brackets, and without the blank lines after a block of text.
pub fn value_range(text: &str, tree: &Tree) -> Range<usize> {
    let Range { start, end } = tree.span.range();
    let before = text[..start].trim_end();
    let lacks_brace = tree.is_map() && before.ends_with('{') && !text[start..].starts_with('{');
    let start = if lacks_brace { before.len() - 1 } else { start };
    start..start + text[start..end].trim_end().len()
}

/// Whether a list or a map is written in brackets.
pub fn is_flow(text: &str, tree: &Tree) -> bool {
    text[value_range(text, tree).start..].starts_with(['{', '['])
}

pub fn after_colon(text: &str, entry: &Entry) -> usize {
    let end = entry.key_span.end as usize;
    text[end..].find(':').map_or(end, |colon| end + colon + 1)
}

/// From the key to the end of the value.
pub fn entry_range(text: &str, entry: &Entry) -> Range<usize> {
    let (start, value) = (entry.key_span.start as usize, after_colon(text, entry));
    let written = || text[value..].split([',', '}', '#', '\n']).next().unwrap_or_default();
    let end = match entry.tree.is_null() {
        true => value + written().trim_end().len(),
        false => value_range(text, &entry.tree).end,
    };
    start..end.max(start)
}

/// Each comment, from its `#` on.
pub fn comments(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let (mut quote, mut previous) = (None, ' ');
        for (index, letter) in line.char_indices() {
            match (quote, letter) {
                (None, '#') if previous.is_whitespace() => return Some(&line[index..]),
                (None, '"' | '\'') if " [{,:".contains(previous) => quote = Some(letter),
                (Some(open), _) if open == letter && previous != '\\' => quote = None,
                _ => {}
            }
            previous = letter;
        }
        None
    })
}
