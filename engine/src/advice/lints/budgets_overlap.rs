//! `budgets-overlap`: two budgets cover one pod, which the eviction API then refuses to evict.

use super::prelude::*;
use crate::model::Gather;

pub fn check(subject: &Subject, _: &Drills) -> Option<Concern> {
    let budgets: Vec<_> = subject.cluster.budgets_of(*subject.placed.first()?).gather();
    budgets.get(1)?;
    let title = format!("{} budgets cover the pods of {}", budgets.len(), subject.name());
    let reason = format!(
        "{} each select them. A pod with more than one budget cannot be evicted, so a drain fails.",
        words::list(budgets.iter().map(|budget| &budget.name)),
    );
    let concern =
        Concern::warning("budgets-overlap", title, reason).shown_by(subject.drain_of_fullest());
    Some(
        budgets.iter().rev().take(4).fold(concern, |concern, budget| concern.at(Some(budget.span))),
    )
}
