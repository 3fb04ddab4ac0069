//! Places the pods of a gang all or none. Mirrors Volcano's `allocate` action with its `gang`
//! plugin, which has the same result as the Coscheduling plugin's `Permit`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{ActionKind, Context, Controller, StepDescription, queue};
use crate::cluster::{Cluster, Event, Gang, GangWait, NodeId, PodClassId, PodId, Status};
use crate::model::{Namespaced, words};
use crate::scheduler::PendingCause;

/// The gangs that have pods without a node. Those pods are never in the scheduler's own queue.
#[derive(Clone, Default)]
pub struct GangQueue {
    /// The pod classes of each gang, among the first `classes_seen`.
    classes: BTreeMap<Namespaced, Vec<PodClassId>>,
    classes_seen: u32,
    waiting: BTreeSet<Namespaced>,
    is_woken: bool,
}

impl GangQueue {
    /// Something has changed that may let a gang in.
    pub fn wake(&mut self) {
        self.is_woken = !self.waiting.is_empty();
    }

    /// The gang's active pods, oldest first.
    fn members(&mut self, cluster: &Cluster, key: &Namespaced) -> Vec<PodId> {
        for id in (self.classes_seen..cluster.classes.next_id().0).map(PodClassId) {
            if let Some(own) = cluster.gang_key(&cluster.classes[id].class) {
                self.classes.entry(own).or_default().push(id);
            }
        }
        self.classes_seen = cluster.classes.next_id().0;
        let classes = self.classes.get(key).into_iter().flatten();
        let pods = classes.flat_map(|id| cluster.active(&cluster.classes[*id].members));
        pods.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

/// Tries the waiting gangs again, by priority and then by age.
#[derive(Clone)]
pub struct GangScheduler;

impl Controller for GangScheduler {
    fn on_idle(&mut self, context: &mut Context) -> bool {
        if !std::mem::take(&mut context.gangs.is_woken) {
            return false;
        }
        let mut keys = Vec::from_iter(context.gangs.waiting.clone());
        keys.sort_by_cached_key(|key| {
            let first = context.gangs.members(&context.cluster, key).first().copied();
            first.map(|pod| (Reverse(context.cluster.class_of(pod).priority), pod))
        });
        keys.iter().for_each(|key| attempt(context, key));
        true
    }
}

/// Whether the pod is in a gang. If so, it has now been tried with the rest.
pub(super) fn takes(context: &mut Context, pod: PodId) -> bool {
    let Some(gang) = context.cluster.gang_of(context.cluster.class_of(pod)) else { return false };
    if context.cluster.pods[pod].status.attempts == 0 || !context.gangs.waiting.contains(&gang.key)
    {
        attempt(context, &gang.key);
    }
    true
}

fn attempt(context: &mut Context, key: &Namespaced) {
    let members = context.gangs.members(&context.cluster, key);
    let cluster = &context.cluster;
    let (mut waiting, placed): (Vec<_>, Vec<_>) =
        members.into_iter().partition(|pod| cluster.pods[*pod].status.awaits_node());
    waiting.retain(|pod| cluster.class_of(*pod).spec.gates.is_empty());
    let (places, wait) =
        match waiting.first().and_then(|pod| cluster.gang_of(cluster.class_of(*pod))) {
            Some(gang) => plan(context, &gang, placed.len(), &waiting),
            None => (Vec::new(), None),
        };
    if context.cluster.gang_waits.get(key) != wait.as_ref() {
        context.emit(Event::GangWaits(Box::new((key.clone(), wait))));
    }
    match places.len() == waiting.len() {
        true => context.gangs.waiting.remove(key),
        false => context.gangs.waiting.insert(key.clone()),
    };
    match places[..] {
        [] => {}
        [(pod, node)] => queue::record_attempt(context, pod, Some(node)),
        _ => bind_together(context, key, &places),
    }
    // A retry that fails again makes no step.
    waiting.retain(|pod| context.cluster.pods[*pod].status.attempts == 0);
    waiting.into_iter().for_each(|pod| queue::record_attempt(context, pod, None));
}

fn bind_together(context: &mut Context, key: &Namespaced, places: &[(PodId, NodeId)]) {
    places.iter().for_each(|(pod, node)| queue::apply_attempt(context, *pod, Some(*node)));
    let cluster = &context.cluster;
    let title = format!("{} pods of {} are placed together", places.len(), key.1);
    let summary = "Enough of the gang's pods fit, so all that fit are bound at once. kube-scheduler's scores stand in for those of the gang's scheduler.";
    let rows = places.iter().map(|(pod, node)| {
        vec![cluster.pod_name(*pod).to_string(), cluster.node_name(*node).to_string()]
    });
    let description = StepDescription::new(ActionKind::Admit, title, summary)
        .about(places.iter().map(|(pod, _)| *pod).collect::<Vec<_>>())
        .table("Places, in the order in which they were chosen", &["Pod", "Node"], rows);
    context.record_step(description);
}

/// Places the pods one by one without going back on a choice, and then undoes that. Returns the
/// places if they are enough, and otherwise why not, unless each pod's own explanation says it.
fn plan(
    context: &mut Context,
    gang: &Gang,
    placed: usize,
    waiting: &[PodId],
) -> (Vec<(PodId, NodeId)>, Option<GangWait>) {
    let minimum = gang.minimum as usize;
    if placed + waiting.len() < minimum {
        let count = placed + waiting.len();
        let reason = reason(gang, count, words::agree(count, "exists", "exist"));
        return (Vec::new(), Some(GangWait { reason: reason.into(), cause: Default::default() }));
    }
    let earlier = context.cluster.gang_waits.get(&gang.key).cloned();
    let mut undo = vec![Event::GangWaits(Box::new((gang.key.clone(), earlier)))];
    suppose(context, &Event::GangWaits(Box::new((gang.key.clone(), None))));
    let (mut places, mut misfit) = (Vec::new(), None);
    for &pod in waiting {
        let status = context.cluster.pods[pod].status;
        match context.scheduler.decide(&context.cluster, pod, context.seed) {
            Some(node) => {
                suppose(context, &Event::PodChanged(pod, Status { node: Some(node), ..status }));
                undo.push(Event::PodChanged(pod, status));
                places.push((pod, node));
            }
            None => misfit = Some(pod),
        }
    }
    let fitting = placed + places.len();
    let wait = misfit.filter(|_| fitting < minimum && !places.is_empty()).map(|pod| GangWait {
        reason: reason(gang, fitting, words::agree(fitting, "fits", "fit")).into(),
        cause: cause_of_misfit(context, pod).into(),
    });
    undo.iter().rev().for_each(|event| suppose(context, event));
    (if fitting < minimum { Vec::new() } else { places }, wait)
}

/// A change that is no part of the run's history, and must be undone.
fn suppose(context: &mut Context, event: &Event) {
    context.cluster.apply(event, &mut |change| context.scheduler.notice(change));
}

fn reason(gang: &Gang, count: usize, verb: &str) -> String {
    let (name, pods) = (&gang.key.1, words::count(gang.minimum, "pod"));
    format!("{name} needs {pods} placed together ({}), and only {count} {verb}", gang.field)
}

fn cause_of_misfit(context: &mut Context, pod: PodId) -> String {
    let explanation = context.scheduler.explain_pod(&context.cluster, pod);
    let class = context.cluster.pods[pod].status.class;
    let plan = context.scheduler.plan(&context.cluster, class);
    let cause = PendingCause::new(&context.cluster, plan, &explanation).summary;
    format!("With those placed, one more would be Pending. {cause}")
}
