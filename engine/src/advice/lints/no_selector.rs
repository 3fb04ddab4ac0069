//! `no-selector`: a constraint without a `labelSelector`, which matches no pod.

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    if rule.constraint.selector.is_some() {
        return None;
    }
    let title = format!("the {} rule has no labelSelector, so it spreads nothing", rule.level());
    let reason = format!(
        "A null labelSelector matches no pod, so every {} counts 0 and other scores decide. The pods are spread {}.",
        rule.level(),
        subject.spread(rule),
    );
    let concern = Concern::warning("no-selector", title, reason).on(subject, rule);
    Some(concern.propose(remedy::select_own_pods(subject, rule)))
}
