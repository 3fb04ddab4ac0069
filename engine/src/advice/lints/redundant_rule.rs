//! `redundant-rule`: a hard constraint over the same domains and pods already decides all that this one could.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    let stronger = context.constraints().find(|other| {
        let is_mutual = implies(context, constraint, other);
        implies(context, other, constraint) && (!is_mutual || other.position < constraint.position)
    })?;
    let title = format!(
        "the {} {} constraint adds nothing",
        if constraint.spec.hard { "hard" } else { "soft" },
        constraint.level()
    );
    let sameness = match stronger.spec.key == constraint.spec.key {
        true => String::new(),
        false => format!(
            "In this cluster each {} has the same nodes as one {}. ",
            constraint.level(),
            stronger.level()
        ),
    };
    let reason = format!(
        "{sameness}The hard {} constraint already keeps the same pods at least as even.",
        stronger.level()
    );
    Some(
        Finding::note(Code::RedundantRule, title, reason)
            .on(context, constraint)
            .on(context, stronger),
    )
}

/// Under a hard maxSkew of 1 all feasible domains hold equally many, so a soft constraint has no choice to make.
fn implies(context: &LintContext, strong: &SpreadConstraint, weak: &SpreadConstraint) -> bool {
    let (one, other) = (&strong.spec, &weak.spec);
    let is_as_strict = match other.hard {
        true => one.max_skew <= other.max_skew && one.min_domains >= other.min_domains,
        false => one.max_skew == 1,
    };
    one.hard
        && is_as_strict
        && one.selector == other.selector
        && (one.honors_affinity, one.honors_taints) == (other.honors_affinity, other.honors_taints)
        && has_same_domains(context, strong, weak)
}

fn has_same_domains(
    context: &LintContext,
    one: &SpreadConstraint,
    other: &SpreadConstraint,
) -> bool {
    let mut partner = vec![None; one.domain_counts.counts.len()];
    let keeps_company = |node: &_| {
        let domain = domain_of(other, *node);
        !one.domain_counts.counted[*node]
            || *partner[domain_of(one, *node) as usize].get_or_insert(domain) == domain
    };
    one.domains.len() == other.domains.len() && context.cluster.node_order.iter().all(keeps_company)
}
