//! The step in which a pod preempts others, and its working.

use std::rc::Rc;

use super::{ActionKind, InvolvedObject, KubernetesEvent, StepDescription};
use crate::cluster::{Cluster, PodId};
use crate::model::words;
use crate::scheduler::{Candidate, Criterion, LesserPod};

const MOST_NODES: usize = 8;

/// Of the cluster before the victims are deleted. The chosen candidate is the first.
pub(super) fn describe(
    cluster: &Cluster,
    pod: PodId,
    candidates: &[Rc<Candidate>],
) -> StepDescription {
    let chosen = &candidates[0];
    let (node, victims) = (cluster.node_name(chosen.node), Vec::from_iter(chosen.victims()));
    let named = match victims.len() {
        ..=2 => words::list(victims.iter().map(|victim| cluster.pod_title(*victim))),
        count => words::count(count, "pod"),
    };
    let title = format!("{} preempts {named} on {node}", cluster.pods_heading(&[pod]));
    let mut summary = format!(
        "It fits nowhere, and its priority, {}, is above {} {}. {node} holds the room for it until {} stopped.",
        cluster.class_of(pod).priority,
        words::agree(victims.len(), "the victim's,", "the victims', at most"),
        chosen.cost.top_priority,
        words::agree(victims.len(), "that pod has", "those pods have"),
    );
    if chosen.cost.past_budgets > 0 {
        summary += " This breaks a disruption budget, which preemption respects only where it can.";
    }
    let preempted = |victim: &PodId| {
        let message = format!("Preempted by pod {} on node {node}", cluster.pod_key(pod));
        KubernetesEvent::normal("Preempted", InvolvedObject::Pod(*victim), message)
    };
    let records = victims.iter().map(preempted).collect();
    let mut lesser_pods = chosen.lesser_pods.clone();
    lesser_pods.sort_by_key(|lesser| !lesser.is_victim);
    StepDescription { records, ..StepDescription::new(ActionKind::Preempt, title, summary) }
        .of(cluster.pods[pod].facts.workload)
        .about(victims)
        .sentence(why_this_node(cluster, candidates))
        .table(
            "Nodes where preemption makes room, best first",
            &["Node", "Victims", "Top priority", "Its age"],
            candidates.iter().take(MOST_NODES).map(|candidate| node_row(cluster, candidate)),
        )
        .sentence(
            "A pod of lower priority stays if the new pod still fits beside it. Those that a budget \
             protects are tried first, then the higher priorities, then the older pods.",
        )
        .table(
            format!("Pods of lower priority on {node}"),
            &["Pod", "Priority", "Result"],
            lesser_pods.iter().map(|lesser| pod_row(cluster, lesser)),
        )
}

fn why_this_node(cluster: &Cluster, candidates: &[Rc<Candidate>]) -> String {
    let (chosen, name) = (&candidates[0], cluster.node_name(candidates[0].node));
    let Some(second) = candidates.get(1) else {
        return format!(
            "{name} is the only node where removing pods of lower priority makes room."
        );
    };
    let other = cluster.node_name(second.node);
    let reason = match chosen.cost.first_difference(&second.cost) {
        Some(Criterion::Budgets) => "fewer of its victims are past a disruption budget",
        Some(Criterion::TopPriority) => "its most important victim has a lower priority",
        Some(Criterion::Count) => "it needs fewer victims",
        Some(Criterion::PrioritySum) => "its victims' priorities add up to less",
        Some(Criterion::StartTime) => "its most important victim started later",
        None => return format!("{name} and {other} are equal, so the scheduler picks at random."),
    };
    format!("{name} is chosen before {other}, because {reason}.")
}

fn node_row(cluster: &Cluster, Candidate { node, cost, .. }: &Candidate) -> Vec<String> {
    let age_ms = cluster.now - 1000 * i64::from(cost.started_seconds.0);
    let victims = match cost.past_budgets {
        0 => cost.victims.to_string(),
        past => format!("{}, with {past} past a budget", cost.victims),
    };
    let age = words::duration(age_ms.max(0) as u64);
    vec![cluster.node_name(*node).to_string(), victims, cost.top_priority.to_string(), age]
}

fn pod_row(cluster: &Cluster, lesser: &LesserPod) -> Vec<String> {
    let result = match (lesser.is_victim, lesser.broken_budget.map(|at| &cluster.budgets[at].name))
    {
        (true, None) => "preempted".into(),
        (false, None) => "stays".into(),
        (true, Some(budget)) => format!("preempted, past the budget {budget}"),
        (false, Some(budget)) => format!("stays, under the budget {budget}"),
    };
    vec![cluster.pod_title(lesser.pod), cluster.class_of(lesser.pod).priority.to_string(), result]
}
