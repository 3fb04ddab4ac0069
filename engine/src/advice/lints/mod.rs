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

use super::concern::Concern;
use super::drills::Drills;
use super::subject::Subject;
use crate::scheduler::SpreadRule;

type RuleLint = fn(&Subject, &SpreadRule) -> Option<Concern>;
type WorkloadLint = fn(&Subject, &Drills) -> Option<Concern>;

/// Each says that a rule does nothing, so the first to fire is all there is to say of it.
const OF_IDLE_RULES: [RuleLint; 6] = [
    no_selector::check,
    empty_selector::check,
    selector_misses_pods::check,
    missing_on_nodes::check,
    one_domain::check,
    max_skew_too_large::check,
];

const OF_WORKING_RULES: [RuleLint; 6] = [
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

pub fn check(subject: &Subject, drills: &Drills) -> Vec<Concern> {
    let mut concerns = Vec::new();
    for rule in subject.rules() {
        match OF_IDLE_RULES.iter().find_map(|lint| lint(subject, rule)) {
            Some(concern) => concerns.push(concern),
            None => concerns.extend(OF_WORKING_RULES.iter().filter_map(|lint| lint(subject, rule))),
        }
    }
    concerns.extend(OF_WORKLOADS.iter().filter_map(|lint| lint(subject, drills)));
    concerns
}

/// What every lint's file takes.
mod prelude {
    pub use crate::advice::concern::Concern;
    pub use crate::advice::drills::{Drills, Exercise};
    pub use crate::advice::fixes::remedy;
    pub use crate::advice::subject::{Kin, Subject, domain_names, domain_of};
    pub use crate::model::{Kind, keys, words};
    pub use crate::scheduler::SpreadRule;
}
