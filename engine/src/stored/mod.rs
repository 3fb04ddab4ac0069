//! What users keep: scenario files, links and autosaves. All three hold the same YAML.
//!
//! Its keys and defaults are spelt out in this folder and nowhere derived from the model, because
//! every later release must read them. `docs/sharing.md` describes them.

mod document;
mod fields;
pub mod link;
pub mod privacy;
mod scenario;

pub use document::{Document, Kind, View};
pub use fields::Fields;
pub use scenario::{blank, read_scenario, scenario_tree};

pub use crate::manifest::syntax::to_indented_yaml as write;

use crate::manifest::{Tree, syntax};
use crate::model::Diagnostic;

pub type Read<T> = Result<T, Box<Diagnostic>>;

/// Reads one YAML or JSON document, leaving the texts in it exactly as they are.
pub fn parse(text: &str) -> Read<Tree> {
    syntax::document(text.trim_start_matches('\u{feff}'))
}

/// A finding about `text`, as one message.
pub fn describe(diagnostic: &Diagnostic, text: &str) -> String {
    let line = diagnostic.location.map(|span| format!("Line {}: ", line_at(text, span.start)));
    let hint = diagnostic.hint.as_ref().map(|hint| format!(" {hint}"));
    format!("{}{}{}", line.unwrap_or_default(), diagnostic.message, hint.unwrap_or_default())
}

/// The line of an offset that `parse` gave, counted from 1.
fn line_at(text: &str, offset: u32) -> u32 {
    let before = text.trim_start_matches('\u{feff}').bytes().take(offset as usize);
    before.filter(|byte| *byte == b'\n').count() as u32 + 1
}

/// The text after each `key:`. It needs no valid YAML, and sees into comments and quoted JSON.
pub fn values_of<'a>(text: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    const PADDING: [char; 6] = [' ', '\t', '\u{a0}', '"', '\'', '\\'];
    text.match_indices(key).filter_map(move |(at, _)| {
        let starts_word = !text[..at].ends_with(char::is_alphanumeric);
        let value = text[at + key.len()..].trim_start_matches(PADDING).strip_prefix(':')?;
        starts_word.then(|| value.trim_start().trim_start_matches(PADDING))
    })
}
