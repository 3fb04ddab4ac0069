//! `quorum-at-risk`: one domain holds so many of a quorum's members that its loss leaves no majority.
//! It is a warning where an even spread would avoid that, and otherwise a note.

use super::prelude::*;
use crate::advice::resilience::outage;
use crate::model::Code;

pub fn check(context: &LintContext, _: &DisruptionChecks) -> Option<Finding> {
    let (size, placed) = (context.size(), context.placed.len());
    if !context.cluster.has_quorum(context.id) || size < 3 || placed < size {
        return None;
    }
    let breaks = |lost: usize| 2 * (size - lost) <= size;
    let at_level = |key: &'static str| {
        let (name, held) = context.fullest(key).filter(|(_, held)| breaks(*held))?;
        let mut domains = outage::domains(context.cluster, key);
        domains.retain(|domain| domain.nodes.iter().any(|node| context.open.contains(node)));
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
        let title = format!("losing {name} breaks the quorum of {}", context.name());
        let reason = format!(
            "It holds {held} of the {size} members, and a majority is {}.{outlook}",
            size / 2 + 1
        );
        let mut finding =
            Finding::warning(Code::QuorumAtRisk, title, reason).harmful_if(is_avoidable);
        if let Some(constraint) = context.constraints().find(|own| own.spec.key == key) {
            finding = finding.on(context, constraint);
        }
        finding.candidates = candidates::spreading(context, key);
        let finding = finding.across(key).shown_by(vec![domain.loss_command()]);
        Some((is_avoidable, finding.nodes(domain.nodes)))
    };
    let found: Vec<_> =
        [keys::HOSTNAME, keys::RACK, keys::ZONE].into_iter().filter_map(at_level).collect();
    found.into_iter().max_by_key(|(is_avoidable, _)| *is_avoidable).map(|(_, finding)| finding)
}
