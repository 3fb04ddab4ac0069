//! `reused-rack-name`: racks in different zones share a name, which makes them one domain.

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    if !rule.level().to_ascii_lowercase().contains("rack") {
        return None;
    }
    let (mut zone_of, mut reused) = (vec![None; rule.tally.counts.len()], Vec::new());
    for &node in subject.open.iter().filter(|node| rule.has_key(**node)) {
        let (Some(zone), domain) = (subject.labels_of(node).get(keys::ZONE), domain_of(rule, node))
        else {
            continue;
        };
        if *zone_of[domain as usize].get_or_insert(zone) != zone && !reused.contains(&domain) {
            reused.push(domain);
        }
    }
    reused.first()?;
    let reason = format!(
        "A domain is only a label's value. The nodes labelled {} stand in more than one zone, and the rule takes each name for one rack.",
        domain_names(rule, &reused),
    );
    let concern =
        Concern::warning("reused-rack-name", "rack names are reused across zones", reason)
            .hint("Put the zone into each rack's name.");
    Some(concern.on(subject, rule).nodes(subject.nodes_in(rule, &reused)))
}
