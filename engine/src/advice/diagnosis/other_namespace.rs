//! Pods that match a constraint's selector from another namespace, which it never counts.

use crate::advice::context::LintContext;
use crate::advice::finding::Finding;
use crate::model::{Code, words};
use crate::scheduler::SpreadConstraint;

pub fn diagnose(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    let own = &context.class().namespace;
    let (mut pods, mut namespaces) = (context.pods_under(constraint), Vec::new());
    for live in
        context.selected_by(constraint).into_iter().filter(|live| live.class.namespace != *own)
    {
        pods.extend(context.cluster.active(&live.members));
        if !namespaces.contains(&&live.class.namespace) {
            namespaces.push(&live.class.namespace);
        }
    }
    let together = context.spread_of(constraint, &pods);
    if together.skew() <= constraint.spec.max_skew.max(context.spread(constraint).skew()) {
        return None;
    }
    let title = format!("pods in another namespace are not counted for {}", context.name());
    let reason = format!(
        "Pods in {} match the selector, but a constraint counts only its own namespace, {own}. Together they are spread {together} by {}.",
        words::list(namespaces),
        constraint.level(),
    );
    let finding = Finding::note(Code::OtherNamespace, title, reason)
        .hint("To spread them together, use one namespace, or pod anti-affinity with a namespaceSelector.");
    let fullest = context.nodes_in(constraint, &together.domains_with(together.most()));
    Some(finding.on(context, constraint).nodes(fullest))
}
