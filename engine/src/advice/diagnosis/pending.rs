//! Why a pod fits nowhere. The nodes that it could use but for spread rules tell the causes apart.

use super::blocked_domain;
use crate::advice::concern::Concern;
use crate::advice::fixes::{new_node, remedy};
use crate::advice::subject::{Subject, domain_names, domains_of};
use crate::cluster::{NodeId, PodId};
use crate::model::{Gather, Plugin, keys, words};
use crate::scheduler::{PendingCause, Rejection, SpreadRule, Verdict, grouped};

/// Each pod of a StatefulSet is its own shape, and may have its own cause.
const MOST_SHAPES: usize = 8;

pub fn diagnose(subject: &Subject) -> Vec<Concern> {
    let cluster = subject.cluster;
    let mut alike: Vec<Vec<PodId>> = Vec::new();
    for &pod in &subject.pending {
        let shape = |pod: PodId| cluster.pods[pod].status.shape;
        let known = alike.iter().position(|pods| shape(pods[0]) == shape(pod));
        match known.or((alike.len() == MOST_SHAPES).then_some(MOST_SHAPES - 1)) {
            Some(index) => alike[index].push(pod),
            None => alike.push(vec![pod]),
        }
    }
    let mut concerns: Vec<Concern> = Vec::new();
    for pending in alike {
        let own = Subject::about(cluster, pending[0]);
        let found = cause(&own);
        match concerns.iter_mut().find(|held| held.reason == found.reason) {
            Some(held) => held.pending.extend(pending),
            None => concerns.push(Concern {
                step: Some(cluster.pods[pending[0]].status.decided_at).filter(|step| *step > 0),
                pending,
                ..found.at(Some(own.spec_line()).filter(|_| own.rules().next().is_none()))
            }),
        }
    }
    for concern in &mut concerns {
        let count = concern.pending.len();
        let (pods, verb) = (words::count(count, "pod"), words::agree(count, "is", "are"));
        concern.title = format!("{pods} of {} {verb} Pending: {}", subject.name(), concern.title);
    }
    concerns
}

/// Its `rule` is set if a spread rule that the manifest wrote is to blame.
pub fn cause(subject: &Subject) -> Concern {
    let (cluster, plan) = (subject.cluster, &subject.plan);
    if !plan.shape.spec.gates.is_empty() {
        let gates = words::list(&plan.shape.spec.gates);
        let reason = format!("No node is tried until something lifts {gates}.");
        return Concern::warning("scheduling-gate", "a scheduling gate holds it back", reason);
    }
    let is_usable = |node: &NodeId| subject.objections(*node).next().is_none();
    let usable: Vec<_> = subject.open.iter().copied().filter(is_usable).gather();
    let is_untried =
        matches!(subject.explanation.verdicts.first(), None | Some((_, Verdict::Untried(_))));
    if is_untried || subject.explanation.failure.is_none() {
        let reason = PendingCause::new(cluster, plan, &subject.explanation).summary;
        return Concern::warning("no-node-fits", "no node can be tried", reason);
    }
    if usable.is_empty() {
        return without_spread(subject);
    }
    let has_keys = |node: &NodeId| plan.spread.hard.iter().all(|rule| rule.has_key(*node));
    let keyed: Vec<_> = usable.iter().copied().filter(has_keys).gather();
    if keyed.is_empty() {
        return missing_label(subject, usable);
    }
    match plan.spread.hard.iter().find(|rule| keyed.iter().all(|node| !rule.has_room(*node))) {
        Some(rule) if rule.lacks_domains() => too_few_domains(subject, rule, &keyed),
        Some(rule) => blocked_domain::diagnose(subject, rule, &keyed),
        None => conflict(subject, &keyed),
    }
}

