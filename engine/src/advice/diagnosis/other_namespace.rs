//! Pods that match a rule's selector from another namespace, which it never counts.

use crate::advice::concern::Concern;
use crate::advice::subject::Subject;
use crate::model::words;
use crate::scheduler::SpreadRule;

pub fn diagnose(subject: &Subject, rule: &SpreadRule) -> Option<Concern> {
    let own = &subject.shape().namespace;
    let (mut pods, mut namespaces) = (subject.pods_under(rule), Vec::new());
    for live in subject.selected_by(rule).into_iter().filter(|live| live.shape.namespace != *own) {
        pods.extend(subject.cluster.active(&live.members));
        if !namespaces.contains(&&live.shape.namespace) {
            namespaces.push(&live.shape.namespace);
        }
    }
    let together = subject.spread_of(rule, &pods);
    if together.skew() <= rule.constraint.max_skew.max(subject.spread(rule).skew()) {
        return None;
    }
    let title = format!("pods in another namespace are not counted for {}", subject.name());
    let reason = format!(
        "Pods in {} match the selector, but a rule counts only its own namespace, {own}. Together they are spread {together} by {}.",
        words::list(namespaces),
        rule.level(),
    );
    let concern = Concern::note("other-namespace", title, reason)
        .hint("To spread them together, use one namespace, or pod anti-affinity with a namespaceSelector.");
    let fullest = subject.nodes_in(rule, &together.domains_with(together.most()));
    Some(concern.on(subject, rule).nodes(fullest))
}
