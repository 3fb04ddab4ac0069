//! `selector-misses-pods`: the selector does not match the pods that carry the constraint, as after
//! copying it from another workload.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    let selector = constraint.spec.selector.as_ref().filter(|_| !context.is_counted(constraint))?;
    // A constraint that leaders and workers share may be meant to count only one role.
    if context.workload.kind.has_groups()
        && !context.counted_by(constraint, Relation::Own).is_empty()
    {
        return None;
    }
    let others = context.counted_by(constraint, Relation::Foreign);
    let instead = match others.first() {
        Some(other) => {
            format!("those of {} instead", context.cluster.workloads[other.workload].spec.name)
        }
        None => "nothing".into(),
    };
    let title = format!(
        "the {} constraint's selector misses {}'s own pods",
        constraint.level(),
        context.name()
    );
    let reason = format!(
        "It asks for {selector}, which these pods do not match, so it counts {instead}. The pods are spread {}.",
        context.spread(constraint),
    );
    let finding = Finding::warning(Code::SelectorMissesPods, title, reason).on(context, constraint);
    Some(finding.propose(candidates::select_own_pods(context, constraint)))
}
