//! `no-budget`: no PodDisruptionBudget covers a workload of several pods.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, _: &DisruptionChecks) -> Option<Finding> {
    let is_covered = context.cluster.budgets_of(*context.placed.first()?).next().is_some();
    if is_covered || !context.workload.kind.can_scale() || context.size() < 2 {
        return None;
    }
    let title = format!("{} has no PodDisruptionBudget", context.name());
    let reason = "Drains evict its pods without waiting for their replacements to be Ready.";
    let finding = Finding::note(Code::NoBudget, title, reason.into())
        .hint("A budget with maxUnavailable: 1 makes them go one at a time.");
    Some(finding.at(Some(context.first_line())))
}
