//! `selector-misses-pods`: the selector does not match the pods that carry the constraint, as after
//! copying it from another workload.

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    let selector = rule.constraint.selector.as_ref().filter(|_| !subject.is_counted(rule))?;
    let others = subject.counted_by(rule, Kin::Foreign);
    let instead = match others.first() {
        Some(other) => {
            format!("those of {} instead", subject.cluster.workloads[other.workload].spec.name)
        }
        None => "nothing".into(),
    };
    let title =
        format!("the {} rule's selector misses {}'s own pods", rule.level(), subject.name());
    let reason = format!(
        "It asks for {selector}, which these pods do not match, so it counts {instead}. The pods are spread {}.",
        subject.spread(rule),
    );
    let concern = Concern::warning("selector-misses-pods", title, reason).on(subject, rule);
    Some(concern.propose(remedy::select_own_pods(subject, rule)))
}
