//! Turns byte offsets into lines and columns.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use super::syntax;
use crate::model::{Code, Diagnostic, Diagnostics, Location, Severity, Source, Span, words};

/// Bytes between the places whose line and column are remembered.
const STRIDE: usize = 4096;

#[derive(Clone, Debug, Default)]
pub struct Locator {
    sources: BTreeMap<Source, Rc<Indexed>>,
}

#[derive(Debug)]
struct Indexed {
    text: Arc<String>,
    milestones: Vec<(u32, u32)>,
}

/// The line and column that `bytes` lead to from `start`.
fn advance(start: (u32, u32), bytes: &[u8]) -> (u32, u32) {
    let line_start = bytes.iter().rposition(|byte| *byte == b'\n').map(|index| index + 1);
    let utf16_units = |byte: &u8| match byte {
        0x80..0xc0 => 0,
        0xf0.. => 2,
        _ => 1,
    };
    let width: u32 = bytes[line_start.unwrap_or(0)..].iter().map(utf16_units).sum();
    let lines = bytes.iter().filter(|byte| **byte == b'\n').count() as u32;
    (start.0 + lines, if line_start.is_some() { 1 } else { start.1 } + width)
}

impl Indexed {
    fn position(&self, offset: u32) -> (u32, u32) {
        let offset = self.text.len().min(offset as usize);
        let milestone = offset / STRIDE;
        advance(self.milestones[milestone], &self.text.as_bytes()[milestone * STRIDE..offset])
    }
}

impl Locator {
    pub fn add(&mut self, source: Source, text: Arc<String>) {
        let mut milestones = vec![(1, 1)];
        for chunk in text.as_bytes().chunks_exact(STRIDE) {
            milestones.push(advance(milestones[milestones.len() - 1], chunk));
        }
        self.sources.insert(source, Rc::new(Indexed { text, milestones }));
    }

    pub fn text(&self, source: Source) -> &str {
        self.sources.get(&source).map_or("", |indexed| &indexed.text)
    }

    pub fn locate(&self, span: Span) -> Location {
        let position =
            |offset| self.sources.get(&span.source).map_or((1, 1), |all| all.position(offset));
        let ((line, column), (end_line, end_column)) = (position(span.start), position(span.end));
        Location { source: span.source, line, column, end_line, end_column }
    }

    /// Gravest first, then in the order of the text.
    pub fn diagnostics(&self, diagnostics: &Diagnostics) -> Vec<Diagnostic<Location>> {
        let mut all: Vec<_> =
            diagnostics.iter().map(|diagnostic| self.diagnostic(diagnostic.clone())).collect();
        all.sort_by_key(|diagnostic| (diagnostic.severity, diagnostic.location));
        if diagnostics.left_out() > 0 {
            let more = words::count(diagnostics.left_out(), "further message");
            all.push(self.diagnostic(Diagnostic::note(
                Code::More,
                format!("Not shown: {more} like these."),
            )));
        }
        all
    }

    fn diagnostic(&self, mut diagnostic: Diagnostic) -> Diagnostic<Location> {
        if diagnostic.severity == Severity::Error && diagnostic.message.contains("{{") {
            diagnostic.hint.get_or_insert_with(|| syntax::RENDER_ADVICE.into());
        }
        diagnostic.map_location(|span| self.locate(span))
    }
}
