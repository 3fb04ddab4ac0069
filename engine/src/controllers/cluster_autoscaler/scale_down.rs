//! Which nodes are unneeded. Mirrors `Planner.categorizeNodes` and the `eligibility` package.

use std::collections::{BTreeMap, BTreeSet};

use super::drainability::{Blocker, Drainability};
use super::estimator::share;
use super::groups::{Group, as_seen, is_leaving};
use crate::cluster::{Cluster, NodeId, PodId};
use crate::model::{AutoscalerOptions, Resources, keys};
use crate::scheduler::{Scheduler, Snapshot};

/// `--scale-down-gpu-utilization-threshold`.
const GPU_THRESHOLD: f64 = 0.5;

/// The share of a node's room that its pods request, in the resource that decides.
#[derive(Clone, Copy)]
pub struct Utilization {
    pub resource: &'static str,
    pub share: f64,
    pub threshold: f64,
}

impl Utilization {
    pub fn is_low(self) -> bool {
        self.share < self.threshold
    }
}

/// Where each pod of an unneeded node would go.
pub type Moves = Vec<(PodId, NodeId)>;

/// Why a node that is little used stays.
#[derive(Clone, Debug, PartialEq)]
pub enum Unremovable {
    Disabled,
    Blocked(PodId, Blocker),
    NoPlace(PodId),
}

#[derive(Clone)]
pub struct Verdict {
    pub node: NodeId,
    pub removal: Result<Moves, Unremovable>,
}

/// The members of groups above `minSize` that are not leaving, in name order of their groups.
pub fn surplus_nodes(cluster: &Cluster, groups: &[Group]) -> Vec<NodeId> {
    let shrinkable = groups.iter().filter(|group| group.surplus(cluster) > 0);
    let members = shrinkable.flat_map(|group| group.members.iter().copied());
    members.filter(|node| !is_leaving(cluster, *node)).collect()
}

pub fn is_little_used(cluster: &Cluster, node: NodeId) -> bool {
    utilization(cluster, node, &cluster.referenced.cluster_autoscaler.options()).is_low()
}

/// The nodes that are little used and stay because one of these pods may never be moved, with the
/// reason of the first.
pub fn nodes_held_by(cluster: &Cluster, pods: &[PodId]) -> Option<(Blocker, Vec<NodeId>)> {
    let options = cluster.referenced.cluster_autoscaler.options();
    let mut drainability = Drainability::new(cluster, i64::MAX);
    let held = pods.iter().filter(|pod| must_move(cluster, **pod, &options));
    let held =
        held.filter_map(|pod| Some((cluster.pods[*pod].status.node?, drainability.blocker(*pod)?)));
    let mut held: BTreeMap<_, _> = held.collect();
    if held.is_empty() || !options.scale_down_enabled {
        return None;
    }
    let surplus = BTreeSet::from_iter(surplus_nodes(cluster, &Group::all(cluster)));
    held.retain(|node, _| surplus.contains(node) && is_little_used(cluster, *node));
    Some((held.values().next()?.clone(), held.into_keys().collect()))
}

pub fn is_empty(cluster: &Cluster, node: NodeId) -> bool {
    movable(cluster, node).next().is_none()
}

fn must_move(cluster: &Cluster, pod: PodId, options: &AutoscalerOptions) -> bool {
    !cluster.is_tied_to_node(pod) && !options.is_expendable(cluster.class_of(pod).priority)
}

/// The pods that would have to move, of those on a node.
fn movable(cluster: &Cluster, node: NodeId) -> impl Iterator<Item = PodId> {
    let options = cluster.referenced.cluster_autoscaler.options();
    cluster.active(&cluster.nodes[node].pods).filter(move |pod| must_move(cluster, *pod, &options))
}

pub fn utilization(cluster: &Cluster, node: NodeId, options: &AutoscalerOptions) -> Utilization {
    let live = &cluster.nodes[node];
    let (mut requested, mut room) = (Resources::default(), live.node.allocatable.clone());
    for pod in cluster.active(&live.pods) {
        let class = cluster.class_of(pod);
        if options.ignore_daemon_sets_utilization && cluster.is_tied_to_node(pod) {
            room.add(&class.spec.requests.real, -1);
        } else if !options.is_expendable(class.priority) {
            requested.add(&class.spec.requests.real, 1);
        }
    }
    let of = |resource, threshold| Utilization {
        resource,
        share: share(requested.get(resource), room.get(resource)),
        threshold,
    };
    let [cpu, memory] =
        [keys::CPU, keys::MEMORY].map(|name| of(name, options.scale_down_utilization_threshold));
    match () {
        _ if live.node.allocatable.get(keys::GPU) > 0 => of(keys::GPU, GPU_THRESHOLD),
        _ if memory.share > cpu.share => memory,
        _ => cpu,
    }
}

/// Removes nodes on paper, one after another. What a removal moves and spends stays so.
pub struct Planner<'a> {
    cluster: &'a Cluster,
    snapshot: Snapshot,
    drainability: Drainability<'a>,
}

impl<'a> Planner<'a> {
    /// `first` is the first node to be judged. If it goes, the scheduler needs the same plans.
    pub fn new(cluster: &'a Cluster, scheduler: &mut Scheduler, first: NodeId, now: i64) -> Self {
        let classes = movable(cluster, first).map(|pod| cluster.pods[pod].status.class);
        let snapshot = Snapshot::with_plans(cluster, scheduler, &Vec::from_iter(classes));
        Self {
            cluster,
            snapshot: as_seen(cluster, snapshot),
            drainability: Drainability::new(cluster, now),
        }
    }

    pub fn judge(&mut self, node: NodeId) -> Verdict {
        Verdict { node, removal: self.try_removal(node) }
    }

    fn try_removal(&mut self, node: NodeId) -> Result<Moves, Unremovable> {
        if self.cluster.nodes[node].node.scale_down_disabled {
            return Err(Unremovable::Disabled);
        }
        let pods: Vec<_> = movable(self.snapshot.cluster(), node).collect();
        if let Some((pod, why)) =
            pods.iter().find_map(|pod| Some((*pod, self.drainability.blocker(*pod)?)))
        {
            return Err(Unremovable::Blocked(pod, why));
        }
        let displaced = self.snapshot.hide(node);
        let mut moves = Moves::new();
        for &pod in &pods {
            let Some(to) = self.snapshot.next_fit(self.cluster.pods[pod].status.class, None) else {
                self.snapshot.show(node);
                displaced.iter().for_each(|pod| self.snapshot.put(*pod, Some(node)));
                return Err(Unremovable::NoPlace(pod));
            };
            self.snapshot.put(pod, Some(to));
            moves.push((pod, to));
        }
        pods.iter().for_each(|pod| self.drainability.spend(*pod));
        Ok(moves)
    }
}
