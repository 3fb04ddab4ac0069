//! `selector-too-wide`: the selector also catches another workload's pods. That may be meant, so it
//! is a warning only where it leaves the workload's own pods skewed or Pending.

use super::prelude::*;

pub fn check(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    let mut others = Vec::new();
    for shape in subject.counted_by(rule, Kin::Foreign) {
        let workload = &subject.cluster.workloads[shape.workload].spec;
        let name = match workload.name == *subject.name() {
            true => format!("pods labelled {}", shape.labels),
            false => workload.name.to_string(),
        };
        if !others.contains(&name) {
            others.push(name);
        }
    }
    others.first()?;
    let spread = subject.spread(rule);
    let title = format!(
        "the {} rule of {} also counts another workload's pods",
        rule.level(),
        subject.name()
    );
    let reason = format!(
        "Its selector also matches {}, so the rule evens out the sum. The workload's own pods are spread {spread}.",
        words::list(others),
    );
    let is_harmful = spread.skew() > rule.constraint.max_skew
        || rule.constraint.hard && !subject.pending.is_empty();
    let concern = Concern::warning("selector-too-wide", title, reason).harmful_if(is_harmful);
    Some(concern.on(subject, rule).propose(remedy::select_own_pods(subject, rule)))
}
