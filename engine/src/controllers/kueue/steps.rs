//! What Kueue's steps say.

use super::flavors::Fit;
use super::node_failure::Eviction;
use crate::cluster::{
    Cluster, DomainRoom, JobKey, NodeId, PodPlace, QueuedJob, QueuedPodSet, Wait,
};
use crate::controllers::{ActionKind, InvolvedObject, KubernetesEvent, StepDescription};
use crate::model::{TopologyRequest, keys, words};

fn with_event(
    step: StepDescription,
    key: JobKey,
    reason: &'static str,
    message: String,
) -> StepDescription {
    let event = KubernetesEvent::normal(reason, InvolvedObject::Workload(key.workload), message);
    let event = KubernetesEvent { warning: step.kind != ActionKind::Admit, ..event };
    StepDescription { records: vec![event], ..step }
}

pub fn admitted(key: JobKey, job: &QueuedJob, fit: &Fit) -> StepDescription {
    let (pods, queue) = (words::count(job.pod_count(), "pod"), &fit.admission.cluster_queue);
    let go = words::agree(job.pod_count() as usize, "goes", "go");
    let mut chosen = Vec::new();
    for domain in fit.domains.iter().flatten().filter(|domain| domain.assigned > 0) {
        if !chosen.contains(&&domain.name) {
            chosen.push(&domain.name);
        }
    }
    let summary = match chosen.is_empty() {
        true => format!(
            "Its queue has quota, so its {pods} {go} to the scheduler. Without a topology, Kueue does not look at nodes."
        ),
        false => format!(
            "Its {pods} {go} to {}. The queue has quota for all of them, and Kueue has chosen their nodes.",
            words::list(chosen)
        ),
    };
    let mut step =
        StepDescription::new(ActionKind::Admit, format!("Kueue admits {}", job.name), summary);
    for (set, domains) in
        job.pod_sets.iter().zip(&fit.domains).filter(|(_, domains)| !domains.is_empty())
    {
        let rule = rule(set, domains);
        let sentence = match job.pod_sets.len() {
            1 => rule,
            _ => format!("{}: {rule}", set.name()),
        };
        let rows = domains
            .iter()
            .map(|domain| [room_row(domain), vec![domain.assigned.to_string()]].concat());
        step =
            step.sentence(sentence).table("Room", &["Domain", "Pods that fit", "Pods given"], rows);
    }
    with_event(step.of(key.workload), key, "Started", format!("Admitted by clusterQueue {queue}"))
}

fn rule(set: &QueuedPodSet, domains: &[DomainRoom]) -> String {
    let level = keys::level(&domains[0].level);
    let is_split = domains[0].assigned < set.count.into();
    match &set.spec.topology_request {
        Some(TopologyRequest::Preferred(_)) if is_split => {
            format!(
                "No {level} holds all the pods, so Kueue climbs the topology and fills the roomiest domains first."
            )
        }
        None | Some(TopologyRequest::Unconstrained) if is_split => {
            format!(
                "No {level} holds all the pods and they need not be close, so Kueue fills the smallest gaps first."
            )
        }
        _ => format!(
            "Kueue takes the {level} with the least room that holds all the pods, which keeps larger gaps free."
        ),
    }
}

fn room_row(domain: &DomainRoom) -> Vec<String> {
    vec![domain.name.to_string(), domain.room.to_string()]
}

pub fn waiting(key: JobKey, job: &QueuedJob, wait: &Wait) -> StepDescription {
    let title = format!("{} waits in the queue {}", job.name, job.local_queue);
    let summary = format!("It {}. {}", wait.reason, wait.cause.explanation());
    let mut step = StepDescription::new(ActionKind::Queue, title, summary).of(key.workload);
    if let Some(shortfall) = &wait.shortfall {
        step = step.table(
            "Room",
            &["Domain", "Pods that fit"],
            shortfall.domains.iter().map(room_row),
        );
    }
    match &wait.message {
        Some(message) => with_event(step, key, "Pending", message.clone()),
        None => step,
    }
}

pub fn replaced(
    cluster: &Cluster,
    key: JobKey,
    job: &QueuedJob,
    lost: NodeId,
    places: &[PodPlace],
) -> StepDescription {
    let title = format!("Kueue replaces {} for {}", cluster.node_name(lost), job.name);
    let summary = format!(
        "The lost node's place goes to {}. The other pods stay where they are.",
        words::list(places.iter().filter_map(|place| place.path.last()))
    );
    StepDescription::new(ActionKind::Admit, title, summary).of(key.workload)
}

pub fn evicted(
    cluster: &Cluster,
    key: JobKey,
    job: &QueuedJob,
    lost: &[NodeId],
    why: Eviction,
) -> StepDescription {
    let names: Vec<_> = lost.iter().map(|id| cluster.node_name(*id).as_str()).collect();
    let (reason, message) = match why {
        Eviction::SeveralNodes => (
            "Kueue replaces only one node at a time".to_owned(),
            "Workload eviction triggered due to multiple TAS assigned node failures, including",
        ),
        Eviction::NoReplacement(reason) => {
            (reason, "Workload was evicted as there was no replacement for unhealthy node(s)")
        }
    };
    let summary = format!(
        "It has lost {}, and {reason}. All its pods stop, and it returns to its place in the queue.",
        words::list(&names)
    );
    let step =
        StepDescription::new(ActionKind::Evict, format!("Kueue evicts {}", job.name), summary);
    with_event(
        step.of(key.workload),
        key,
        "EvictedDueToNodeFailures",
        format!("{message}: {}", names.join(",")),
    )
}

pub fn resized(key: JobKey, job: &QueuedJob) -> StepDescription {
    let summary = "It now asks for other pods than were admitted. All its pods stop, and it enters the queue anew.";
    StepDescription::new(ActionKind::Evict, format!("Kueue stops {}", job.name), summary)
        .of(key.workload)
}
