//! `selector-too-wide`: the selector also catches another workload's pods. That may be meant, so it
//! is a warning only where it leaves the workload's own pods skewed or Pending.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    let mut others = Vec::new();
    for class in context.counted_by(constraint, Relation::Foreign) {
        let workload = &context.cluster.workloads[class.workload].spec;
        let name = match workload.name == *context.name() {
            true => format!("pods labelled {}", class.labels),
            false => workload.name.to_string(),
        };
        if !others.contains(&name) {
            others.push(name);
        }
    }
    others.first()?;
    let spread = context.spread(constraint);
    let title = format!(
        "the {} constraint of {} also counts another workload's pods",
        constraint.level(),
        context.name()
    );
    let reason = format!(
        "Its selector also matches {}, so the constraint spreads them all together. The workload's own pods are spread {spread}.",
        words::list(others),
    );
    let is_harmful = spread.skew() > constraint.spec.max_skew
        || constraint.spec.hard && !context.pending.is_empty();
    let finding = Finding::warning(Code::SelectorTooWide, title, reason).harmful_if(is_harmful);
    Some(finding.on(context, constraint).propose(candidates::select_own_pods(context, constraint)))
}
