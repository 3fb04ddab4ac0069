//! `budgets-overlap`: two budgets cover one pod, which the eviction API then refuses to evict.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, _: &DisruptionChecks) -> Option<Finding> {
    let budgets: Vec<_> = context.cluster.budgets_of(*context.placed.first()?).collect();
    budgets.get(1)?;
    let title = format!("{} budgets cover the pods of {}", budgets.len(), context.name());
    let reason = format!(
        "{} each select them. A pod with more than one budget cannot be evicted, so a drain fails.",
        words::list(budgets.iter().map(|budget| &budget.name)),
    );
    let finding =
        Finding::warning(Code::BudgetsOverlap, title, reason).shown_by(context.drain_of_fullest());
    Some(
        budgets.iter().rev().take(4).fold(finding, |finding, budget| finding.at(Some(budget.span))),
    )
}
