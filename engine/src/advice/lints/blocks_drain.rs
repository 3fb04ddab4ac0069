//! `blocks-drain`: a hard rule keeps a drained node's replacements Pending. It is a warning where a
//! budget then stops the drain itself.

use super::prelude::*;

pub fn check(subject: &Subject, drills: &Drills) -> Option<Concern> {
    let drill = drills.of(Exercise::Drain)?;
    let concern =
        drill.blamed(subject, "blocks-drain", format!("{} {}", drill.name, drill.trouble()?))?;
    Some(concern.harmful_if(drill.stuck.is_some()).propose(remedy::honor_taints(subject)))
}