fn without_spread(subject: &Subject) -> Concern {
    let (cluster, lines) = (subject.cluster, subject.lines);
    let is_by_volume =
        |why: &Rejection| matches!(why.plugin(), Plugin::VolumeBinding | Plugin::VolumeZone);
    let reaches = |node: &NodeId| !subject.objections(*node).any(|why| is_by_volume(&why));
    let near: Vec<_> = cluster.node_order.iter().copied().filter(reaches).gather();
    let objections: Vec<_> =
        near.iter().filter_map(|node| Some((*node, subject.objections(*node).next()?))).gather();
    let any = |plugin| objections.iter().any(|(_, why)| why.plugin() == plugin);
    let account = grouped(cluster, &subject.plan, objections.iter().cloned());
    let concern = if near.len() < cluster.node_order.len() {
        let reason = match near.len() {
            0 => "No node can reach the pod's volume.".into(),
            _ => format!("The pod can run only where its volume is, and there {account}."),
        };
        Concern::warning("volume-zone", "no node near its volume can take it", reason)
    } else if any(Plugin::InterPodAffinity) {
        let reason = format!("Required pod affinity and anti-affinity have no leeway: {account}.");
        Concern::warning("pod-affinity", "a rule about other pods leaves no node", reason)
            .at(lines.pod_affinity)
            .hint("To spread pods and still let them share a domain, use a spread constraint.")
    } else {
        let reason = format!("Spread is not the cause: {account}.");
        Concern::warning("no-node-fits", "no node can take it", reason)
            .at(lines.resources.filter(|_| any(Plugin::NodeResourcesFit)))
            .at(lines.node_choice.filter(|_| any(Plugin::NodeAffinity)))
    };
    let beside = near.iter().find(|node| subject.open.contains(node)).or(near.first());
    concern
        .propose(new_node::beside(subject, keys::ZONE, Vec::from_iter(beside.copied())))
        .nodes(near)
}

fn missing_label(subject: &Subject, usable: Vec<NodeId>) -> Concern {
    let lacking = |rule: &&SpreadRule| usable.iter().filter(|node| !rule.has_key(**node)).count();
    let rule = subject.plan.spread.hard.iter().max_by_key(lacking);
    let rule = rule.expect("a node can lack only the key of a hard rule");
    let key = &rule.constraint.key;
    let which = match subject.cluster.node_order.iter().any(|node| rule.has_key(*node)) {
        true => {
            format!("the nodes that could take the pod, {}, lack it", subject.node_names(&usable))
        }
        false => "no node has it".into(),
    };
    let reason = format!("A hard rule rejects every node without the label {key}, and {which}.");
    Concern::warning("missing-label", format!("the nodes have no {} label", rule.level()), reason)
        .on(subject, rule)
        .nodes(usable)
        .hint(format!("Label the nodes: kubectl label node NAME {}=VALUE", words::shell_word(key)))
        .propose(remedy::similar_key(subject, rule))
        .propose(remedy::soften(rule))
}

fn too_few_domains(subject: &Subject, rule: &SpreadRule, usable: &[NodeId]) -> Concern {
    let summary = format!(
        "minDomains asks for {} and only {} eligible, so the minimum is taken as 0 and no {} may hold more than {}.",
        words::count(rule.constraint.min_domains, rule.level()),
        domain_names(rule, &rule.domains) + words::agree(rule.domains.len(), " is", " are"),
        rule.level(),
        words::count(rule.constraint.max_skew, "pod"),
    );
    Concern::warning("min-domains", "minDomains is above the eligible domains", summary)
        .on(subject, rule)
        .nodes(usable.to_vec())
        .propose(remedy::lower_min_domains(rule))
        .propose(new_node::in_new_domains(subject, rule))
        .propose(remedy::soften(rule))
}

fn conflict(subject: &Subject, usable: &[NodeId]) -> Concern {
    let allowed = |rule: &SpreadRule| -> Vec<NodeId> {
        usable.iter().copied().filter(|node| rule.has_room(*node)).gather()
    };
    let hard = subject.plan.spread.hard.iter();
    let rules: Vec<_> = hard.filter(|rule| allowed(rule).len() < usable.len()).gather();
    let clause = |rule: &&SpreadRule| {
        let names = domain_names(rule, &domains_of(rule, &allowed(rule)));
        format!("the {} rule allows only {names}", rule.level())
    };
    let clauses: Vec<_> = rules.iter().map(clause).gather();
    let reason = format!("No node satisfies them together: {}.", clauses.join(", and "));
    let mut concern = Concern::warning("rules-conflict", "hard rules exclude each other", reason);
    let finest = rules.iter().max_by_key(|rule| rule.domains.len());
    let widest = rules.iter().min_by_key(|rule| rule.domains.len());
    if let Some((finest, widest)) = finest.zip(widest) {
        concern = concern
            .propose(remedy::soften(finest))
            .propose(remedy::honor_taints(subject))
            .propose(remedy::raise_max_skew(subject, finest, &allowed(widest)))
            .propose(new_node::beside(
                subject,
                &widest.constraint.key,
                allowed(widest)[..1].into(),
            ));
    }
    rules.iter().fold(concern.nodes(usable.to_vec()), |concern, rule| concern.on(subject, rule))
}
