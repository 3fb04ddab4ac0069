//! Whether a workload has so much room that a trial cannot go badly, or so little that chance decides.

use crate::advice::context::{LintContext, domain_of};
use crate::cluster::NodeId;
use crate::model::{PodTerm, TermRole, keys};
use crate::scheduler::SpreadConstraint;

/// False only where a second copy of the workload fits beside the first, wherever its one hard
/// constraint sends the pods. Pods that are replaced in place leave nothing to chance.
pub fn is_tight(context: &LintContext) -> bool {
    if !context.can_surge() {
        return false;
    }
    if has_entangled_constraints(context) || context.common_disks().next().is_some() {
        return true;
    }
    let (size, rooms) =
        (context.size(), context.open.iter().map(|node| (*node, room(context, *node))));
    // Old and new pods together are at most twice the size, and are spread within maxSkew.
    let needed = hard_constraint(context).map_or(size, |constraint| {
        let share = (2 * size).div_ceil(constraint.domains.len().max(1));
        size.min(share + constraint.spec.max_skew as usize)
    });
    let by_domain = sums_by_domain(context, rooms);
    by_domain.iter().sum::<usize>() < size || by_domain.iter().any(|room| *room < needed)
}

/// Whether the node's pods of this workload are sure to find other nodes. Each pod that leaves the
/// node can fill one other, so every domain needs as many nodes with room as there are such pods.
pub fn has_room_without(context: &LintContext, drained: NodeId) -> bool {
    let leaving = context.cluster.nodes[drained].pods.len();
    let spare = context.open.iter().filter(|node| **node != drained);
    let spare = spare.map(|node| (*node, room(context, *node).min(1)));
    context.class().claim_keys().next().is_none()
        && !has_entangled_constraints(context)
        && sums_by_domain(context, spare).iter().all(|nodes| *nodes >= leaving)
}

/// Whether room alone does not tell where a pod may go.
fn has_entangled_constraints(context: &LintContext) -> bool {
    let hard = &context.plan.plugins.spread.hard;
    let binds_domains = |term: &PodTerm| match term.role {
        TermRole::RequiredAffinity => true,
        TermRole::RequiredAntiAffinity => term.key != keys::HOSTNAME,
        TermRole::Preferred(_) => false,
    };
    hard.len() > 1
        || hard.iter().any(SpreadConstraint::lacks_domains)
        || context.class().spec.pod_terms.iter().any(binds_domains)
}

fn hard_constraint<'a>(context: &'a LintContext) -> Option<&'a SpreadConstraint> {
    context.plan.plugins.spread.hard.first()
}

/// One sum for each eligible domain of the hard constraint or, without one, for the whole cluster.
fn sums_by_domain(
    context: &LintContext,
    amounts: impl Iterator<Item = (NodeId, usize)>,
) -> Vec<usize> {
    let Some(constraint) = hard_constraint(context) else {
        return vec![amounts.map(|(_, amount)| amount).sum()];
    };
    let mut sums = vec![0; constraint.domain_counts.counts.len()];
    for (node, amount) in amounts.filter(|(node, _)| constraint.has_key(*node)) {
        sums[domain_of(constraint, node) as usize] += amount;
    }
    constraint.domains.iter().map(|domain| sums[*domain as usize]).collect()
}

/// How many more of the pods the node can take.
fn room(context: &LintContext, node: NodeId) -> usize {
    let (live, spec) = (&context.cluster.nodes[node], &context.class().spec);
    if context.objections(node).next().is_some() {
        return 0;
    }
    let keeps_apart = |term: &PodTerm| term.role == TermRole::RequiredAntiAffinity;
    if !spec.host_ports.is_empty() || spec.pod_terms.iter().any(keeps_apart) {
        return 1;
    }
    let free = |name| live.node.allocatable.get(name).saturating_sub(live.load.requested.get(name));
    let asked = spec.requests.real.iter().filter(|(_, amount)| *amount > 0);
    let slots = live.node.allocatable.get(keys::PODS) - live.load.pods;
    let most = asked.map(|(name, amount)| free(name) / amount).fold(slots, i64::min);
    most.clamp(0, context.size() as i64) as usize
}
