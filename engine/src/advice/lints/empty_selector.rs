//! `empty-selector`: `labelSelector: {}`. Elsewhere that means every pod; here it counts none.

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    rule.constraint.selector.as_ref().filter(|selector| selector.is_empty())?;
    let title =
        format!("the {} rule's labelSelector is empty, so it spreads nothing", rule.level());
    let reason = format!(
        "The scheduler counts no pod for an empty selector. The pods are spread {}.",
        subject.spread(rule),
    );
    let concern = Concern::warning("empty-selector", title, reason).on(subject, rule);
    Some(concern.propose(remedy::select_own_pods(subject, rule)))
}
