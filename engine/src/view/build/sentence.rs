//! The one sentence under a headline. The longer account is in `why`.

use std::collections::BTreeMap;

use super::constraints::leading;
use super::decision::Decision;
use crate::cluster::{Cluster, WorkloadId};
use crate::model::words;
use crate::scheduler::Rejection;

/// The first sentence of a longer text.
pub fn first_of(text: &str) -> String {
    text.split_inclusive(". ").next().unwrap_or_default().trim_end().into()
}

/// Where a hard constraint forbids the pod, if it does anywhere.
pub fn of_skew(Decision { plan, explanation, .. }: &Decision) -> Option<String> {
    plan.plugins.spread.hard.iter().enumerate().find_map(|(index, constraint)| {
        let forbidden = explanation.rejected().filter(|(_, why)| **why == Rejection::Skew(index));
        let skews: BTreeMap<_, _> = forbidden
            .map(|(node, _)| {
                (
                    constraint.domain_name(node),
                    constraint.skew_with_pod(constraint.domain_counts.at(node)),
                )
            })
            .collect();
        let (least, most) = (skews.values().min()?, skews.values().max()?);
        Some(format!(
            "{} {} it would make the skew {least}{}, and maxSkew is {}.",
            if constraint.level() == "host" { "On" } else { "In" },
            words::alternatives(skews.keys()),
            if most > least { " or more" } else { "" },
            constraint.spec.max_skew,
        ))
    })
}

/// `None` for a workload without whole groups.
pub fn of_groups(cluster: &Cluster, workload: WorkloadId) -> Option<String> {
    let ready = cluster.group_readiness(workload)?.ready.len();
    let all = words::count(cluster.whole_groups(workload).len(), "group");
    Some(format!("{ready} of {all} {} Ready.", words::agree(ready, "is", "are")))
}

/// How the pods stand against their leading constraint.
pub fn of_spread(Decision { cluster, plan, .. }: &Decision) -> String {
    let Some(constraint) =
        leading(plan.plugins.spread.constraints()).map(|(_, constraint)| constraint)
    else {
        return "No spread constraint applies.".into();
    };
    let (level, skew, max_skew) = (constraint.level(), constraint.skew(), constraint.spec.max_skew);
    match () {
        _ if cluster.node_order.is_empty() => "The cluster has no nodes.".into(),
        _ if constraint.domains.is_empty() => {
            format!("No node that counts has the label {}.", constraint.spec.key)
        }
        _ if constraint.position.is_none() => {
            format!("The {level} skew is {skew}, under the scheduler's default constraints.")
        }
        _ if constraint.incoming == 0 => {
            format!("The {level} constraint does not count these pods, so it does not spread them.")
        }
        _ if !constraint.spec.hard => {
            format!("The {level} skew is {skew}, and a soft constraint sets no limit on it.")
        }
        _ if skew > max_skew => format!(
            "The {level} skew is {skew}, which exceeds maxSkew {max_skew}: Kubernetes does not move pods that run."
        ),
        _ => format!("The {level} skew is {skew}, and maxSkew is {max_skew}."),
    }
}
