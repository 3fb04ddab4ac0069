//! The traps of the Cluster Autoscaler.

use std::collections::{BTreeMap, BTreeSet};

use crate::advice::context::LintContext;
use crate::advice::finding::Finding;
use crate::advice::fixes::candidates;
use crate::controllers::cluster_autoscaler::{Blocker, Group, Limit, Scan, nodes_held_by};
use crate::model::{Code, Text, keys, words};
use crate::scheduler::SpreadConstraint;

fn has_groups(context: &LintContext) -> bool {
    !context.cluster.referenced.cluster_autoscaler.groups.is_empty()
}

/// Makes a limit the cause of Pending pods, if a group would grow for them without it.
pub fn blame_limit(context: &LintContext, finding: &mut Finding) {
    let Some(&pod) = finding.pending.first().filter(|_| has_groups(context)) else { return };
    let (cluster, status) = (context.cluster, context.cluster.pods[pod].status);
    let options = cluster.referenced.cluster_autoscaler.options();
    if !cluster.fleet.answers_for(pod).any(|answer| answer.is_refusal)
        || options.is_expendable(cluster.class_of(pod).priority)
    {
        return;
    }
    let mut scan = Scan::new(cluster, Vec::new());
    let mut obstacles = (0..scan.groups.len()).map(|at| (at, scan.obstacle(at, status.class)));
    let Some((group, obstacle)) = obstacles.find(|(_, own)| {
        own.objection.is_none() && matches!(own.limit, Some(Limit::MaxSize | Limit::MaxNodesTotal))
    }) else {
        return;
    };
    let group = &scan.groups[group];
    let (count, name) = (finding.pending.len(), group.name());
    let limit = if obstacle.limit == Some(Limit::MaxSize) { "maxSize" } else { "maxNodesTotal" };
    finding.diagnostic.code = Code::PoolAtLimit;
    finding.diagnostic.message = format!(
        "{} of {} {} Pending: the node group {name} is at {limit}",
        words::count(count, "pod"),
        context.name(),
        words::agree(count, "is", "are"),
    );
    finding.diagnostic.hint = Some(format!("Raise {limit}, or run fewer replicas."));
    finding.reason = format!(
        "{}, although a new node of it would take a pod. {}",
        obstacle.sentence(group),
        finding.reason
    );
    if obstacle.limit == Some(Limit::MaxSize) {
        finding.related.push(group.spec.max_size_span);
        finding.candidates.insert(0, candidates::raise_max_size(&group.spec, count));
    }
}

/// The domains in which a group could add a node that suits the pods.
fn growable_domains(context: &LintContext, constraint: &SpreadConstraint) -> BTreeSet<Text> {
    let (cluster, spec) = (context.cluster, &context.class().spec);
    let suits = |group: &Group| {
        let node = &group.spec.template;
        group.headroom() > 0
            && !cluster.fleet.is_in_failed_zone(&node.labels)
            && spec.selects(node)
            && node.barring_taint(&spec.tolerations).is_none()
            && spec.requests.real.iter().all(|(name, asked)| asked <= node.allocatable.get(name))
    };
    let groups = Group::all(cluster).into_iter().filter(suits);
    groups.filter_map(|it| it.spec.template.labels.get(&constraint.spec.key).cloned()).collect()
}

/// Why the pods are uneven over domains that the autoscaler could give nodes.
pub fn uneven_growth(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    if !has_groups(context) || constraint.spec.key == keys::HOSTNAME {
        return None;
    }
    let names = &constraint.domain_counts.topology.names;
    let spread = context.spread(constraint);
    let counts: BTreeMap<_, _> =
        spread.counts.iter().map(|(domain, count)| (&names[*domain as usize], *count)).collect();
    let with_room: BTreeSet<_> =
        context.explanation.feasible().map(|(node, _)| constraint.domain_name(node)).collect();
    let mut behind = growable_domains(context, constraint);
    let empty = behind.iter().filter(|name| !names.contains(name)).count();
    behind.retain(|name| {
        spread.most() - counts.get(name).unwrap_or(&0) > constraint.spec.max_skew
            && !(constraint.spec.hard && names.contains(name) || with_room.contains(name))
    });
    if behind.is_empty() {
        return None;
    }
    let (level, listed) = (constraint.level(), words::list(&behind));
    let has = words::agree(behind.len(), "has", "have");
    let enough = candidates::raise_min_domains(constraint, constraint.domains.len() + empty);
    let mut finding = match constraint.spec.hard {
        true => Finding::warning(
            Code::ZoneNeverGrown,
            format!("{listed} never {} a node", words::agree(behind.len(), "gets", "get")),
            format!(
                "{listed} {has} a node group but no nodes. A {level} without nodes is no domain, \
                 so the constraint holds, no pod is Pending, and the Cluster Autoscaler adds nothing."
            ),
        )
        .propose(enough),
        false => Finding::warning(
            Code::SoftConstraintIgnored,
            "the Cluster Autoscaler ignores the soft constraint",
            format!(
                "{listed} {has} no room, and a node group that could grow. It grows only for \
                 Pending pods, and ScheduleAnyway never leaves one Pending."
            ),
        )
        .propose(candidates::harden(constraint).map(|hard| match enough {
            Some(enough) if empty > 0 => hard.and(enough),
            _ => hard,
        })),
    };
    let spread = match counts.len() {
        1 => format!("all in one {level}"),
        _ => format!("spread {spread} by {level}"),
    };
    finding.introduce(&format!("{} is {spread}", context.name()));
    Some(finding.on(context, constraint))
}

/// Nodes that are little used, and that stay because the workload's pods may not be moved.
pub fn never_removed(context: &LintContext) -> Option<Finding> {
    let (blocker, nodes) =
        has_groups(context).then(|| nodes_held_by(context.cluster, &context.placed))??;
    let hint = match &blocker {
        Blocker::NotReplicated => "Run the pods from a Deployment, a StatefulSet or a Job.",
        Blocker::Budget(_) => "Let the budget allow one eviction, or run another replica.",
        Blocker::LocalStorage => {
            "If the data may be lost, list the volumes in the pod's annotation \
             cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes."
        }
        Blocker::NotSafeToEvict | Blocker::SystemPod(_) => {
            "If the pods can be restarted, remove the annotation."
        }
    };
    let names = context.node_names(&nodes);
    let title = format!("{} keeps {names} from ever being removed", context.name());
    let reason = format!(
        "{names} {} little used, but the Cluster Autoscaler does not move a pod that {}.",
        words::agree(nodes.len(), "is", "are"),
        blocker.predicate()
    );
    let span = match blocker {
        Blocker::Budget(budget) => budget.span,
        _ => context.spec_line(),
    };
    Some(
        Finding::note(Code::NodeNeverRemoved, title, reason).hint(hint).at(Some(span)).nodes(nodes),
    )
}
