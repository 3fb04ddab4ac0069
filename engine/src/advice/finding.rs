//! A diagnosis or a lint, before its fixes are tried.

use super::context::LintContext;
use super::fixes::CandidateFix;
use crate::cluster::{NodeId, PodId};
use crate::model::{Code, Diagnostic, Severity, Span, Text};
use crate::scheduler::SpreadConstraint;

pub struct Finding {
    /// Its message is a title: what is wrong, in a few words and without a full stop. Its location
    /// is the lines to change.
    pub diagnostic: Diagnostic,
    pub reason: String,
    /// Other lines that have a part in it.
    pub related: Vec<Span>,
    /// The position of the constraint that it is about.
    pub constraint: Option<usize>,
    /// The key of the domains that it is about.
    pub key: Option<Text>,
    pub nodes: Vec<NodeId>,
    /// The pods that it keeps Pending.
    pub pending: Vec<PodId>,
    /// The step that shows it, or the commands that would.
    pub step: Option<u32>,
    pub commands: Vec<String>,
    /// The seed on which the commands show it, if the scenario's own does not.
    pub seed: Option<u64>,
    pub candidates: Vec<CandidateFix>,
    /// A hint that no re-run has confirmed, so it is given only if there is no fix.
    pub untried_hint: Option<&'static str>,
}

impl Finding {
    pub fn warning(code: Code, title: impl Into<String>, reason: String) -> Self {
        Self {
            // The title is kept whole, as other messages are built from it.
            diagnostic: Diagnostic { message: title.into(), ..Diagnostic::warning(code, "") },
            reason,
            related: Vec::new(),
            constraint: None,
            key: None,
            nodes: Vec::new(),
            pending: Vec::new(),
            step: None,
            commands: Vec::new(),
            seed: None,
            candidates: Vec::new(),
            untried_hint: None,
        }
    }

    pub fn note(code: Code, title: impl Into<String>, reason: String) -> Self {
        Self::warning(code, title, reason).harmful_if(false)
    }

    /// A warning if it does harm here, and otherwise a note.
    pub fn harmful_if(mut self, is_harmful: bool) -> Self {
        self.diagnostic.severity = if is_harmful { Severity::Warning } else { Severity::Note };
        self
    }

    pub fn on(mut self, context: &LintContext, constraint: &SpreadConstraint) -> Self {
        self.constraint = self.constraint.or(constraint.position);
        self.key.get_or_insert_with(|| constraint.spec.key.clone());
        self.at(Some(context.span_of(constraint)))
    }

    /// The first span given is the one to change.
    pub fn at(mut self, span: Option<Span>) -> Self {
        match self.diagnostic.location {
            None => self.diagnostic.location = span,
            Some(_) => self.related.extend(span),
        }
        self
    }

    /// Puts a clause in front of the title.
    pub fn introduce(&mut self, clause: &str) {
        self.diagnostic.message = format!("{clause}: {}", self.diagnostic.message);
    }

    pub fn across(self, key: &str) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    pub fn is_warning(&self) -> bool {
        self.diagnostic.severity != Severity::Note
    }

    pub fn nodes(self, nodes: Vec<NodeId>) -> Self {
        Self { nodes, ..self }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { diagnostic: self.diagnostic.hint(hint), ..self }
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
