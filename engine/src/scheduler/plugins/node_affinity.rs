use std::collections::BTreeSet;

use crate::model::{Node, NodeTerm, Operator, PodSpec, Profile, Text};
use crate::scheduler::Rejection;

pub const CONFLICT: &str = "pod affinity terms conflict";

/// The only nodes worth filtering, if every required term names its nodes.
pub fn named_nodes(spec: &PodSpec) -> Option<BTreeSet<Text>> {
    let of_term = |term: &NodeTerm| {
        let lists = term.name.0.iter().filter(|field| field.operator == Operator::In);
        lists
            .map(|field| field.values.iter().cloned().collect::<BTreeSet<_>>())
            .reduce(|all, next| all.into_iter().filter(|name| next.contains(name)).collect())
    };
    let each: Option<Vec<_>> = spec.node_affinity.required.as_ref()?.iter().map(of_term).collect();
    Some(each?.into_iter().flatten().collect())
}

pub fn filter(spec: &PodSpec, profile: &Profile, node: &Node) -> Option<Rejection> {
    if !profile.added_affinity.allows(node) {
        return Some(Rejection::UnselectedByProfile);
    }
    (!spec.selects(node)).then_some(Rejection::Unselected)
}

pub fn has_preferences(spec: &PodSpec, profile: &Profile) -> bool {
    !spec.node_affinity.preferred.is_empty() || !profile.added_affinity.preferred.is_empty()
}

/// The raw score.
pub fn preference(spec: &PodSpec, profile: &Profile, node: &Node) -> i32 {
    (spec.node_affinity.preference_for(node) + profile.added_affinity.preference_for(node)) as i32
}
