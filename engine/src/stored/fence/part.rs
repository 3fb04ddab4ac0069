//! Some lines of a fence, read as one YAML text whose spans point into the page.

use super::markdown::Line;
use crate::manifest::{Entry, Tree, Value};
use crate::model::{Code, Diagnostic, Source, Span};
use crate::stored::{ParsedFile, Read};

#[derive(Default)]
pub(super) struct Part<'a> {
    pub text: String,
    pub lines: Vec<Line<'a>>,
    /// Where each line begins in `text`.
    starts: Vec<usize>,
}

impl<'a> Part<'a> {
    pub fn push(&mut self, line: Line<'a>) {
        self.starts.push(self.text.len());
        self.lines.push(line);
        self.text.extend([line.text, "\n"]);
    }

    /// The keys of the map that the part is.
    pub fn entries(&self) -> Read<Vec<Entry>> {
        if self.text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#')) {
            return Ok(Vec::new());
        }
        let parsed = ParsedFile::parse(&self.text)
            .map_err(|error| error.map_location(|span| self.in_page(span)))?;
        let mut tree = parsed.tree().clone();
        self.move_to_page(&mut tree);
        match tree.value {
            Value::Map(entries) => Ok(entries),
            _ => {
                let message = "This must be a key with a value, as in \"#| cluster: 3x2\".";
                Err(Diagnostic::error(Code::WrongType, message).at(tree.span).into())
            }
        }
    }

    fn move_to_page(&self, tree: &mut Tree) {
        tree.span = self.in_page(tree.span);
        match &mut tree.value {
            Value::List(items) => items.iter_mut().for_each(|item| self.move_to_page(item)),
            Value::Map(entries) => entries.iter_mut().for_each(|entry| {
                entry.key_span = self.in_page(entry.key_span);
                self.move_to_page(&mut entry.tree);
            }),
            Value::Null | Value::Scalar(..) => {}
        }
    }

    fn in_page(&self, span: Span) -> Span {
        let offset = |offset: u32| {
            let index = self.starts.partition_point(|start| *start <= offset as usize) - 1;
            let line = self.lines[index];
            line.end().min(line.offset + offset as usize - self.starts[index])
        };
        Span::new(Source::Manifests, offset(span.start)..offset(span.end))
    }

    /// The lines of a text that stands line for line under its key, as it does under a `|`.
    pub fn lines_under(&self, entry: &Entry) -> Option<Vec<Line<'a>>> {
        let Value::Scalar(_, text) = &entry.tree.value else { return None };
        let key = entry.key_span.start as usize;
        let at = self.lines.iter().position(|line| (line.offset..line.end()).contains(&key))?;
        let mut below = self.lines[at + 1..].iter();
        let found = |wanted: &str| {
            let line = below.next().filter(|line| line.text.ends_with(wanted))?;
            Some(line.cut_to(&line.text[line.text.len() - wanted.len()..]))
        };
        text.lines().map(found).collect()
    }
}
