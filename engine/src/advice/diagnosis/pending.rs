//! Why a pod fits nowhere. The nodes that it could use but for spread constraints tell the causes apart.

use super::{blocked_domain, occupants};
use crate::advice::context::{LintContext, domain_names, domains_of};
use crate::advice::finding::Finding;
use crate::advice::fixes::{candidates, new_node};
use crate::cluster::{NodeId, PodId};
use crate::model::{Code, Plugin, keys, words};
use crate::scheduler::{NodeResult, PendingCause, Rejection, SpreadConstraint, grouped};

/// Each pod of a StatefulSet is its own pod class, and may have its own cause.
const MOST_CLASSES: usize = 8;

pub fn diagnose(context: &LintContext, is_rollout_stuck: bool) -> Vec<Finding> {
    let cluster = context.cluster;
    let mut alike: Vec<Vec<PodId>> = Vec::new();
    for &pod in context.pending.iter().filter(|pod| !cluster.is_held_by_kueue(**pod)) {
        let class = |pod: PodId| cluster.pods[pod].status.class;
        let known = alike.iter().position(|pods| class(pods[0]) == class(pod));
        match known.or((alike.len() == MOST_CLASSES).then_some(MOST_CLASSES - 1)) {
            Some(index) => alike[index].push(pod),
            None => alike.push(vec![pod]),
        }
    }
    let mut findings: Vec<Finding> = Vec::new();
    for pending in alike {
        let own = LintContext::about(cluster, pending[0]);
        let found = super::karpenter::pending(&own, pending[0], cause(&own));
        match findings.iter_mut().find(|held| held.reason == found.reason) {
            Some(held) => held.pending.extend(pending),
            None => findings.push(Finding {
                step: Some(cluster.pods[pending[0]].status.decided_at).filter(|step| *step > 0),
                pending,
                ..found.at(Some(own.spec_line()).filter(|_| own.constraints().next().is_none()))
            }),
        }
    }
    for finding in &mut findings {
        let count = finding.pending.len();
        let (pods, verb) = (words::count(count, "pod"), words::agree(count, "is", "are"));
        finding.introduce(&match is_rollout_stuck {
            true => format!("the rollout of {} is stuck with {pods} Pending", context.name()),
            false => format!("{pods} of {} {verb} Pending", context.name()),
        });
    }
    findings
}

/// Its `constraint` is set if a spread constraint that the manifest wrote is to blame.
pub fn cause(context: &LintContext) -> Finding {
    let (cluster, plan) = (context.cluster, &context.plan);
    if !plan.class.spec.gates.is_empty() {
        let gates = words::list(&plan.class.spec.gates);
        let reason = format!("No node is tried until something removes {gates}.");
        return Finding::warning(Code::SchedulingGate, "a scheduling gate blocks it", reason);
    }
    if let Some(finding) = crate::advice::groups::pending_cause(context) {
        return finding;
    }
    let is_usable = |node: &NodeId| context.objections(*node).next().is_none();
    let usable: Vec<_> = context.open.iter().copied().filter(is_usable).collect();
    let is_untried =
        matches!(context.explanation.verdicts.first(), None | Some((_, NodeResult::Untried(_))));
    if is_untried || context.explanation.failure.is_none() {
        let reason = PendingCause::new(cluster, plan, &context.explanation).summary;
        return Finding::warning(Code::NoNodeFits, "no node can be tried", reason);
    }
    if usable.is_empty() {
        return without_spread(context);
    }
    let has_keys =
        |node: &NodeId| plan.plugins.spread.hard.iter().all(|constraint| constraint.has_key(*node));
    let keyed: Vec<_> = usable.iter().copied().filter(has_keys).collect();
    if keyed.is_empty() {
        return missing_label(context, usable);
    }
    match plan
        .plugins
        .spread
        .hard
        .iter()
        .find(|constraint| keyed.iter().all(|node| !constraint.has_room(*node)))
    {
        Some(constraint) if constraint.lacks_domains() => {
            too_few_domains(context, constraint, &keyed)
        }
        Some(constraint) => blocked_domain::diagnose(context, constraint, &keyed),
        None => conflict(context, &keyed),
    }
}

