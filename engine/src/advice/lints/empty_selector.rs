//! `empty-selector`: `labelSelector: {}`. Elsewhere that means every pod; here it counts none.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    constraint.spec.selector.as_ref().filter(|selector| selector.is_empty())?;
    let title = format!(
        "the {} constraint's labelSelector is empty, so it spreads nothing",
        constraint.level()
    );
    let reason = format!(
        "The scheduler counts no pod for an empty selector. The pods are spread {}.",
        context.spread(constraint),
    );
    let finding = Finding::warning(Code::EmptySelector, title, reason).on(context, constraint);
    Some(finding.propose(candidates::select_own_pods(context, constraint)))
}
