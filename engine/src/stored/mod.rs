//! What users keep: scenario files, links and autosaves. All three hold the same YAML.
//!
//! Its keys and defaults are spelt out in this folder and nowhere derived from the model, because
//! every later release must read them. `docs/sharing.md` describes them.

mod document;
mod errors;
mod expect;
#[cfg(feature = "cli")]
pub mod fence;
pub mod link;
pub mod privacy;
mod scalars;
mod scenario;
mod scenario_file;
mod view;
mod yaml;

pub use document::{Document, FileKind};
pub use errors::Position;
pub use scalars::{Boolean, WholeNumber, parse_scalar};
pub use scenario::{StoredScenario, blank};
pub use view::{StageTab, StoredView};
pub use yaml::{ParsedFile, write};

use crate::model::Diagnostic;

pub type Read<T> = Result<T, Box<Diagnostic>>;

/// A diagnostic about `text`, as one message.
pub fn describe(diagnostic: &Diagnostic, text: &str) -> String {
    let line = diagnostic.location.map(|span| format!("Line {}: ", line_at(text, span.start)));
    let hint = diagnostic.hint.as_ref().map(|hint| format!(" {hint}"));
    format!("{}{}{}", line.unwrap_or_default(), diagnostic.message, hint.unwrap_or_default())
}

/// The line of an offset that `ParsedFile` gave, counted from 1.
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
