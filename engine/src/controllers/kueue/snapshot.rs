//! What is used of each quota, and what is free on each node. Mirrors Kueue's `Snapshot`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::best_fit::LeafRoom;
use crate::cluster::{Assignment, Cluster, JobAdmission, NodeId, QueuedJob, QueuedPodSet};
use crate::model::{
    Amounts, Labels, NodeAffinity, ResourceFlavor, Selector, Text, Toleration, Topology,
    add_amounts, keys,
};

#[derive(Clone, Default)]
pub struct Snapshot {
    /// By ClusterQueue and flavor.
    usage: BTreeMap<(Text, Text), Amounts>,
    /// What assignments hold of each lowest domain, by its selector, whether or not their pods exist.
    assigned: FxHashMap<Labels, Amounts>,
    /// By a flavor's node labels and its topology's levels.
    leaves: FxHashMap<(Labels, Vec<Text>), Rc<Leaves>>,
    /// A selector is added whenever its part of `assigned` changes.
    changes: Vec<Labels>,
    /// Each with how many of `changes` it has taken in.
    rooms: FxHashMap<RoomQuestion, (Vec<LeafRoom>, usize)>,
}

pub struct Leaves {
    /// In path order.
    pub all: Vec<Leaf>,
    by_selector: FxHashMap<Labels, SmallVec<[usize; 1]>>,
}

/// All that a leaf's room depends on, other than the snapshot.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RoomQuestion {
    pub node_labels: Labels,
    pub levels: Vec<Text>,
    pub requests: Amounts,
    pub tolerations: Vec<Toleration>,
    pub node_selector: Selector,
    pub node_affinity: NodeAffinity,
}

/// A lowest domain of a topology.
pub struct Leaf {
    pub path: Vec<Text>,
    pub selector: Labels,
    pub nodes: Vec<NodeId>,
    /// Allocatable, less the pods that Kueue did not place.
    unassigned: Amounts,
}

impl Snapshot {
    pub fn of(cluster: &Cluster) -> Self {
        let mut snapshot = Self::default();
        for job in cluster.queued_jobs.values() {
            if let Some(admission) = job.admission() {
                snapshot.add(job, admission);
            }
        }
        snapshot
    }

    pub fn add(&mut self, job: &QueuedJob, admission: &JobAdmission) {
        for (set, assignment) in job.pod_sets.iter().zip(&admission.assignments) {
            for used in &assignment.flavors {
                let key = (admission.cluster_queue.clone(), used.flavor.name.clone());
                add_amounts(self.usage.entry(key).or_default(), &used.usage, 1);
            }
            self.hold(set, assignment, 1);
        }
    }

    /// A `sign` of 1 takes the room of an assignment, and -1 gives it back.
    pub fn hold(&mut self, set: &QueuedPodSet, assignment: &Assignment, sign: i64) {
        let requests = set.requests();
        for (selector, place) in assignment.selectors() {
            self.changes.push(selector.clone());
            let held = self.assigned.entry(selector).or_default();
            add_amounts(held, &requests, sign * i64::from(place.count));
        }
    }

    pub fn usage(&self, queue: &Text, flavor: &Text, resource: &Text) -> i64 {
        amount(self.usage.get(&(queue.clone(), flavor.clone())), resource)
    }

    /// Of each resource of `requests`, in their order.
    pub fn free(&self, leaf: &Leaf, requests: &Amounts) -> Vec<i64> {
        let held = self.assigned.get(&leaf.selector);
        let free = |name| amount(Some(&leaf.unassigned), name).saturating_sub(amount(held, name));
        requests.keys().map(|name| free(name).max(0)).collect()
    }

