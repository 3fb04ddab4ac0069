//! Undoes what web pages and articles do to YAML. Lines keep their numbers.

use std::borrow::Cow;
use std::ops::Range;

use crate::model::{Code, Diagnostic, Diagnostics, Source, Span};

const WIDE_SPACES: [char; 4] = ['\u{a0}', '\u{202f}', '\u{2003}', '\u{2002}'];
const INVISIBLE: [char; 3] = ['\u{feff}', '\u{200b}', '\u{2060}'];

pub fn tidy<'a>(text: &'a str, source: Source, diagnostics: &mut Diagnostics) -> Cow<'a, str> {
    let mut text = super::frame::unframed(text).map_or(Cow::Borrowed(text), Cow::Owned);
    if !text.is_ascii() {
        if text.contains(INVISIBLE) {
            text.to_mut().retain(|c| !INVISIBLE.contains(&c));
        }
        if let Some(index) = text.find(WIDE_SPACES) {
            let note = "The text has no-break spaces, which kubectl does not take as indentation. They were read as spaces.";
            diagnostics.add(
                Diagnostic::note(Code::NoBreakSpace, note).at(Span::new(source, index..index + 1)),
            );
            text = text.replace(WIDE_SPACES, " ").into();
        }
    }
    if text.match_indices('\r').any(|(index, _)| text.as_bytes().get(index + 1) != Some(&b'\n')) {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    for dots in elisions(&text) {
        let note = "A line of dots was read as \"lines left out\" and skipped.";
        let span = Span::new(source, dots.start..dots.start + 3);
        diagnostics.add(Diagnostic::note(Code::Elision, note).at(span));
        text.to_mut().replace_range(dots.clone(), &format!("#..{}", " ".repeat(dots.len() - 3)));
    }
    text
}

/// Lines that hold only `…` or three dots or more, other than YAML's end of a document.
fn elisions(text: &str) -> Vec<Range<usize>> {
    let whole_line = |(index, _): (usize, &str)| {
        let before = text[..index].trim_end_matches(' ');
        if !before.is_empty() && !before.ends_with('\n') {
            return None;
        }
        let after = text[index..].trim_start_matches(['.', '…', ' ', '\r']);
        let dots = text[index..text.len() - after.len()].trim_end();
        let next = after.trim_start();
        let ends_document = dots == "..."
            && before.len() == index
            && (next.is_empty() || next.starts_with("---") || next.starts_with("apiVersion"));
        let stands_alone = after.is_empty() || after.starts_with('\n');
        (stands_alone && !ends_document).then_some(index..index + dots.len())
    };
    text.match_indices("...").chain(text.match_indices('…')).filter_map(whole_line).collect()
}
