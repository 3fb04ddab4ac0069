//! Lints that know the cluster. Each file is one code, with an entry in `docs/lints.md`.

mod blocks_drain;
mod blocks_rollout;
mod budget_never_allows;
mod budgets_overlap;
mod empty_selector;
mod max_skew_too_large;
mod missing_on_nodes;
mod no_budget;
mod no_match_label_keys;
mod no_selector;
mod not_a_cap;
mod one_domain;
mod partly_labelled;
mod pending_in_outage;
mod quorum_at_risk;
mod redundant_rule;
mod reused_rack_name;
mod selector_misses_pods;
mod selector_too_wide;
mod unknown_label_key;

use super::context::LintContext;
use super::disruption_checks::DisruptionChecks;
use super::finding::Finding;
use crate::scheduler::SpreadConstraint;

type ConstraintLint = fn(&LintContext, &SpreadConstraint) -> Option<Finding>;
type WorkloadLint = fn(&LintContext, &DisruptionChecks) -> Option<Finding>;

/// Each says that a constraint does nothing, so the first to fire is all there is to say of it.
const OF_IDLE_CONSTRAINTS: [ConstraintLint; 6] = [
    no_selector::check,
    empty_selector::check,
    selector_misses_pods::check,
    missing_on_nodes::check,
    one_domain::check,
    max_skew_too_large::check,
];

const OF_WORKING_CONSTRAINTS: [ConstraintLint; 6] = [
    selector_too_wide::check,
    partly_labelled::check,
    reused_rack_name::check,
    unknown_label_key::check,
    redundant_rule::check,
    not_a_cap::check,
];

const OF_WORKLOADS: [WorkloadLint; 8] = [
    budget_never_allows::check,
    budgets_overlap::check,
    quorum_at_risk::check,
    blocks_rollout::check,
    no_match_label_keys::check,
    blocks_drain::check,
    pending_in_outage::check,
    no_budget::check,
];

pub fn check(context: &LintContext, checks: &DisruptionChecks) -> Vec<Finding> {
    let mut findings = Vec::new();
    for constraint in context.constraints() {
        match OF_IDLE_CONSTRAINTS.iter().find_map(|lint| lint(context, constraint)) {
            Some(finding) => findings.push(finding),
            None => findings
                .extend(OF_WORKING_CONSTRAINTS.iter().filter_map(|lint| lint(context, constraint))),
        }
    }
    findings.extend(OF_WORKLOADS.iter().filter_map(|lint| lint(context, checks)));
    findings
}

/// What every lint's file takes.
mod prelude {
    pub use crate::advice::context::{LintContext, Relation, domain_names, domain_of};
    pub use crate::advice::disruption_checks::{Disruption, DisruptionChecks};
    pub use crate::advice::finding::Finding;
    pub use crate::advice::fixes::candidates;
    pub use crate::model::{keys, words};
    pub use crate::scheduler::SpreadConstraint;
}
