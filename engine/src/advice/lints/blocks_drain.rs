//! `blocks-drain`: a hard constraint keeps a drained node's replacements Pending. It is a warning where a
//! budget then stops the drain itself.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, checks: &DisruptionChecks) -> Option<Finding> {
    let check = checks.of(Disruption::Drain)?;
    let finding =
        check.blamed(context, Code::BlocksDrain, format!("{} {}", check.name, check.problem()?))?;
    Some(finding.harmful_if(check.stuck.is_some()).propose(candidates::honor_taints(context)))
}
