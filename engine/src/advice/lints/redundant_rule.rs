//! `redundant-rule`: a hard rule over the same domains and pods already decides all that this one could.

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    let stronger = subject.rules().find(|other| {
        let is_mutual = implies(subject, rule, other);
        implies(subject, other, rule) && (!is_mutual || other.position < rule.position)
    })?;
    let title = format!(
        "the {} {} rule adds nothing",
        if rule.constraint.hard { "hard" } else { "soft" },
        rule.level()
    );
    let sameness = match stronger.constraint.key == rule.constraint.key {
        true => String::new(),
        false => format!(
            "In this cluster each {} has the same nodes as one {}. ",
            rule.level(),
            stronger.level()
        ),
    };
    let reason = format!(
        "{sameness}The hard {} rule already holds the same pods at least as even.",
        stronger.level()
    );
    Some(Concern::note("redundant-rule", title, reason).on(subject, rule).on(subject, stronger))
}

/// Under a hard maxSkew of 1 all feasible domains hold equally many, so a soft rule has no choice to make.
fn implies(subject: &Subject, strong: &SpreadRule, weak: &SpreadRule) -> bool {
    let (one, other) = (&strong.constraint, &weak.constraint);
    let is_as_strict = match other.hard {
        true => one.max_skew <= other.max_skew && one.min_domains >= other.min_domains,
        false => one.max_skew == 1,
    };
    one.hard
        && is_as_strict
        && one.selector == other.selector
        && (one.honors_affinity, one.honors_taints) == (other.honors_affinity, other.honors_taints)
        && has_same_domains(subject, strong, weak)
}

fn has_same_domains(subject: &Subject, one: &SpreadRule, other: &SpreadRule) -> bool {
    let mut partner = vec![None; one.tally.counts.len()];
    let keeps_company = |node: &_| {
        let domain = domain_of(other, *node);
        !one.tally.counted[*node]
            || *partner[domain_of(one, *node) as usize].get_or_insert(domain) == domain
    };
    one.domains.len() == other.domains.len() && subject.cluster.node_order.iter().all(keeps_company)
}
