//! `pending-in-outage`: a hard rule keeps the replacements of a lost domain's pods Pending. Waiting
//! keeps the spread even for the domain's return, so it is a trade-off.

use super::prelude::*;

pub fn check(subject: &Subject, drills: &Drills) -> Option<Concern> {
    let drill = drills.of(Exercise::Loss)?;
    let concern = drill.blamed(
        subject,
        "pending-in-outage",
        format!("{} {}", drill.name, drill.trouble()?),
    )?;
    let told_of_drain = drills.of(Exercise::Drain).and_then(|drain| drain.blame.as_ref());
    if told_of_drain.is_some_and(|(rule, _)| *rule == concern.rule) {
        return None;
    }
    Some(concern.harmful_if(false).propose(remedy::honor_taints(subject)))
}
