//! The root cause of each Pending pod and each broken spread.

mod blocked_domain;
mod broken_spread;
mod other_namespace;
mod pending;

pub use pending::cause as pending_cause;

use super::context::LintContext;
use super::finding::Finding;
use crate::simulation::Run;

/// `context` is of the state that `run` ends in.
pub fn diagnose(run: &Run, context: &LintContext) -> Vec<Finding> {
    let mut findings = pending::diagnose(context);
    for constraint in context.constraints().filter(|constraint| context.is_counted(constraint)) {
        if context.pending.is_empty() {
            let cause = broken_spread::diagnose(run, context, constraint);
            let is_new = |new: &Finding| {
                findings.iter().all(|held| held.diagnostic.code != new.diagnostic.code)
            };
            findings.extend(cause.filter(is_new));
        }
        findings.extend(other_namespace::diagnose(context, constraint));
    }
    findings
}
