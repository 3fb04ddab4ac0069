//! The root cause of each Pending pod and each broken spread.

mod blocked_domain;
mod broken_spread;
mod node_groups;
mod other_namespace;
mod pending;

pub use pending::cause as pending_cause;

use super::context::LintContext;
use super::finding::Finding;
use crate::simulation::Run;

/// `context` is of the state that `run` ends in.
pub fn diagnose(run: &Run, context: &LintContext) -> Vec<Finding> {
    let mut findings = pending::diagnose(context);
    findings.iter_mut().for_each(|finding| node_groups::blame_limit(context, finding));
    findings.extend(node_groups::never_removed(context));
    for constraint in context.constraints().filter(|constraint| context.is_counted(constraint)) {
        if context.pending.is_empty() {
            let cause = node_groups::uneven_growth(context, constraint)
                .or_else(|| broken_spread::diagnose(run, context, constraint));
            let is_new = |new: &Finding| {
                findings.iter().all(|held| held.diagnostic.code != new.diagnostic.code)
            };
            findings.extend(cause.filter(is_new));
        }
        findings.extend(other_namespace::diagnose(context, constraint));
    }
    findings
}
