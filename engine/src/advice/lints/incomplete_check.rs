//! `incomplete-check`: a bound on work was reached, so the lack of other warnings proves nothing.

use super::prelude::*;
use crate::cluster::{Cluster, WorkloadId};
use crate::model::{Code, Span};

pub fn check(context: &LintContext, checks: &DisruptionChecks) -> Option<Finding> {
    let played = checks.of(Disruption::Rollout);
    if !checks.is_rollout_cut || played.is_some_and(|check| check.stuck.is_some()) {
        return None;
    }
    let extent = if played.is_some() { "tried on only one seed" } else { "not tried" };
    let title = format!("the rollout of {} was {extent}", context.name());
    let reason = format!(
        "With {} on {}, it is past the bound on work, so it may get stuck without a warning here.",
        words::count(context.size(), "pod"),
        words::count(context.cluster.node_order.len(), "node"),
    );
    let finding =
        Finding::warning(Code::IncompleteCheck, title, reason).at(Some(context.first_line()));
    Some(finding.shown_by(vec![format!("rollout restart {}", context.workload.target())]))
}

/// For the workloads that were not looked at. The first of them is last.
pub fn unexamined(cluster: &Cluster, rest: &[WorkloadId]) -> Option<Finding> {
    let span = cluster.workloads[*rest.last()?].spec.span;
    let names = words::list(rest.iter().rev().map(|id| &cluster.workloads[*id].spec.name));
    let verb = words::agree(rest.len(), "was", "were");
    let title = format!("{} {verb} not examined", words::count(rest.len(), "workload"));
    let reason = format!("The bound on work was reached before {names}.");
    let finding = Finding::warning(Code::IncompleteCheck, title, reason)
        .hint("Check fewer workloads at a time, such as those of one namespace.");
    Some(finding.at(Some(Span { end: span.start, ..span })))
}
