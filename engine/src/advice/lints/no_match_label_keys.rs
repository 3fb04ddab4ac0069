//! `no-match-label-keys`: a Deployment's constraint counts old and new pods together during a rollout.

use super::prelude::*;
use crate::model::{Code, Strategy};

pub fn check(context: &LintContext, checks: &DisruptionChecks) -> Option<Finding> {
    let (workload, key) = (context.workload, context.workload.revision_key);
    let overlaps = context.can_surge()
        && context.class().labels.has(key)
        && workload.update.strategy == Strategy::RollingUpdate;
    let is_exposed = |constraint: &&SpreadConstraint| {
        context.is_counted(constraint)
            && constraint.domains.len() > 1
            && !candidates::names(constraint, key)
    };
    let constraint =
        context.constraints().find(is_exposed).filter(|_| overlaps && context.size() > 1)?;
    let mut reason = String::from("Old pods count towards the new pods' spread, and then leave.");
    let mut commands = Vec::new();
    if let Some(check) = checks.of(Disruption::Rollout)
        && let Some(spread) = &check.skewed
    {
        reason += &format!(
            " Simulated here, {} ends {spread}.",
            match check.commands.len() {
                1 => "the first one".into(),
                count => format!("rollout {count}"),
            }
        );
        commands.clone_from(&check.commands);
    }
    let finding = Finding::note(
        Code::NoMatchLabelKeys,
        format!("a rollout can leave {} skewed", workload.name),
        reason,
    )
    .hint(format!("With matchLabelKeys: [{key}], each revision is counted alone."))
    .shown_by(commands);
    Some(finding.on(context, constraint).propose(candidates::count_by_revision(context)))
}
