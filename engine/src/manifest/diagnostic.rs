//! What the reader and the run have to say about the input.

use serde::{Deserialize, Serialize};

use crate::model::Source;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: String,
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// What was simulated instead, where the intent was plain.
    pub repair: Option<String>,
    /// A command line that the user can copy.
    pub command: Option<String>,
    /// The API server's field path.
    pub path: Option<String>,
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The API server would refuse it, or it cannot be read.
    Error,
    Warning,
    Note,
}

impl Severity {
    pub fn name(self) -> &'static str {
        ["error", "warning", "note"][self as usize]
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
