//! `max-skew-too-large`: a hard rule that would let every pod into one domain. It is a note where the
//! replica count is not written, since something else may then raise it.

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    let (size, max_skew) = (subject.size(), rule.constraint.max_skew);
    let is_shared = !subject.counted_by(rule, Kin::Foreign).is_empty();
    if !rule.constraint.hard || size < 2 || (max_skew as usize) < size || is_shared {
        return None;
    }
    let title = format!("maxSkew {max_skew} is too large to matter");
    let reason = format!(
        "All {size} pods of {} could share one {}, so the rule rejects no node. They are spread {}.",
        subject.name(),
        rule.level(),
        subject.spread(rule),
    );
    let concern = Concern::warning("max-skew-too-large", title, reason);
    let concern = concern.harmful_if(subject.workload.has_replicas).on(subject, rule);
    Some(concern.propose(remedy::set_max_skew(rule, 1)))
}