fn without_spread(context: &LintContext) -> Finding {
    let (cluster, lines) = (context.cluster, context.lines);
    let is_in_use = |why: &Rejection| why.plugin() == Plugin::VolumeRestrictions;
    let first = cluster.node_order[0];
    if let Some(why) = context.objections(first).find(is_in_use) {
        let reason = format!("Every node {}.", why.predicate(cluster, &context.plan, first));
        return Finding::warning(
            Code::NoNodeFits,
            "another pod has its ReadWriteOncePod claim",
            reason,
        )
        .hint("Give each pod its own claim, or run one replica with the Recreate strategy.");
    }
    let is_by_volume =
        |why: &Rejection| matches!(why.plugin(), Plugin::VolumeBinding | Plugin::VolumeZone);
    let reaches = |node: &NodeId| !context.objections(*node).any(|why| is_by_volume(&why));
    let near: Vec<_> = cluster.node_order.iter().copied().filter(reaches).collect();
    let objections: Vec<_> =
        near.iter().filter_map(|node| Some((*node, context.objections(*node).next()?))).collect();
    let any = |plugin| objections.iter().any(|(_, why)| why.plugin() == plugin);
    let account = grouped(cluster, &context.plan, objections.iter().cloned());
    let holders = occupants::sentence(context, &objections);
    let finding = if near.len() < cluster.node_order.len() {
        let reason = match near.len() {
            0 if context.objections(first).any(|why| why == Rejection::VolumeCannotBeMade) => {
                "No node has a free volume that matches the pod's claim, or can be given a new one."
                    .into()
            }
            0 => "No node can reach the pod's volume.".into(),
            _ => format!("The pod can run only where its volume is, and there {account}.{holders}"),
        };
        Finding::warning(Code::VolumeZone, "no node near its volume can take it", reason)
    } else if let Some(finding) = shared_domain_is_full(context, &objections) {
        return finding;
    } else if any(Plugin::InterPodAffinity) {
        let reason = format!(
            "Required pod affinity and anti-affinity allow no exception: {account}.{holders}"
        );
        let title = "pod affinity or anti-affinity leaves no node";
        let finding = Finding::warning(Code::PodAffinity, title, reason).at(lines.pod_affinity);
        let keeps_apart = objections.iter().any(|(_, why)| *why == Rejection::AntiAffinity);
        match (keeps_apart && context.shared_key().is_none(), context.constraints().next()) {
            (true, None) => finding
                .hint("To spread pods and still let them share a domain, use a spread constraint."),
            (true, Some(_)) => {
                finding.hint("With preferred anti-affinity, pods share a domain when they must.")
            }
            (false, _) => finding,
        }
    } else {
        let reason = format!("Spread is not the cause: {account}.{holders}");
        Finding::warning(Code::NoNodeFits, "no node can take it", reason)
            .at(lines.resources.filter(|_| any(Plugin::NodeResourcesFit)))
            .at(lines.node_choice.filter(|_| any(Plugin::NodeAffinity)))
    };
    let beside = near.iter().find(|node| context.open.contains(node)).or(near.first());
    finding
        .propose(new_node::beside(context, keys::ZONE, Vec::from_iter(beside.copied())))
        .nodes(near)
}

/// The pods must share a domain, and the one that the first of them chose has no room for the rest.
fn shared_domain_is_full(
    context: &LintContext,
    objections: &[(NodeId, Rejection)],
) -> Option<Finding> {
    let (cluster, key) = (context.cluster, context.shared_key()?);
    let seat = cluster.pods[*context.placed.first()?].status.node?;
    let (name, level) = (context.labels_of(seat).get(key)?, keys::level(key));
    let is_within =
        |(node, _): &&(NodeId, Rejection)| context.labels_of(*node).get(key) == Some(name);
    let within: Vec<_> = objections.iter().filter(is_within).cloned().collect();
    let reason = format!(
        "Required pod affinity keeps all {} pods in {name}, where the first was placed, and there {}.{}",
        context.size(),
        grouped(cluster, &context.plan, within.iter().cloned()),
        occupants::sentence(context, &within),
    );
    let title = format!("the {level} that its pods must share has no room");
    let finding = Finding::warning(Code::PodAffinity, title, reason)
        .at(context.lines.pod_affinity)
        .hint(format!(
            "They need one {level} with room for all of them, or affinity to a wider domain."
        ))
        .propose(new_node::beside(
            context,
            key,
            vec![seat; context.pending.len().min(new_node::MOST)],
        ));
    Some(finding.nodes(within.into_iter().map(|(node, _)| node).collect()))
}

