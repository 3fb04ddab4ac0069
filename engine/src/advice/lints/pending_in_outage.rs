//! `pending-in-outage`: a hard constraint keeps the replacements of a lost domain's pods Pending. Waiting
//! keeps the spread even for the domain's return, so it is a trade-off.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, checks: &DisruptionChecks) -> Option<Finding> {
    let check = checks.of(Disruption::Loss)?;
    let finding = check.blamed(
        context,
        Code::PendingInOutage,
        format!("{} {}", check.name, check.problem()?),
    )?;
    let told_of_drain = checks.of(Disruption::Drain).and_then(|drain| drain.cause.as_ref());
    if told_of_drain.is_some_and(|own| own.is_by_constraint && own.constraint == finding.constraint)
    {
        return None;
    }
    Some(finding.harmful_if(false).propose(candidates::honor_taints(context)))
}
