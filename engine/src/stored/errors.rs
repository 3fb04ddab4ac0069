//! Says what is wrong in a file, and on which line.

use serde_path_to_error::{Path, Segment};

use crate::manifest::Tree;
use crate::model::{Code, Diagnostic, Span, words};

/// A map or a list in a file, for errors that are found after it is decoded.
#[derive(Clone, Copy)]
pub struct Position<'a>(&'a Tree);

impl<'a> Position<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        Self(tree)
    }

    pub fn key(self, key: &str) -> Self {
        self.0.get(key).map_or(self, Self)
    }

    pub fn item(self, index: usize) -> Self {
        self.0.items().get(index).map_or(self, Self)
    }

    /// An error at `key`, or at the start of the map if the key is absent.
    pub fn error(self, key: &str, message: String) -> Box<Diagnostic> {
        invalid(message, self.0.nearest_span(&[key]))
    }

    pub fn must_be(self, key: &str, what: &str) -> Box<Diagnostic> {
        self.error(key, format!("{key} must be {what}."))
    }
}

fn invalid(message: String, span: Span) -> Box<Diagnostic> {
    Diagnostic::error(Code::InvalidValue, message).at(span).into()
}

/// Rewords serde's `message` about the value at `path`, in YAML's terms instead of Rust's.
pub(super) fn explain(message: &str, path: &Path, root: &Tree) -> Box<Diagnostic> {
    let (mut position, mut span, mut key, mut is_item) = (Position(root), root.span, "This", false);
    for segment in path {
        match segment {
            Segment::Map { key: name } => {
                span = position.0.nearest_span(&[name]);
                (position, key, is_item) = (position.key(name), name, false);
            }
            Segment::Seq { index } => {
                position = position.item(*index);
                (span, is_item) = (position.0.span, true);
            }
            Segment::Enum { .. } | Segment::Unknown => {}
        }
    }
    if let Some(missing) = message.strip_prefix("missing field ") {
        return position.must_be(missing.trim_matches('`'), "given");
    }
    let Some((problem, expected)) = message.rsplit_once(", expected ") else {
        return invalid(message.into(), span);
    };
    if problem.starts_with("unknown field") {
        let known: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
        return unknown_key(key, &known).at(span).into();
    }
    let expected = match expected {
        "a string" if is_item => "text. Quote one that holds \": \"",
        "a string" => "text (several lines go under a | sign)",
        "a sequence" => "a list",
        other => other,
    };
    let each = if is_item { "Each item of " } else { "" };
    invalid(format!("{each}{key} must be {expected}."), span)
}

fn unknown_key(key: &str, known: &[&str]) -> Diagnostic {
    let hint = match words::nearest(key, known.iter().copied()) {
        Some(meant) => format!("Did you mean {meant}?"),
        None => format!("The keys here are {}.", known.join(", ")),
    };
    Diagnostic::error(Code::UnknownField, format!("Unknown key \"{key}\".")).hint(hint)
}
