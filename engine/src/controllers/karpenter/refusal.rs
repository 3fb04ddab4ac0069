//! Says why Karpenter launches no node for a pod.

use std::collections::BTreeMap;

use super::planner::{Misfit, Misfits, Plan, RuleKind};
use super::working::{places, with_domains};
use crate::cluster::{Cluster, PodId, WorkloadId};
use crate::controllers::{ActionKind, InvolvedObject, KubernetesEvent, StepDescription};
use crate::model::karpenter::NodePool;
use crate::model::{keys, words};

/// One for each workload and cause. The pods of a leaving node get theirs once they are Pending.
pub fn steps(plan: &Plan) -> Vec<StepDescription> {
    let cluster = plan.planner.cluster;
    let mut alike = BTreeMap::<WorkloadId, Vec<(&Misfits, Vec<PodId>)>>::new();
    for (pod, misfits) in plan.refused.iter().filter(|(pod, _)| is_pending(cluster, *pod)) {
        let causes = alike.entry(cluster.pods[*pod].facts.workload).or_default();
        match causes.iter_mut().find(|(own, _)| *own == misfits) {
            Some((_, pods)) => pods.push(*pod),
            None => causes.push((misfits, vec![*pod])),
        }
    }
    alike.into_values().flatten().map(|(misfits, pods)| step(plan, misfits, pods)).collect()
}

fn is_pending(cluster: &Cluster, pod: PodId) -> bool {
    cluster.pods[pod].status.awaits_node()
}

fn step(plan: &Plan, misfits: &[Misfit], mut pods: Vec<PodId>) -> StepDescription {
    pods.sort();
    let reasons = plan.pools().zip(misfits).map(|(pool, misfit)| upstream_text(pool, misfit));
    let message = format!("Failed to schedule pod, {}", reasons.collect::<Vec<_>>().join("; "));
    let event = |pod: &PodId| KubernetesEvent {
        warning: true,
        ..KubernetesEvent::normal("FailedScheduling", InvolvedObject::Pod(*pod), message.clone())
    };
    let rows = plan.pools().zip(misfits).map(|(pool, misfit)| {
        vec![
            pool.name.to_string(),
            pool.weight.to_string(),
            format!("It {}.", predicate(pool, misfit)),
        ]
    });
    let mut description = refusal(plan, &pods, summary(plan, misfits));
    if misfits.len() > 1 {
        description =
            description.table("Pools, in the order tried", &["Pool", "Weight", "Why not"], rows);
    }
    description.records = pods.iter().map(event).collect();
    with_domains(description, plan, &pods)
}

fn refusal(plan: &Plan, pods: &[PodId], summary: String) -> StepDescription {
    let cluster = plan.planner.cluster;
    let whom = match pods {
        [pod] => cluster.pod_title(*pod),
        _ => words::count(pods.len(), "pod"),
    };
    let title = format!("Karpenter launches no node for {whom}");
    let description = StepDescription::new(ActionKind::Refuse, title, summary);
    description.of(cluster.pods[pods[0]].facts.workload).about(pods.to_vec())
}

/// About the pool that came nearest to taking the pod.
pub fn summary(plan: &Plan, misfits: &[Misfit]) -> String {
    let distance = |(_, misfit): &(&NodePool, &Misfit)| match misfit {
        Misfit::Limit(_) => 0,
        Misfit::Exhausted(_) | Misfit::MinValues(..) => 1,
        Misfit::NotOffered(_) | Misfit::Topology(..) => 2,
        Misfit::NoTypeHasRoom(_) | Misfit::Ports => 3,
        Misfit::NoTypeMatches | Misfit::Requirement(_) | Misfit::Taint(_) => 4,
    };
    let nearest = plan.pools().zip(misfits).min_by_key(distance);
    let others = if misfits.len() > 1 { " No other pool can take it either." } else { "" };
    let sentence = |(pool, misfit): (&NodePool, _)| {
        format!("The NodePool {} {}.{others}", pool.name, predicate(pool, misfit))
    };
    nearest.map(sentence).unwrap_or_default()
}

