//! The FailedScheduling text.

use std::collections::BTreeMap;

use super::Plan;
use super::framework::{NodeResults, PostFilterResult};
use crate::cluster::Cluster;

/// Upstream's `framework.FitError`.
pub struct FitError {
    pub message: String,
    /// Removing pods of lower priority would make room.
    pub would_preempt: bool,
}

impl FitError {
    pub(super) fn new(cluster: &Cluster, plan: &mut Plan, nodes: &NodeResults) -> Self {
        let stated = |message| Self { message, would_preempt: false };
        if nodes.is_empty() {
            return stated("no nodes available to schedule pods".into());
        }
        let mut message = match &plan.refusal {
            Some(reason) => format!("0/{} nodes are available: {reason}.", nodes.len()),
            None => histogram(nodes.len(), nodes.iter().flat_map(|(_, result)| result.reasons())),
        };
        let mut remarks = Vec::new();
        for plugin in plan.profile.post_filters.clone() {
            let post_filter = plan.plugins.post_filter(plugin);
            match post_filter(cluster, plan, nodes) {
                PostFilterResult::Unschedulable(remark) => remarks.push(remark),
                PostFilterResult::Error(error) => return stated(format!("{message} {error}")),
                PostFilterResult::WouldPreempt => return Self { message, would_preempt: true },
            }
        }
        if !remarks.is_empty() {
            message = format!("{message} {}", remarks.join(", "));
        }
        stated(message)
    }
}

/// The entries are sorted as text, counts included, so 10 comes before 2.
pub fn histogram(nodes: usize, reasons: impl IntoIterator<Item = String>) -> String {
    let mut counts = BTreeMap::<_, usize>::default();
    reasons.into_iter().for_each(|reason| *counts.entry(reason).or_default() += 1);
    let mut entries: Vec<_> =
        counts.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    entries.sort();
    format!("0/{nodes} nodes are available: {}.", entries.join(", "))
}
