//! Whether a rollout has so little room that chance may decide if it finishes.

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
    let hard: Vec<_> = context.constraints().filter(|own| own.spec.hard).collect();
    let binds_domains = |term: &PodTerm| match term.role {
        TermRole::RequiredAffinity => true,
        TermRole::RequiredAntiAffinity => term.key != keys::HOSTNAME,
        TermRole::Preferred(_) => false,
    };
    if hard.len() > 1
        || context.class().spec.pod_terms.iter().any(binds_domains)
        || context.common_disks().next().is_some()
    {
        return true;
    }
    let rooms: Vec<_> = context.open.iter().map(|node| (*node, room(context, *node))).collect();
    rooms.iter().map(|(_, room)| room).sum::<usize>() < context.size()
        || hard.iter().any(|constraint| lacks_room(constraint, &rooms, context.size()))
}

fn lacks_room(constraint: &SpreadConstraint, rooms: &[(NodeId, usize)], size: usize) -> bool {
    let mut by_domain = vec![0; constraint.domain_counts.counts.len()];
    for (node, room) in rooms.iter().filter(|(node, _)| constraint.has_key(*node)) {
        by_domain[domain_of(constraint, *node) as usize] += room;
    }
    // Old and new pods together are at most twice the size, and are spread within maxSkew.
    let share = (2 * size).div_ceil(constraint.domains.len().max(1));
    let needed = size.min(share + constraint.spec.max_skew as usize);
    constraint.lacks_domains()
        || constraint.domains.iter().any(|domain| by_domain[*domain as usize] < needed)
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