fn predicate(pool: &NodePool, misfit: &Misfit) -> String {
    match misfit {
        Misfit::Taint(taint) => format!("has the taint {taint}, which the pod does not tolerate"),
        Misfit::Requirement(unmet) => format!("cannot launch a node with {unmet}"),
        Misfit::Ports => "runs a DaemonSet on a host port that the pod needs".into(),
        Misfit::NoTypeMatches => {
            "has no instance type that meets its requirements and the pod's".into()
        }
        Misfit::NoTypeHasRoom(Some(resource)) => {
            format!("has no instance type with enough {resource} for the pod")
        }
        Misfit::NoTypeHasRoom(None) => "has no instance type with room for the pod".into(),
        Misfit::Topology(key, kind) => {
            format!("can reach no {} that {} allows", keys::level(key), rule_name(*kind))
        }
        Misfit::NotOffered(pins) => {
            format!("has no instance type for the pod in {}, where the pod must go", places(pins))
        }
        Misfit::Exhausted(pins) if pins.is_empty() => {
            "finds every instance type for the pod out of capacity".into()
        }
        Misfit::Exhausted(pins) => {
            format!("finds no capacity in {}, where the pod must go", places(pins))
        }
        Misfit::Limit(resource) => {
            format!("would exceed its limit of {} {resource}", pool.limits[resource])
        }
        Misfit::MinValues(key, least) => {
            format!("has fewer than {least} values of {key} for the pod, which minValues asks for")
        }
    }
}

fn rule_name(kind: RuleKind) -> &'static str {
    match kind {
        RuleKind::Spread { .. } => "topology spread",
        RuleKind::Affinity => "pod affinity",
        RuleKind::AntiAffinity => "pod anti-affinity",
    }
}

fn upstream_text(pool: &NodePool, misfit: &Misfit) -> String {
    match misfit {
        Misfit::Taint(taint) => format!("did not tolerate taint (taint={taint})"),
        Misfit::Requirement(unmet) => format!("incompatible requirements, key {}", unmet.key),
        Misfit::Ports => "checking host port usage".into(),
        Misfit::NoTypeMatches => "no instance type met all requirements".into(),
        Misfit::NoTypeHasRoom(_) => "no instance type has enough resources".into(),
        Misfit::Topology(key, kind) => {
            format!("unsatisfiable topology constraint for {}, key={key}", rule_name(*kind))
        }
        Misfit::NotOffered(_) | Misfit::Exhausted(_) => {
            "no instance type has the required offering".into()
        }
        Misfit::Limit(_) => {
            format!(
                "all available instance types exceed limits for nodepool (NodePool={})",
                pool.name
            )
        }
        Misfit::MinValues(key, _) => {
            format!("minValues requirement is not met for label(s) (label(s)=[{key}])")
        }
    }
}

/// For a quiet cluster, where the scheduler has already refused these nodes.
pub fn false_hopes(plan: &Plan) -> Vec<StepDescription> {
    let cluster = plan.planner.cluster;
    let mut alike = BTreeMap::<WorkloadId, (_, Vec<PodId>)>::new();
    for (pod, node, _) in plan.nominations().filter(|(pod, ..)| is_pending(cluster, *pod)) {
        alike.entry(cluster.pods[pod].facts.workload).or_insert((node, Vec::new())).1.push(pod);
    }
    let step = |(node, pods): (_, Vec<PodId>)| {
        let summary = format!(
            "By Karpenter's own rules the pod fits on {}, but the scheduler disagrees. Karpenter binds no pod, so nothing changes.",
            cluster.node_name(node)
        );
        with_domains(refusal(plan, &pods, summary), plan, &pods)
    };
    alike.into_values().map(step).collect()
}
