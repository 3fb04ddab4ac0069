//! The root cause of each Pending pod, each broken spread and each command that did not finish.

mod blocked_domain;
mod broken_spread;
mod karpenter;
mod left_terminating;
mod node_groups;
mod occupants;
mod other_namespace;
mod pending;
mod pending_in_dump;
mod revision_changes;
pub mod stuck_drain;
pub mod stuck_rollout;

pub use pending::cause as pending_cause;

use super::context::LintContext;
use super::finding::Finding;
use crate::simulation::Run;

/// `context` is of the state that `run` ends in.
pub fn diagnose(run: &Run, context: &LintContext) -> Vec<Finding> {
    let is_rollout_stuck = stuck_rollout::is_stuck(run, context);
    let mut findings = pending::diagnose(context, is_rollout_stuck);
    findings.iter_mut().for_each(|finding| node_groups::blame_limit(context, finding));
    if is_rollout_stuck {
        findings = stuck_rollout::explain(context, findings);
    }
    findings.extend(node_groups::never_removed(context));
    findings.extend(stuck_drain::diagnose(run, context));
    findings.extend(left_terminating::diagnose(context));
    findings.extend(pending_in_dump::diagnose(run, context));
    for constraint in context.constraints().filter(|constraint| context.is_counted(constraint)) {
        if context.pending.is_empty() && !is_rollout_stuck {
            let cause = node_groups::uneven_growth(context, constraint)
                .or_else(|| broken_spread::diagnose(run, context, constraint));
            let is_new = |new: &Finding| {
                findings.iter().all(|held| held.diagnostic.code != new.diagnostic.code)
            };
            findings.extend(cause.filter(is_new));
        }
        findings.extend(other_namespace::diagnose(context, constraint));
    }
    findings.extend(karpenter::never_removed(context));
    findings
}