fn missing_label(context: &LintContext, usable: Vec<NodeId>) -> Finding {
    let lacking = |constraint: &&SpreadConstraint| {
        usable.iter().filter(|node| !constraint.has_key(**node)).count()
    };
    let constraint = context.plan.plugins.spread.hard.iter().max_by_key(lacking);
    let constraint = constraint.expect("a node can lack only the key of a hard constraint");
    let key = &constraint.spec.key;
    let which = match context.cluster.node_order.iter().any(|node| constraint.has_key(*node)) {
        true => {
            format!("the nodes that could take the pod, {}, lack it", context.node_names(&usable))
        }
        false => "no node has it".into(),
    };
    let reason =
        format!("A hard constraint rejects every node without the label {key}, and {which}.");
    Finding::warning(
        Code::MissingLabel,
        format!("the nodes have no {} label", constraint.level()),
        reason,
    )
    .on(context, constraint)
    .nodes(usable)
    .hint(format!("Label the nodes: kubectl label node NAME {}=VALUE", words::shell_word(key)))
    .propose(candidates::similar_key(context, constraint))
    .propose(candidates::soften(constraint))
}

fn too_few_domains(
    context: &LintContext,
    constraint: &SpreadConstraint,
    usable: &[NodeId],
) -> Finding {
    let summary = format!(
        "minDomains asks for {} and only {} eligible, so the minimum is taken as 0 and no {} may hold more than {}.",
        words::count(constraint.spec.min_domains, constraint.level()),
        domain_names(constraint, &constraint.domains)
            + words::agree(constraint.domains.len(), " is", " are"),
        constraint.level(),
        words::count(constraint.spec.max_skew, "pod"),
    );
    Finding::warning(Code::MinDomains, "minDomains is above the eligible domains", summary)
        .on(context, constraint)
        .nodes(usable.to_vec())
        .propose(candidates::lower_min_domains(constraint))
        .propose(new_node::in_new_domains(context, constraint))
        .propose(candidates::soften(constraint))
}

fn conflict(context: &LintContext, usable: &[NodeId]) -> Finding {
    let allowed = |constraint: &SpreadConstraint| -> Vec<NodeId> {
        usable.iter().copied().filter(|node| constraint.has_room(*node)).collect()
    };
    let hard = context.plan.plugins.spread.hard.iter();
    let constraints: Vec<_> =
        hard.filter(|constraint| allowed(constraint).len() < usable.len()).collect();
    let clause = |constraint: &&SpreadConstraint| {
        let names = domain_names(constraint, &domains_of(constraint, &allowed(constraint)));
        format!("the {} constraint allows only {names}", constraint.level())
    };
    let clauses: Vec<_> = constraints.iter().map(clause).collect();
    let reason = format!("No node satisfies them together: {}.", clauses.join(", and "));
    let mut finding =
        Finding::warning(Code::RulesConflict, "hard constraints exclude each other", reason);
    let finest = constraints.iter().max_by_key(|constraint| constraint.domains.len());
    let widest = constraints.iter().min_by_key(|constraint| constraint.domains.len());
    if let Some((finest, widest)) = finest.zip(widest) {
        finding = finding
            .propose(candidates::soften(finest))
            .propose(candidates::honor_taints(context))
            .propose(candidates::raise_max_skew(context, finest, &allowed(widest)))
            .propose(new_node::beside(context, &widest.spec.key, allowed(widest)[..1].into()));
    }
    constraints
        .iter()
        .fold(finding.nodes(usable.to_vec()), |finding, constraint| finding.on(context, constraint))
}
