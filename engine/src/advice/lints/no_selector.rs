//! `no-selector`: a constraint without a `labelSelector`, which matches no pod.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    if constraint.spec.selector.is_some() {
        return None;
    }
    let title = format!(
        "the {} constraint has no labelSelector, so it spreads nothing",
        constraint.level()
    );
    let reason = format!(
        "A null labelSelector matches no pod, so every {} counts 0 and other scores decide. The pods are spread {}.",
        constraint.level(),
        context.spread(constraint),
    );
    let finding = Finding::warning(Code::NoSelector, title, reason).on(context, constraint);
    Some(finding.propose(candidates::select_own_pods(context, constraint)))
}
