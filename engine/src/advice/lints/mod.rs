//! Lints that know the cluster. Each file is one code, with an entry in `docs/lints.md`.

mod all_in_one_domain;
mod blocks_drain;
mod blocks_rollout;
mod budget_never_allows;
mod budgets_overlap;
mod empty_selector;
mod groups_share_a_zone;
mod immediate_binding;
mod incomplete_check;
mod max_skew_too_large;
mod missing_on_nodes;
mod multi_attach;
mod no_budget;
mod no_match_label_keys;
mod no_request_to_measure;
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

pub use incomplete_check::unexamined;

use super::context::LintContext;
use super::disruption_checks::DisruptionChecks;
use super::finding::Finding;
use crate::model::Provenance;
use crate::scheduler::SpreadConstraint;

type ConstraintLint = fn(&LintContext, &SpreadConstraint) -> Option<Finding>;
type WorkloadLint = fn(&LintContext, &DisruptionChecks) -> Option<Finding>;

/// Each says that a constraint does nothing, so the first to fire is all there is to say of it.
const OF_IDLE_CONSTRAINTS: &[ConstraintLint] = &[
    no_selector::check,
    empty_selector::check,
    selector_misses_pods::check,
    missing_on_nodes::check,
    one_domain::check,
    max_skew_too_large::check,
];

const OF_WORKING_CONSTRAINTS: &[ConstraintLint] = &[
    selector_too_wide::check,
    partly_labelled::check,
    reused_rack_name::check,
    unknown_label_key::check,
    redundant_rule::check,
    not_a_cap::check,
    immediate_binding::check,
];

/// Each with whether it needs the whole manifests: a chart or an operator may add a budget, and
/// decides how pods are replaced.
const OF_WORKLOADS: &[(WorkloadLint, bool)] = &[
    (budget_never_allows::check, false),
    (budgets_overlap::check, false),
    (multi_attach::check, false),
    (quorum_at_risk::check, false),
    (all_in_one_domain::check, false),
    (groups_share_a_zone::check, false),
    (blocks_rollout::check, true),
    (no_match_label_keys::check, true),
    (blocks_drain::check, false),
    (pending_in_outage::check, false),
    (no_budget::check, true),
    (no_request_to_measure::check, true),
    (incomplete_check::check, true),
];

/// A DaemonSet has its pods where the nodes are, so only its rollout is of interest.
const OF_DAEMON_SETS: &[WorkloadLint] = &[blocks_rollout::check, incomplete_check::check];

pub fn check(context: &LintContext, checks: &DisruptionChecks) -> Vec<Finding> {
    if context.workload.kind.is_one_per_node() {
        return OF_DAEMON_SETS.iter().filter_map(|lint| lint(context, checks)).collect();
    }
    let mut findings = Vec::new();
    for constraint in context.constraints() {
        match OF_IDLE_CONSTRAINTS.iter().find_map(|lint| lint(context, constraint)) {
            Some(finding) => findings.push(finding),
            None => findings
                .extend(OF_WORKING_CONSTRAINTS.iter().filter_map(|lint| lint(context, constraint))),
        }
    }
    let applies = |needs_manifests: bool| match context.workload.provenance {
        Provenance::Manifest => true,
        Provenance::Settings => !needs_manifests,
        Provenance::Hook => false,
    };
    let lints = OF_WORKLOADS.iter().filter(|(_, needs_manifests)| applies(*needs_manifests));
    findings.extend(lints.filter_map(|(lint, _)| lint(context, checks)));
    merge_repeats(findings)
}

/// What is true of several constraints is said once, with the lines of each.
fn merge_repeats(findings: Vec<Finding>) -> Vec<Finding> {
    let mut merged = Vec::<Finding>::new();
    for new in findings {
        let is_same = |held: &&mut Finding| {
            held.diagnostic.message == new.diagnostic.message && held.reason == new.reason
        };
        match merged.iter_mut().find(is_same) {
            Some(held) => {
                held.related.extend(new.diagnostic.location);
                held.candidates.extend(new.candidates);
            }
            None => merged.push(new),
        }
    }
    merged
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
