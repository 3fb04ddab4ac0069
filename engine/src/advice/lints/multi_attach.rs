//! `multi-attach`: several replicas mount one ReadWriteOnce disk, which only one node can have.

use super::prelude::*;
use crate::model::Code;

pub fn check(context: &LintContext, _: &DisruptionChecks) -> Option<Finding> {
    let (cluster, size) = (context.cluster, context.size());
    let is_on_one_node = context.shared_key().is_some_and(|key| key == keys::HOSTNAME);
    if size < 2 || is_on_one_node || context.open.len() < 2 || context.workload.kind.is_bare() {
        return None;
    }
    let claim = context.common_disks().next()?;
    let waiting =
        context.placed.iter().find_map(|pod| Some((*pod, cluster.obstacle_to_start(*pod)?)));
    let reason = match waiting.filter(|(pod, _)| cluster.multi_attach(*pod).is_some()) {
        Some((pod, why)) => {
            format!("{} cannot start, because {why}.", cluster.pods_heading(&[pod]))
        }
        // Pods that run with it on several nodes show that it needs no attaching.
        None if context.fullest(keys::HOSTNAME)?.1 < context.placed.len() => return None,
        None => "They share a node now, and one that is placed on another cannot start.".into(),
    };
    let title =
        format!("the {size} pods of {} share the ReadWriteOnce disk {claim}", context.name());
    let own_claims = match context.workload.kind.has_ordinals() {
        true => "volumeClaimTemplates",
        false => "a StatefulSet",
    };
    let hint = format!(
        "Give each pod its own claim with {own_claims}, use a ReadWriteMany class, or run one replica."
    );
    Some(Finding::warning(Code::MultiAttach, title, reason).hint(hint))
}
