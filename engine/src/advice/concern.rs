//! A diagnosis or a lint, before its fixes are tried.

use super::fixes::Remedy;
use super::subject::Subject;
use crate::cluster::{NodeId, PodId};
use crate::manifest::Severity;
use crate::model::Span;
use crate::scheduler::SpreadRule;

pub struct Concern {
    pub code: &'static str,
    pub severity: Severity,
    /// What is wrong, in a few words and without a full stop.
    pub title: String,
    pub reason: String,
    pub hint: Option<String>,
    /// The lines to change come first.
    pub lines: Vec<Span>,
    /// The position of the constraint that it is about.
    pub rule: Option<usize>,
    pub nodes: Vec<NodeId>,
    /// The pods that it keeps Pending.
    pub pending: Vec<PodId>,
    /// The step that shows it, or the commands that would.
    pub step: Option<u32>,
    pub commands: Vec<String>,
    pub remedies: Vec<Remedy>,
}

impl Concern {
    pub fn warning(code: &'static str, title: impl Into<String>, reason: String) -> Self {
        Self {
            code,
            severity: Severity::Warning,
            title: title.into(),
            reason,
            hint: None,
            lines: Vec::new(),
            rule: None,
            nodes: Vec::new(),
            pending: Vec::new(),
            step: None,
            commands: Vec::new(),
            remedies: Vec::new(),
        }
    }

    pub fn note(code: &'static str, title: impl Into<String>, reason: String) -> Self {
        Self::warning(code, title, reason).harmful_if(false)
    }

    /// A warning if it does harm here, and otherwise a note.
    pub fn harmful_if(self, is_harmful: bool) -> Self {
        Self { severity: if is_harmful { Severity::Warning } else { Severity::Note }, ..self }
    }

    pub fn on(mut self, subject: &Subject, rule: &SpreadRule) -> Self {
        self.rule = self.rule.or(rule.position);
        self.at(Some(subject.span_of(rule)))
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

    /// Remedies are tried in the order in which they are proposed.
    pub fn propose(mut self, remedy: Option<Remedy>) -> Self {
        self.remedies.extend(remedy);
        self
    }
}
