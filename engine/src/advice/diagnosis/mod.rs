//! The root cause of each Pending pod and each broken spread.

mod blocked_domain;
mod broken_spread;
mod other_namespace;
mod pending;

pub use pending::cause as pending_cause;

use super::concern::Concern;
use super::subject::Subject;
use crate::simulation::Run;

/// `subject` is of the state that `run` ends in.
pub fn diagnose(run: &Run, subject: &Subject) -> Vec<Concern> {
    let mut concerns = pending::diagnose(subject);
    for rule in subject.rules().filter(|rule| subject.is_counted(rule)) {
        if subject.pending.is_empty() {
            let cause = broken_spread::diagnose(run, subject, rule);
            let is_new = |new: &Concern| concerns.iter().all(|held| held.code != new.code);
            concerns.extend(cause.filter(is_new));
        }
        concerns.extend(other_namespace::diagnose(subject, rule));
    }
    concerns
}
