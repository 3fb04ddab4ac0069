//! `not-a-cap`: pods share a node under a hard host constraint, which is often taken for "one pod a node".

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    let (spec, spread) = (&constraint.spec, context.spread(constraint));
    let looks_like_cap = spec.hard && spec.key == keys::HOSTNAME && spec.max_skew == 1;
    if !looks_like_cap || spread.most() < 2 || spread.fewest() == 0 || !context.pending.is_empty() {
        return None;
    }
    let reason = format!(
        "maxSkew limits the difference between nodes, not the pods on one. Once every node has a pod they share nodes: {spread}."
    );
    let finding = Finding::note(Code::NotACap, "maxSkew 1 is not a limit of one pod per node", reason)
        .hint("For at most one a node, use required pod anti-affinity, or a minDomains above the number of nodes.");
    Some(
        finding
            .on(context, constraint)
            .nodes(context.nodes_in(constraint, &spread.domains_with(spread.most()))),
    )
}
