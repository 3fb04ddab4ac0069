//! A diagnosis or a lint, before its fixes are tried.

use super::context::LintContext;
use super::fixes::CandidateFix;
use crate::cluster::{NodeId, PodId};
use crate::model::{Code, Severity, Span};
use crate::scheduler::SpreadConstraint;

pub struct Finding {
    pub code: Code,
    pub severity: Severity,
    /// What is wrong, in a few words and without a full stop.
    pub title: String,
    pub reason: String,
    pub hint: Option<String>,
    /// The lines to change come first.
    pub lines: Vec<Span>,
    /// The position of the constraint that it is about.
    pub constraint: Option<usize>,
    pub nodes: Vec<NodeId>,
    /// The pods that it keeps Pending.
    pub pending: Vec<PodId>,
    /// The step that shows it, or the commands that would.
    pub step: Option<u32>,
    pub commands: Vec<String>,
    pub candidates: Vec<CandidateFix>,
}

impl Finding {
    pub fn warning(code: Code, title: impl Into<String>, reason: String) -> Self {
        Self {
            code,
            severity: Severity::Warning,
            title: title.into(),
            reason,
            hint: None,
            lines: Vec::new(),
            constraint: None,
            nodes: Vec::new(),
            pending: Vec::new(),
            step: None,
            commands: Vec::new(),
            candidates: Vec::new(),
        }
    }

    pub fn note(code: Code, title: impl Into<String>, reason: String) -> Self {
        Self::warning(code, title, reason).harmful_if(false)
    }

    /// A warning if it does harm here, and otherwise a note.
    pub fn harmful_if(self, is_harmful: bool) -> Self {
        Self { severity: if is_harmful { Severity::Warning } else { Severity::Note }, ..self }
    }

    pub fn on(mut self, context: &LintContext, constraint: &SpreadConstraint) -> Self {
        self.constraint = self.constraint.or(constraint.position);
        self.at(Some(context.span_of(constraint)))
    }

    pub fn at(mut self, span: Option<Span>) -> Self {
        self.lines.extend(span);
        self
    }

    pub fn nodes(self, nodes: Vec<NodeId>) -> Self {
        Self { nodes, ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn shown_by(self, commands: Vec<String>) -> Self {
        Self { commands, ..self }
    }

    /// Candidate fixes are tried in the order in which they are proposed.
    pub fn propose(mut self, candidate: Option<CandidateFix>) -> Self {
        self.candidates.extend(candidate);
        self
    }
}
