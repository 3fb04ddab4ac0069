//! `max-skew-too-large`: a hard constraint that would let every pod into one domain. It is a note where the
//! replica count is not written, since something else may then raise it.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    let (size, max_skew) = (context.size(), constraint.spec.max_skew);
    let is_shared = !context.counted_by(constraint, Relation::Foreign).is_empty();
    let autoscaler = context.cluster.referenced.replica_autoscalers.of(context.workload);
    let largest = autoscaler.map_or(size, |own| size.max(own.max as usize));
    if !constraint.spec.hard || size < 2 || (max_skew as usize) < largest || is_shared {
        return None;
    }
    let title = format!("maxSkew {max_skew} is too large to matter");
    let reason = format!(
        "All {size} pods of {} could share one {}, so the constraint rejects no node. They are spread {}.",
        context.name(),
        constraint.level(),
        context.spread(constraint),
    );
    let finding = Finding::warning(Code::MaxSkewTooLarge, title, reason);
    let finding = finding.harmful_if(context.workload.has_replicas).on(context, constraint);
    Some(finding.propose(candidates::set_max_skew(constraint, 1)))
}
