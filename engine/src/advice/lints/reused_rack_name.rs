//! `reused-rack-name`: racks in different zones share a name, which makes them one domain.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    if !constraint.level().to_ascii_lowercase().contains("rack") {
        return None;
    }
    let (mut zone_of, mut reused) = (vec![None; constraint.domain_counts.counts.len()], Vec::new());
    for &node in context.open.iter().filter(|node| constraint.has_key(**node)) {
        let (Some(zone), domain) =
            (context.labels_of(node).get(keys::ZONE), domain_of(constraint, node))
        else {
            continue;
        };
        if *zone_of[domain as usize].get_or_insert(zone) != zone && !reused.contains(&domain) {
            reused.push(domain);
        }
    }
    reused.first()?;
    let reason = format!(
        "A domain is only a label's value. The nodes labelled {} are in more than one zone, and the constraint takes each name for one rack.",
        domain_names(constraint, &reused),
    );
    let finding =
        Finding::warning(Code::ReusedRackName, "rack names are reused across zones", reason)
            .hint("Put the zone into each rack's name.");
    Some(finding.on(context, constraint).nodes(context.nodes_in(constraint, &reused)))
}
