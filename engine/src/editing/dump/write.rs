//! Writes an object in the form and at the indentation of the one that it replaces.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::find::Found;
use super::hidden;
use crate::manifest::{Tree, syntax};

/// A change to a text, which is far smaller to send than the changed text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    range: Range<usize>,
    text: String,
}

impl Replacement {
    /// Takes the text that it was made for.
    pub fn apply(&self, whole: &str) -> String {
        [&whole[..self.range.start], &self.text, &whole[self.range.end..]].concat()
    }
}

pub fn replacement(whole: &str, found: &Found, mut edited: Tree, yaml: &str) -> Replacement {
    if let Some(document) = found.own_document(whole) {
        let ending = if yaml.ends_with('\n') { "" } else { "\n" };
        return Replacement { range: document.range(), text: [yaml, ending].concat() };
    }
    let before = &found.parsed.tree;
    hidden::restore(&mut edited, before);
    if found.rolls_out() && !found.has_replica_set {
        hidden::mark_new_template(&mut edited, before);
    }
    let (start, old) = (before.span.range().start, whole[before.span.range()].trim_end());
    let mut end = start + old.len();
    let (text, margin) = if !old.starts_with('{') {
        // The span of a last key with no value ends before its colon.
        end += whole[end..].find(['\r', '\n']).unwrap_or(whole.len() - end);
        let lead = whole[..start].rsplit(['\n', '\u{feff}']).next().unwrap_or_default();
        (syntax::to_yaml(&edited), " ".repeat(lead.len()))
    } else if let Some((first, last)) = old.lines().nth(1).zip(old.lines().last()) {
        let step = indentation(first).strip_prefix(indentation(last)).unwrap_or_default();
        (syntax::to_indented_json(&edited, step), indentation(last).into())
    } else {
        (syntax::to_json(&edited), String::new())
    };
    let line_break = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let text = text.lines().collect::<Vec<_>>().join(&format!("{line_break}{margin}"));
    Replacement { range: start..end, text }
}

fn indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_ascii_start().len()]
}
