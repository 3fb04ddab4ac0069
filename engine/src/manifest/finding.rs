//! Diagnostics while they still point at byte offsets.

use super::Severity;
use crate::model::Span;

/// Enough to show a fault that every pod of a dump repeats.
const MOST_REPEATS: usize = 5;
const MOST_OF_A_SEVERITY: usize = 200;
const LONGEST_MESSAGE: usize = 600;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    pub hint: Option<String>,
    pub repair: Option<String>,
    pub command: Option<String>,
    pub path: Option<String>,
    pub span: Option<Span>,
}

impl Finding {
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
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
            span: None,
        }
    }

    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    pub fn warning(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, code, message)
    }

    pub fn note(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, code, message)
    }

    pub fn past_limit(what: &str, limit: usize) -> Self {
        Self::error("limit", format!("The limit is {limit} {what}, and this goes past it."))
    }

    pub fn not_simulated(what: impl std::fmt::Display, instead: &str) -> Self {
        Self::warning("not-simulated", format!("{what} is not simulated: {instead}."))
    }

    pub fn at(self, span: Span) -> Self {
        Self { span: Some(span), ..self }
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

    /// An error that leaves nothing sure to simulate.
    pub fn is_fatal(&self) -> bool {
        self.severity == Severity::Error && self.repair.is_none()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Findings {
    kept: Vec<Finding>,
    left_out: usize,
    fatal: bool,
}

impl Findings {
    pub fn add(&mut self, new: Finding) {
        let is_first_fatal = new.is_fatal() && !self.fatal;
        self.fatal |= new.is_fatal();
        if self.kept.contains(&new) {
            return;
        }
        let repeats = self.kept.iter().filter(|held| held.message == new.message).count();
        let peers = self.kept.iter().filter(|held| held.severity == new.severity).count();
        if is_first_fatal || repeats < MOST_REPEATS && peers < MOST_OF_A_SEVERITY {
            self.kept.push(new);
        } else {
            self.left_out += 1;
        }
    }

    pub fn absorb(&mut self, other: Self) {
        self.left_out += other.left_out;
        self.extend(other.kept);
    }

    pub fn is_fatal(&self) -> bool {
        self.fatal
    }

    pub fn iter(&self) -> impl Iterator<Item = &Finding> + Clone {
        self.kept.iter()
    }

    pub fn left_out(&self) -> usize {
        self.left_out
    }
}

impl Extend<Finding> for Findings {
    fn extend<I: IntoIterator<Item = Finding>>(&mut self, findings: I) {
        findings.into_iter().for_each(|finding| self.add(finding));
    }
}
