//! `missing-on-nodes`: a `topologyKey` that no node has.

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    let nodes = &subject.cluster.node_order;
    if nodes.is_empty() || nodes.iter().any(|node| rule.has_key(*node)) {
        return None;
    }
    let reason = match rule.constraint.hard {
        true => "A hard rule rejects every node that lacks its key, so no new pod can be placed.",
        false => {
            "A node that lacks the key of one soft rule is scored by none of them, and the scheduler's default spreading is off as well."
        }
    };
    let title = format!("no node has the label {}", rule.constraint.key);
    let concern = Concern::warning("missing-on-nodes", title, reason.into()).on(subject, rule);
    Some(concern.propose(remedy::similar_key(subject, rule)))
}
