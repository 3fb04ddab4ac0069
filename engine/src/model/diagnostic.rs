//! What the reader, the run and advice have to say about the input.

use serde::{Deserialize, Serialize};

use super::{Code, Span};

const LONGEST_MESSAGE: usize = 600;

/// It points at a byte `Span` until it is shown, and then at a `Location` of lines and columns.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Diagnostic<At = Span> {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// What was simulated instead, where the intent was plain.
    pub repair: Option<String>,
    /// A command line that the user can copy.
    pub command: Option<String>,
    /// The API server's field path.
    pub path: Option<String>,
    pub location: Option<At>,
}

impl Diagnostic {
    pub fn new(severity: Severity, code: Code, message: impl Into<String>) -> Self {
        let mut message = message.into();
        if let Some((end, _)) = message.char_indices().nth(LONGEST_MESSAGE) {
            message.replace_range(end.., "…");
        }
        Self {
            severity,
            code,
            message,
            hint: None,
            repair: None,
            command: None,
            path: None,
            location: None,
        }
    }

    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    pub fn past_limit(what: &str, limit: usize) -> Self {
        Self::error(Code::Limit, format!("The limit is {limit} {what}, and this goes past it."))
    }

    pub fn not_simulated(what: impl std::fmt::Display, instead: &str) -> Self {
        Self::warning(Code::NotSimulated, format!("{what} is not simulated: {instead}."))
    }

    pub fn at(self, span: Span) -> Self {
        Self { location: Some(span), ..self }
    }

    pub fn path(self, path: impl Into<String>) -> Self {
        Self { path: Some(path.into()), ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn repair(self, repair: impl Into<String>) -> Self {
        Self { repair: Some(repair.into()), ..self }
    }

    pub fn command(self, command: impl Into<String>) -> Self {
        Self { command: Some(command.into()), ..self }
    }
}

impl<At> Diagnostic<At> {
    /// An error that leaves nothing sure to simulate.
    pub fn is_fatal(&self) -> bool {
        self.severity == Severity::Error && self.repair.is_none()
    }

    /// What text output shows under the message, each with its label.
    pub fn details(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = [("hint", &self.hint), ("repair", &self.repair), ("run", &self.command)];
        all.into_iter().filter_map(|(label, text)| Some((label, text.as_deref()?)))
    }

    pub fn map_location<To>(self, convert: impl FnOnce(At) -> To) -> Diagnostic<To> {
        let Self { severity, code, message, hint, repair, command, path, location } = self;
        let location = location.map(convert);
        Diagnostic { severity, code, message, hint, repair, command, path, location }
    }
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
