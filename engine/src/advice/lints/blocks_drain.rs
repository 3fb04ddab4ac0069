//! `blocks-drain`: a drained node's replacements stay Pending. It is a warning where a budget then stops
//! the drain itself, and otherwise a note if a hard constraint is the cause.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, checks: &DisruptionChecks) -> Option<Finding> {
    let check = checks.of(Disruption::Drain)?;
    let title = format!("{} {}", check.name, check.problem()?);
    let finding = match check.stuck {
        Some(_) => {
            check.explained(context, Code::BlocksDrain, format!("{title} at {}", context.name()))?
        }
        None => check.blamed(context, Code::BlocksDrain, title)?.harmful_if(false),
    };
    Some(finding.propose(candidates::honor_taints(context)))
}
