//! `quorum-at-risk`: one domain holds so many of a StatefulSet's pods that its loss leaves no majority.
//! It is a warning where an even spread would avoid that, and otherwise a note.

use super::prelude::*;
use crate::advice::resilience::outage;
use crate::model::Gather;

pub fn check(subject: &Subject, _: &Drills) -> Option<Concern> {
    let (size, placed) = (subject.size(), subject.placed.len());
    if subject.workload.kind != Kind::StatefulSet || size < 3 || placed < size {
        return None;
    }
    let breaks = |lost: usize| 2 * (size - lost) <= size;
    let at_level = |key: &'static str| {
        let (name, held) = subject.fullest(key).filter(|(_, held)| breaks(*held))?;
        let mut domains = outage::domains(subject.cluster, key);
        domains.retain(|domain| domain.nodes.iter().any(|node| subject.open.contains(node)));
        let count = Some(domains.len()).filter(|count| *count > 1)?;
        let domain = domains.into_iter().find(|domain| domain.name == *name)?;
        let is_avoidable = !breaks(size.div_ceil(count));
        let outlook = match is_avoidable {
            true => String::new(),
            false => format!(
                " No spread of {size} over {} avoids that.",
                words::count(count, &domain.level)
            ),
        };
        let title = format!("losing {name} breaks the quorum of {}", subject.name());
        let reason = format!(
            "It holds {held} of the {size} members, and a majority is {}.{outlook}",
            size / 2 + 1
        );
        let mut concern =
            Concern::warning("quorum-at-risk", title, reason).harmful_if(is_avoidable);
        if let Some(rule) = subject.rules().find(|rule| rule.constraint.key == key) {
            concern = concern
                .on(subject, rule)
                .propose(remedy::harden(rule))
                .propose(remedy::set_max_skew(rule, 1));
        }
        let concern = concern.shown_by(vec![domain.loss_command()]).nodes(domain.nodes);
        Some((is_avoidable, concern.propose(remedy::add_hard_rule(subject, key))))
    };
    let found: Vec<_> =
        [keys::HOSTNAME, keys::RACK, keys::ZONE].into_iter().filter_map(at_level).gather();
    found.into_iter().max_by_key(|(is_avoidable, _)| *is_avoidable).map(|(_, concern)| concern)
}
