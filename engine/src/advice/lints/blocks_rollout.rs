//! `blocks-rollout`: a hard rule leaves the surge pod no node, and no old pod may go first.

use super::prelude::*;

pub fn check(subject: &Subject, drills: &Drills) -> Option<Concern> {
    let drill = drills.of(Exercise::Rollout).filter(|drill| drill.stuck.is_some())?;
    let title = format!("a rollout of {} gets stuck", subject.name());
    let concern = drill.blamed(subject, "blocks-rollout", title)?;
    Some(
        concern
            .hint("With maxUnavailable of at least 1, an old pod leaves first.")
            .propose(remedy::count_by_revision(subject)),
    )
}