    /// Asks `room_of` only about the leaves that have changed since the same question was last asked.
    pub fn rooms(
        &mut self,
        leaves: &Leaves,
        question: &RoomQuestion,
        room_of: impl Fn(&Self, &Leaf) -> u64,
    ) -> Vec<LeafRoom> {
        let (mut rooms, seen) = self.rooms.remove(question).unwrap_or_else(|| {
            let first = |(index, leaf)| LeafRoom {
                shared_levels: leaves.shared_levels(index),
                room: room_of(self, leaf),
            };
            (leaves.all.iter().enumerate().map(first).collect(), self.changes.len())
        });
        let changed = self.changes[seen..].iter().filter_map(|own| leaves.by_selector.get(own));
        for &index in changed.flatten() {
            rooms[index].room = room_of(self, &leaves.all[index]);
        }
        self.rooms.insert(question.clone(), (rooms.clone(), self.changes.len()));
        rooms
    }

    pub fn leaves(
        &mut self,
        cluster: &Cluster,
        flavor: &ResourceFlavor,
        topology: &Topology,
    ) -> Rc<Leaves> {
        let key = (flavor.node_labels.clone(), topology.levels.clone());
        self.leaves.entry(key).or_insert_with(|| leaves(cluster, flavor, topology)).clone()
    }
}

impl Leaves {
    /// The places of those whose paths begin so.
    pub fn within(&self, start: &[Text]) -> Range<usize> {
        let first = self.all.partition_point(|leaf| &leaf.path[..] < start);
        first..first + self.all[first..].partition_point(|leaf| leaf.path.starts_with(start))
    }

    fn shared_levels(&self, index: usize) -> usize {
        let before = index.checked_sub(1).map_or(&[][..], |before| &self.all[before].path);
        before.iter().zip(&self.all[index].path).take_while(|(one, other)| one == other).count()
    }
}

fn amount(amounts: Option<&Amounts>, resource: &Text) -> i64 {
    amounts.and_then(|amounts| amounts.get(resource)).copied().unwrap_or(0)
}

fn leaves(cluster: &Cluster, flavor: &ResourceFlavor, topology: &Topology) -> Rc<Leaves> {
    let (selector, placed) = (Selector::of(&flavor.node_labels), placed_by_kueue(cluster));
    let mut found = BTreeMap::<Vec<Text>, (Vec<NodeId>, Amounts)>::new();
    for (id, live) in cluster.live_nodes() {
        let node = &live.node;
        let counts = node.ready && !node.unschedulable && selector.matches(&node.labels);
        let Some(path) = topology.path_of(&node.labels).filter(|_| counts) else { continue };
        let (nodes, unassigned) = found.entry(path).or_default();
        nodes.push(id);
        let free = node.allocatable.iter().map(|(name, all)| {
            let used =
                if name == keys::PODS { live.load.pods } else { live.load.requested.get(name) };
            (Text::from(name), all.saturating_sub(used))
        });
        add_amounts(unassigned, &free.collect(), 1);
        if let Some(own) = placed.get(&id) {
            add_amounts(unassigned, own, 1);
        }
    }
    let leaf = |(path, (nodes, unassigned)): (Vec<Text>, _)| Leaf {
        selector: topology.selector_of(&path),
        path,
        nodes,
        unassigned,
    };
    let all: Vec<_> = found.into_iter().map(leaf).collect();
    let mut by_selector = FxHashMap::<_, SmallVec<_>>::default();
    for (index, leaf) in all.iter().enumerate() {
        by_selector.entry(leaf.selector.clone()).or_default().push(index);
    }
    Rc::new(Leaves { all, by_selector })
}

/// What the pods that count through their assignments take of each node.
fn placed_by_kueue(cluster: &Cluster) -> FxHashMap<NodeId, Amounts> {
    let workloads: BTreeSet<_> = cluster.queued_jobs.keys().map(|key| key.workload).collect();
    let mut taken = FxHashMap::<NodeId, Amounts>::default();
    for &pod in workloads.iter().flat_map(|id| &cluster.workloads[*id].pods) {
        let (class, presence) = (cluster.class_of(pod), cluster.pods[pod].status.presence());
        if let Some(at) = presence.filter(|_| cluster.is_placed_by_kueue(class)) {
            let requests = class.spec.requests.real.iter().chain([(keys::PODS, 1)]);
            let requests = requests.map(|(name, amount)| (Text::from(name), amount)).collect();
            add_amounts(taken.entry(at.node).or_default(), &requests, 1);
        }
    }
    taken
}
