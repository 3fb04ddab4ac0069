//! `no-budget`: no PodDisruptionBudget covers a workload of several pods.

use super::prelude::*;

pub fn check(subject: &Subject, _: &Drills) -> Option<Concern> {
    let is_covered = subject.cluster.budgets_of(*subject.placed.first()?).next().is_some();
    if is_covered || !subject.workload.kind.can_scale() || subject.size() < 2 {
        return None;
    }
    let title = format!("{} has no PodDisruptionBudget", subject.name());
    let reason = "Drains evict its pods without waiting for their replacements to be Ready.";
    let concern = Concern::note("no-budget", title, reason.into())
        .hint("A budget with maxUnavailable: 1 makes them go one at a time.");
    Some(concern.at(Some(subject.first_line())))
}
