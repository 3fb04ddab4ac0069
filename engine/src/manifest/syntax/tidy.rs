//! Undoes what web pages and articles do to YAML. Lines keep their numbers.

use crate::model::{Code, Diagnostic, Diagnostics, Source, Span};

const WIDE_SPACES: [char; 4] = ['\u{a0}', '\u{202f}', '\u{2003}', '\u{2002}'];
const INVISIBLE: [char; 3] = ['\u{feff}', '\u{200b}', '\u{2060}'];

pub fn tidy(mut text: String, source: Source, diagnostics: &mut Diagnostics) -> String {
    if !text.is_ascii() {
        if text.contains(INVISIBLE) {
            text.retain(|c| !INVISIBLE.contains(&c));
        }
        if let Some(index) = text.find(WIDE_SPACES) {
            let note = "The text has no-break spaces, which kubectl does not take as indentation. They were read as spaces.";
            diagnostics.add(
                Diagnostic::note(Code::NoBreakSpace, note).at(Span::new(source, index..index + 1)),
            );
            text = text.replace(WIDE_SPACES, " ");
        }
    }
    if text.match_indices('\r').any(|(index, _)| text.as_bytes().get(index + 1) != Some(&b'\n')) {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    for index in elisions(&text) {
        let note = "A line of dots was read as \"lines left out\" and skipped.";
        diagnostics
            .add(Diagnostic::note(Code::Elision, note).at(Span::new(source, index..index + 3)));
        text.replace_range(index..index + 3, "#..");
    }
    text
}

/// Lines that hold only `...` or `…`, both three bytes long, other than YAML's end of a document.
fn elisions(text: &str) -> Vec<usize> {
    let stands_alone = |index: &usize| {
        let before = text[..*index].trim_end_matches(' ');
        let after = text[index + 3..].trim_start_matches([' ', '\r']);
        if !(before.is_empty() || before.ends_with('\n'))
            || !(after.is_empty() || after.starts_with('\n'))
        {
            return false;
        }
        let next = after.trim_start();
        let ends_document =
            next.is_empty() || next.starts_with("---") || next.starts_with("apiVersion");
        !(before.len() == *index && ends_document && text[*index..].starts_with('.'))
    };
    text.match_indices("...")
        .chain(text.match_indices('…'))
        .map(|(index, _)| index)
        .filter(stands_alone)
        .collect()
}
