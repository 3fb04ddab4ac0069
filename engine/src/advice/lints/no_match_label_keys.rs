//! `no-match-label-keys`: a Deployment's rule counts old and new pods together during a rollout.

use super::prelude::*;
use crate::model::Strategy;

pub fn check(subject: &Subject, drills: &Drills) -> Option<Concern> {
    let (workload, key) = (subject.workload, subject.workload.revision_key);
    let overlaps =
        workload.kind == Kind::Deployment && workload.update.strategy == Strategy::RollingUpdate;
    let is_exposed = |rule: &&SpreadRule| {
        subject.is_counted(rule) && rule.domains.len() > 1 && !remedy::names(rule, key)
    };
    let rule = subject.rules().find(is_exposed).filter(|_| overlaps && subject.size() > 1)?;
    let mut reason = String::from("Old pods count towards the new pods' spread, and then leave.");
    let mut commands = Vec::new();
    if let Some(drill) = drills.of(Exercise::Rollout)
        && let Some(spread) = &drill.skewed
    {
        reason += &format!(
            " Simulated here, {} ends {spread}.",
            match drill.commands.len() {
                1 => "the first one".into(),
                count => format!("rollout {count}"),
            }
        );
        commands.clone_from(&drill.commands);
    }
    let concern = Concern::note(
        "no-match-label-keys",
        format!("a rollout can leave {} skewed", workload.name),
        reason,
    )
    .hint(format!("With matchLabelKeys: [{key}], each revision is counted alone."))
    .shown_by(commands);
    Some(concern.on(subject, rule).propose(remedy::count_by_revision(subject)))
}
