//! The FailedScheduling text.

use std::collections::BTreeMap;

use super::plugins::default_preemption;
use super::{Plan, Verdict};
use crate::cluster::{Cluster, NodeId};
use crate::model::Plugin;

pub struct Failure {
    pub message: String,
    /// Kubernetes would now evict pods of lower priority, which is not simulated.
    pub would_preempt: bool,
}

pub fn failure(cluster: &Cluster, plan: &mut Plan, verdicts: &[(NodeId, Verdict)]) -> Failure {
    let stated = |message| Failure { message, would_preempt: false };
    if verdicts.is_empty() {
        return stated("no nodes available to schedule pods".into());
    }
    let mut message = match &plan.refusal {
        Some(reason) => format!("0/{} nodes are available: {reason}.", verdicts.len()),
        None => {
            histogram(verdicts.len(), verdicts.iter().flat_map(|(_, verdict)| verdict.reasons()))
        }
    };
    let mut remarks = Vec::new();
    for plugin in plan.profile.post_filters.clone() {
        match plugin {
            // Its PreFilter never ran, so it fails on its missing state and ends the phase.
            Plugin::DynamicResources if plan.refusal.is_some() => {
                return stated(message + " not found");
            }
            Plugin::DynamicResources => remarks.push("no new claims to deallocate".to_owned()),
            _ if plan.class.spec.never_preempts => {
                remarks.push("preemption: not eligible due to preemptionPolicy=Never.".into())
            }
            _ => match default_preemption::obstacles(cluster, plan, verdicts) {
                Some(reasons) => {
                    remarks.push(format!("preemption: {}", histogram(verdicts.len(), reasons)))
                }
                None => return Failure { message, would_preempt: true },
            },
        }
    }
    if !remarks.is_empty() {
        message = format!("{message} {}", remarks.join(", "));
    }
    stated(message)
}

/// The entries are sorted as text, counts included, so 10 comes before 2.
fn histogram(nodes: usize, reasons: impl IntoIterator<Item = String>) -> String {
    let mut counts = BTreeMap::<_, usize>::default();
    reasons.into_iter().for_each(|reason| *counts.entry(reason).or_default() += 1);
    let mut entries: Vec<_> =
        counts.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    entries.sort();
    format!("0/{nodes} nodes are available: {}.", entries.join(", "))
}
