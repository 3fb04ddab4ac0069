//! `not-a-cap`: pods share a node under a hard host rule, which is often taken for "one pod a node".

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    let (constraint, spread) = (&rule.constraint, subject.spread(rule));
    let looks_like_cap =
        constraint.hard && constraint.key == keys::HOSTNAME && constraint.max_skew == 1;
    if !looks_like_cap || spread.most() < 2 || spread.fewest() == 0 || !subject.pending.is_empty() {
        return None;
    }
    let reason = format!(
        "maxSkew limits the difference between nodes, not the pods on one. Once every node has a pod they double up: {spread}."
    );
    let concern = Concern::note("not-a-cap", "maxSkew 1 is not a cap of one pod a node", reason)
        .hint("For at most one a node, use required pod anti-affinity, or a minDomains above the number of nodes.");
    Some(
        concern
            .on(subject, rule)
            .nodes(subject.nodes_in(rule, &spread.domains_with(spread.most()))),
    )
}
