//! `blocks-rollout`: a hard constraint leaves the surge pod no node, and no old pod may go first.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, checks: &DisruptionChecks) -> Option<Finding> {
    let check = checks.of(Disruption::Rollout).filter(|check| check.stuck.is_some())?;
    let title = format!("a rollout of {} gets stuck", context.name());
    let finding = check.blamed(context, Code::BlocksRollout, title)?;
    Some(
        finding
            .hint("With maxUnavailable of at least 1, an old pod leaves first.")
            .propose(candidates::count_by_revision(context)),
    )
}
