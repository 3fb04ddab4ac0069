//! Preemption's dry run, which the FailedScheduling text reports on. No victim is ever evicted.

use crate::cluster::{Cluster, NodeId, Presence};
use crate::scheduler::{Plan, Rejection, Verdict};

/// What stops preemption on each node, or `None` if it would work on one.
pub fn obstacles(
    cluster: &Cluster,
    plan: &mut Plan,
    verdicts: &[(NodeId, Verdict)],
) -> Option<Vec<String>> {
    let mut reasons = Vec::new();
    for (id, verdict) in verdicts {
        if !matches!(verdict, Verdict::Rejected(rejection) if rejection.preemption_might_help()) {
            reasons.push("Preemption is not helpful for scheduling".into());
            continue;
        }
        let presences =
            cluster.nodes[*id].pods.iter().filter_map(|pod| cluster.pods[*pod].status.presence());
        let victims: Vec<_> = presences
            .filter(|pod| cluster.classes[pod.class].class.priority < plan.class.priority)
            .collect();
        if victims.is_empty() {
            reasons.push("No preemption victims found for incoming pod".into());
        } else {
            reasons.extend(rejection_without(cluster, plan, *id, &victims)?.reasons());
        }
    }
    Some(reasons)
}

fn rejection_without(
    cluster: &Cluster,
    plan: &mut Plan,
    id: NodeId,
    victims: &[Presence],
) -> Option<Rejection> {
    let shift = |plan: &mut Plan, sign| {
        for tally in plan.tallies() {
            victims.iter().for_each(|victim| tally.adjust_for_preemption(cluster, *victim, sign));
        }
        plan.spread.find_minimums();
    };
    let mut load = cluster.nodes[id].load.clone();
    victims.iter().for_each(|victim| load.add(&cluster.classes[victim.class].class.spec, -1));
    shift(plan, -1);
    let rejection = plan.rejections(id, &cluster.nodes[id].node, &load).next();
    shift(plan, 1);
    rejection
}
