//! Where in the input something was written.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Source {
    #[default]
    Manifests,
    Nodes,
    /// An index into the scenario's commands.
    Command(u16),
}

/// Byte offsets into a source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub source: Source,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub const NOWHERE: Self = Self { source: Source::Manifests, start: 0, end: 0 };

    pub fn new(source: Source, range: std::ops::Range<usize>) -> Self {
        Self { source, start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn through(self, last: Span) -> Self {
        Self { end: self.end.max(last.end), ..self }
    }
}

/// A stretch of text. Lines and columns count from 1, columns in UTF-16 units as editors do, and
/// the end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub source: Source,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}
