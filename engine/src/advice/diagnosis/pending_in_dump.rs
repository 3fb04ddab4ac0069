//! A pod that is Pending in the dumped cluster, although this run finds a node for it.

use crate::advice::context::LintContext;
use crate::advice::finding::Finding;
use crate::cluster::LivePod;
use crate::model::{Code, Span, words};
use crate::scheduler::reported;
use crate::simulation::Run;

pub fn diagnose(run: &Run, context: &LintContext) -> Option<Finding> {
    let cluster = context.cluster;
    let was_pending = |pod: &&LivePod| {
        pod.facts.is_stored && (1..=run.placement_steps).contains(&pod.status.decided_at)
    };
    let placed = context.placed.iter().map(|pod| &cluster.pods[*pod]);
    let pods: Vec<_> = placed.filter(was_pending).collect();
    let (first, count) = (pods.first()?, pods.len());
    let is_own = |at: Span| pods.iter().any(|pod| pod.facts.lines.spec.start == at.start);
    let mut reported = run.own_diagnostics().iter().filter(|own| own.code == Code::ReportedCause);
    if reported.any(|own| own.location.is_some_and(is_own)) {
        return None;
    }
    let nodes: Vec<_> = first.status.node.into_iter().collect();
    let account = match &first.facts.recorded_message {
        Some(message) => {
            format!("Its Unschedulable condition says: {}", reported::verdict(message))
        }
        None => "The dump gives no cause. The scheduler may not have tried it yet.".into(),
    };
    let (name, verb) = (context.name(), words::agree(count, "is", "are"));
    let title = format!("{} of {name} {verb} Pending in the dump", words::count(count, "pod"));
    let reason = format!(
        "This run places {} on {}. {account}",
        first.facts.name,
        context.node_names(&nodes)
    );
    let spec = first.facts.lines.spec;
    let finding = Finding::warning(Code::PendingInDump, title, reason)
        .at(Some(Span { end: spec.end.min(spec.start + "spec".len() as u32), ..spec }))
        .hint("If it is still Pending in the cluster, the cause is not in the input.");
    Some(Finding { step: Some(first.status.decided_at), ..finding.nodes(nodes) })
}
