//! `missing-on-nodes`: a `topologyKey` that no node has.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    let nodes = &context.cluster.node_order;
    if nodes.is_empty() || nodes.iter().any(|node| constraint.has_key(*node)) {
        return None;
    }
    let reason = match constraint.spec.hard {
        true => {
            "A hard constraint rejects every node that lacks its key, so no new pod can be placed."
        }
        false => {
            "A node that lacks the key of one soft constraint is scored by none of them, and the scheduler's default spreading is off as well."
        }
    };
    let title = format!("no node has the label {}", constraint.spec.key);
    let finding =
        Finding::warning(Code::MissingOnNodes, title, reason.into()).on(context, constraint);
    Some(finding.propose(candidates::similar_key(context, constraint)))
}
