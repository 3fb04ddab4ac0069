//! The few lines of a source that a diagnostic quotes.

use std::ops::Range;

use crate::manifest::Locator;
use crate::model::{Location, Source, Span};
use crate::report::text::printable;

const MOST_LINES: usize = 8;
/// In bytes. A dump in JSON may be a single line.
const LONGEST_LINE: usize = 240;
const MOST_BEFORE_THE_MARK: usize = 120;

pub struct Excerpt {
    /// Safe to print.
    pub text: String,
    /// The bytes of `text` to put carets under.
    pub mark: Range<usize>,
    /// Whether `text` begins in the middle of its first line.
    pub starts_late: bool,
}

impl Excerpt {
    /// `None` if the place has no text.
    pub fn at(location: Location, locator: &Locator) -> Option<Self> {
        let Location { source, line, column, end_line, end_column } = location;
        let text = locator.text(source);
        let start = offset_of((line, column), source, locator);
        let end = offset_of((end_line, end_column), source, locator).max(start);
        let earliest = text.floor_char_boundary(start.saturating_sub(MOST_BEFORE_THE_MARK));
        let from = text[earliest..start].rfind('\n').map_or(earliest, |at| earliest + at + 1);
        let starts_late = from > 0 && !text[..from].ends_with('\n');
        let (to, ends_early) = end_of_quote(text, from, end);
        if text[from..to].trim().is_empty() {
            return None;
        }
        let (start, end) = (start.min(to), end.min(to));
        let shown = |part: &str| {
            let part = part.replace('\r', "").replace('\t', " ");
            part.split('\n').map(printable).collect::<Vec<_>>().join("\n")
        };
        let dots = |is_cut| if is_cut { "…" } else { "" };
        let before = dots(starts_late).to_owned() + &shown(&text[from..start]);
        let marked = shown(&text[start..end]);
        let mark = before.len()..before.len() + marked.trim_end().len();
        let text = before + &marked + &shown(&text[end..to]) + dots(ends_early);
        Some(Self { text, mark, starts_late })
    }
}

/// The end of the line that holds `end`, unless a limit comes first, and whether a line was cut.
fn end_of_quote(text: &str, from: usize, end: usize) -> (usize, bool) {
    let mut line_start = from;
    for _ in 0..MOST_LINES {
        let limit = text.floor_char_boundary(line_start + LONGEST_LINE);
        match text[line_start..limit].find('\n') {
            Some(length) => line_start += length + 1,
            None => return (limit, limit < text.len()),
        }
        if line_start >= end {
            break;
        }
    }
    (line_start - 1, false)
}

/// The byte at a line and column. A binary search, so that a large text is not read for each diagnostic.
fn offset_of(position: (u32, u32), source: Source, locator: &Locator) -> usize {
    let text = locator.text(source);
    let (mut low, mut high) = (0, text.len());
    while low < high {
        let middle = low.midpoint(high);
        let found = locator.locate(Span::new(source, middle..middle));
        if (found.line, found.column) < position {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    text.ceil_char_boundary(low)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted(text: &str, span: Range<usize>) -> Option<Excerpt> {
        let mut locator = Locator::default();
        locator.add(Source::Manifests, text.to_owned().into());
        Excerpt::at(locator.locate(Span::new(Source::Manifests, span)), &locator)
    }

    #[test]
    fn the_mark_is_on_the_spans_own_text() {
        let text = "a: 1\r\n東😀\u{1b}: wrong # é\r\nb: 2";
        let start = text.find("wrong").unwrap();
        let excerpt = quoted(text, start..start + 5).unwrap();
        assert_eq!(excerpt.text, "東😀\u{fffd}: wrong # é");
        assert_eq!(&excerpt.text[excerpt.mark], "wrong");
    }

    #[test]
    fn any_span_gives_a_short_excerpt() {
        let text = format!("\n\né{}\n{}x", "東".repeat(200), "a\n".repeat(20));
        let offsets = || text.char_indices().map(|(offset, _)| offset).chain([text.len()]);
        for start in offsets() {
            for end in [start, text.ceil_char_boundary(start + 1), text.len()] {
                let Some(excerpt) = quoted(&text, start..end) else { continue };
                assert!(excerpt.text.get(excerpt.mark).is_some());
                assert!(excerpt.text.lines().count() <= MOST_LINES);
                assert!(excerpt.text.lines().all(|line| line.len() <= LONGEST_LINE + 6));
            }
        }
    }
}
