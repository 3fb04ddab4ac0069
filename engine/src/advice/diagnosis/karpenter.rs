//! Why Karpenter leaves pods Pending, and why it keeps a node that it could do without.

use crate::advice::context::LintContext;
use crate::advice::finding::Finding;
use crate::advice::fixes::CandidateFix;
use crate::advice::fixes::candidates::{self, list, map, text};
use crate::cluster::PodId;
use crate::controllers::{PendingTrap, kept_nodes, pending_trap};
use crate::model::{Code, Text, keys, words};

/// `by_scheduler` is the cause among the nodes that exist. It stands unless Karpenter has its own.
pub fn pending(context: &LintContext, pod: PodId, by_scheduler: Finding) -> Finding {
    match pending_trap(context.cluster, pod) {
        Some(PendingTrap::Limit { pool, span, sentence }) => {
            let reason = format!(
                "{sentence} Limits count the whole capacity of a pool's nodes, and not what pods request."
            );
            Finding::warning(
                Code::PoolAtLimit,
                format!("the NodePool {pool} is at its limit"),
                reason,
            )
            .at(Some(span))
            .hint("Raise spec.limits, or add a NodePool of lower weight for the overflow.")
        }
        Some(PendingTrap::Unreachable { key, domains, pods, others, is_exhausted }) => {
            let (level, names) = (keys::level(&key), words::list(&domains));
            let has = words::agree(domains.len(), "has", "have");
            let lack = if is_exhausted { "no capacity" } else { "no instance type for it" };
            let reason = format!(
                "Karpenter counts every {level} that some NodePool allows, even one that can get no node for the pod. So {names} keeps the minimum at {pods}, and it launches no more nodes in {}.",
                words::alternatives(&others),
            );
            let mut finding = Finding::warning(
                Code::ZoneNotOffered,
                format!("{level} {names} {has} {lack}"),
                reason,
            )
            .hint(format!("Keep the pod out of {names} with required node affinity."))
            .propose(keep_to(context, &key, &others));
            if let Some(constraint) = context.constraints().find(|own| own.spec.key == key) {
                finding = finding.on(context, constraint).propose(candidates::soften(constraint));
            }
            finding
        }
        Some(PendingTrap::Other { sentence }) if context.cluster.node_order.is_empty() => {
            Finding::warning(Code::NoNodeFits, "Karpenter can launch no node for it", sentence)
        }
        _ => by_scheduler,
    }
}

/// Only for a pod without required terms, since a new term would be an alternative to them.
fn keep_to(context: &LintContext, key: &str, domains: &[Text]) -> Option<CandidateFix> {
    let values = list(domains.iter().map(|own| text(own)).collect());
    let expression = map(vec![("key", text(key)), ("operator", text("In")), ("values", values)]);
    let terms = list(vec![map(vec![("matchExpressions", list(vec![expression]))])]);
    let path = [
        "affinity",
        "nodeAffinity",
        "requiredDuringSchedulingIgnoredDuringExecution",
        "nodeSelectorTerms",
    ];
    let has_none = context.class().spec.node_affinity.required.is_none();
    candidates::changing_fields(
        format!("Require {} {}", keys::level(key), words::alternatives(domains)),
        "The pods are spread over fewer domains",
        vec![candidates::of_spec(&path, Some(terms)).filter(|_| has_none)],
    )
}

pub fn never_removed(context: &LintContext) -> Option<Finding> {
    let (cluster, kept) = (context.cluster, kept_nodes(context.cluster, context.id));
    let first = kept.first()?;
    let nodes: Vec<_> = kept.iter().map(|own| own.node).collect();
    let title = format!("Karpenter can never remove {}", cluster.nodes_heading(&nodes));
    let reason = format!(
        "{} Otherwise Karpenter would remove or replace {}.",
        first.sentence,
        cluster.node_name(first.node)
    );
    let finding = Finding::warning(Code::NodeNeverRemoved, title, reason).harmful_if(kept.iter().any(|own| own.is_overdue))
        .hint("Let at least one disruption through, or give do-not-disrupt a duration such as 2h. Drift also goes ahead under a terminationGracePeriod.");
    Some(finding.at(first.span.or(Some(context.spec_line()))).nodes(nodes))
}
