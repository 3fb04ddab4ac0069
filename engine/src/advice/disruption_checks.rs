//! What happens to one workload in a drain, an outage and a rollout.

use super::context::LintContext;
use super::diagnosis::pending_cause;
use super::finding::Finding;
use crate::model::{Code, Span, Text, keys, words};

#[derive(Clone, Copy, PartialEq)]
pub enum Disruption {
    Drain,
    Loss,
    Rollout,
}

#[derive(Clone)]
pub struct DisruptionCheck {
    pub disruption: Disruption,
    /// "a drain of gpu-a1".
    pub name: String,
    /// Those that show how it ended.
    pub commands: Vec<String>,
    /// The seed that they need, if the scenario's own does not show it.
    pub seed: Option<u64>,
    /// The node that is drained.
    pub node: Option<Text>,
    pub pending: usize,
    /// Why those pods are Pending.
    pub cause: Option<PendingReason>,
    pub stuck: Option<String>,
    /// The spread that a rollout broke: "3-2-1 by zone".
    pub skewed: Option<String>,
    /// Of a rollout that was tried on several seeds.
    pub frequency: Option<Frequency>,
}

#[derive(Clone)]
pub struct PendingReason {
    pub text: String,
    /// The position of the spread constraint that is to blame.
    pub constraint: Option<usize>,
    /// A spread constraint or pod affinity is to blame, and not a lack of room.
    pub is_by_constraint: bool,
    location: Option<Span>,
}

#[derive(Clone, Copy, Default)]
pub struct Frequency {
    pub stuck: u32,
    pub seeds: u32,
}

#[derive(Default)]
pub struct DisruptionChecks {
    pub played: Vec<DisruptionCheck>,
    /// The rollout is too large to play.
    pub is_rollout_cut: bool,
}

/// The key whose fullest domain is lost in the outage: the widest that the workload spreads over.
pub fn outage_key(context: &LintContext) -> Text {
    let spreading = context.constraints().filter(|constraint| constraint.domains.len() > 1);
    let widest =
        spreading.min_by_key(|constraint| (!constraint.spec.hard, constraint.domains.len()));
    widest.map_or(keys::HOSTNAME.into(), |constraint| constraint.spec.key.clone())
}

impl DisruptionChecks {
    /// Of several, the first that ended worst.
    pub fn of(&self, disruption: Disruption) -> Option<&DisruptionCheck> {
        let alike = self.played.iter().filter(|check| check.disruption == disruption);
        alike.min_by_key(|check| (check.stuck.is_none(), check.pending == 0))
    }
}

impl DisruptionCheck {
    /// One that is yet to be played.
    pub fn new(disruption: Disruption, name: String, command: String) -> Self {
        let (seed, node, pending, cause, stuck, skewed, frequency) = Default::default();
        let commands = vec![command];
        Self { disruption, name, commands, seed, node, pending, cause, stuck, skewed, frequency }
    }

    /// `context` is of the state that the disruption ends in.
    pub fn observe_pending(&mut self, context: &LintContext) {
        self.pending = context.pending.len();
        self.cause =
            (self.pending > 0).then(|| pending_cause(context)).map(|cause| PendingReason {
                constraint: cause.constraint,
                is_by_constraint: cause.constraint.is_some()
                    || cause.diagnostic.code == Code::PodAffinity,
                location: cause.diagnostic.location,
                text: cause.reason,
            });
    }

    /// What follows its name in a sentence, if it went badly.
    pub fn problem(&self) -> Option<String> {
        match &self.skewed {
            _ if self.stuck.is_some() => Some("gets stuck".into()),
            _ if self.pending > 0 => {
                Some(format!("leaves {} Pending", words::count(self.pending, "pod")))
            }
            skewed => skewed.as_ref().map(|spread| format!("ends {spread}")),
        }
    }

    /// A warning on the lines that kept pods Pending, if any were.
    pub fn explained(&self, context: &LintContext, code: Code, title: String) -> Option<Finding> {
        let cause = self.cause.as_ref()?;
        let finding = self.replayed(Finding::warning(code, title, cause.text.clone()));
        let blamed = context.constraints().find(|own| own.position == cause.constraint);
        Some(match blamed {
            Some(constraint) => finding.on(context, constraint),
            None => finding.at(cause.location),
        })
    }

    /// The same, but only if a hard constraint kept them Pending.
    pub fn blamed(&self, context: &LintContext, code: Code, title: String) -> Option<Finding> {
        self.cause.as_ref().filter(|cause| cause.is_by_constraint)?;
        self.explained(context, code, title)
    }

    /// The finding, with the commands and the seed that show this check.
    pub fn replayed(&self, finding: Finding) -> Finding {
        Finding { seed: self.seed, ..finding.shown_by(self.commands.clone()) }
    }
}
