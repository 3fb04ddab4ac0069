//! A workload's active pods, kept from one scale-down to the next.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;

use super::DeletionRank;
use crate::cluster::{Cluster, LivePod, NodeId, PodId, RevisionId, Table, WorkloadId};
use crate::controllers::Context;

/// To take a few of many pods, only the nodes whose first pods come first are looked at.
const FEW: usize = 100;
const MANY: usize = 1000;

#[derive(Default)]
pub struct ActivePods {
    by_revision: BTreeMap<Option<RevisionId>, BTreeMap<Option<NodeId>, PodsOfNode>>,
    on_node: Table<NodeId, u32>,
}

/// Those of one revision on one node, or on none. They all have the same neighbours.
#[derive(Default)]
struct PodsOfNode {
    pods: Vec<PodId>,
    /// The one that goes first, with the second of the run at which that may end.
    first: Cell<Option<(DeletionRank, i64)>>,
}

impl PodsOfNode {
    /// `now` is in seconds. The rank is as at the start of the run.
    fn first(&self, cluster: &Cluster, now: i64, seed: u64) -> Option<DeletionRank> {
        if self.first.get().is_none_or(|(_, until)| now >= until) {
            let ranks = self.pods.iter().map(|pod| DeletionRank::new(cluster, *pod, seed));
            let first = ranks.clone().max_by_key(|rank| rank.after(now, 0))?;
            let left = ranks.map(|rank| rank.after(now, 0).seconds_unchanged()).min()?;
            self.first.set(Some((first, now + left)));
        }
        self.first.get().map(|(first, _)| first)
    }
}

impl ActivePods {
    /// `known` is the result of the last call for this workload.
    pub fn update(known: Option<Self>, context: &mut Context, id: WorkloadId) -> Self {
        let (mut active, changed) = match known {
            Some(known) => (known, context.changed_pods(id)),
            None => (Self::default(), context.list_and_watch_pods(id)),
        };
        let cluster = &context.cluster;
        while active.on_node.len() < cluster.nodes.len() {
            active.on_node.push(0);
        }
        active.take_in(cluster, &changed);
        active
    }

    fn take_in(&mut self, cluster: &Cluster, changed: &[PodId]) {
        let mut arrivals: FxHashMap<_, Vec<_>> = FxHashMap::default();
        // A pod that has a node never gets another, so it was either there or on none.
        arrivals.extend(self.by_revision.keys().map(|revision| ((*revision, None), Vec::new())));
        for &pod in changed {
            let LivePod { facts, status } = &cluster.pods[pod];
            arrivals.entry((facts.revision, status.node)).or_default().push(pod);
        }
        for ((revision, node), arrived) in arrivals {
            let by_node = self.by_revision.entry(revision).or_default();
            let mut pods = by_node.remove(&node).unwrap_or_default().pods;
            let before = pods.len() as u32;
            pods.extend(arrived);
            pods.sort_unstable();
            pods.dedup();
            pods.retain(|pod| {
                let status = &cluster.pods[*pod].status;
                status.is_active() && status.node == node
            });
            if let Some(node) = node {
                self.on_node[node] = self.on_node[node] - before + pods.len() as u32;
            }
            if !pods.is_empty() {
                by_node.insert(node, PodsOfNode { pods, first: Cell::default() });
            }
        }
        self.by_revision.retain(|_, by_node| !by_node.is_empty());
    }

    /// Of one revision, or else of all. Neighbours are counted once, not again after each victim.
    pub fn first_to_go(
        &self,
        context: &Context,
        id: WorkloadId,
        revision: Option<RevisionId>,
        count: usize,
    ) -> Vec<DeletionRank> {
        let (cluster, seed) = (&context.cluster, context.seed);
        let (live, now) = (&cluster.workloads[id], cluster.now.div_euclid(1000));
        // Only a ReplicaSet that has an owner ranks its pods by their neighbours.
        let counts_neighbours = live.spec.kind.facts().revision_kind.is_some();
        let as_of_now = |rank: DeletionRank| {
            let node = rank.node.filter(|_| counts_neighbours);
            rank.after(now, node.map_or(0, |node| self.on_node[node]))
        };
        let sets =
            self.by_revision.iter().filter(|(own, _)| revision.is_none() || **own == revision);
        let mut nodes: Vec<_> = sets.flat_map(|(_, by_node)| by_node.values()).collect();
        let counts = revision.map_or(live.counts, |own| cluster.revisions[own].counts);
        if count <= FEW && counts.active as usize > MANY {
            let firsts = nodes.iter().filter_map(|own| own.first(cluster, now, seed));
            let node_of = |first: DeletionRank| {
                &self.by_revision[&cluster.pods[first.pod].facts.revision][&first.node]
            };
            nodes = greatest(firsts.map(as_of_now), count).into_iter().map(node_of).collect();
        }
        let mut pods: Vec<_> = nodes.iter().flat_map(|own| &own.pods).copied().collect();
        // Where the order is not transitive, the result depends on the order that it starts from.
        pods.sort_unstable();
        let ranks = pods.into_iter().map(|pod| as_of_now(DeletionRank::new(cluster, pod, seed)));
        let mut heap = BinaryHeap::from_iter(ranks);
        std::iter::from_fn(|| heap.pop()).take(count).collect()
    }
}

/// In no order.
fn greatest(mut ranks: impl Iterator<Item = DeletionRank>, count: usize) -> Vec<DeletionRank> {
    let mut kept: BinaryHeap<_> = ranks.by_ref().take(count).map(Reverse).collect();
    let Some(mut bar) = kept.peek().map(|least| least.0) else { return Vec::new() };
    ranks.for_each(|rank| {
        if rank > bar {
            kept.pop();
            kept.push(Reverse(rank));
            bar = kept.peek().map_or(rank, |least| least.0);
        }
    });
    kept.into_iter().map(|Reverse(rank)| rank).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::testing::{TestCluster, workload};

    #[test]
    fn the_first_few_of_many_are_the_first_of_all_as_pods_change_and_age() {
        let web = |replicas| workload("Deployment", &format!("replicas: {replicas},"), "");
        let mut cluster = TestCluster::new(&"abc".repeat(20), &web(1010));
        for replicas in 1011..1100 {
            cluster = cluster.apply(&web(replicas));
        }
        cluster.then(|plane| {
            plane.change(|context| {
                let (id, mut known) = (WorkloadId(0), None);
                for turn in 0..90 {
                    let active = ActivePods::update(known.take(), context, id);
                    let first = |count| active.first_to_go(context, id, None, count);
                    let few = first(12);
                    assert!(few == first(FEW + 1)[..12], "turn {turn}");
                    context.delete_pod(few[0].pod);
                    context.wait(7000);
                    known = Some(active);
                }
            })
        });
    }

    #[test]
    fn a_scale_down_takes_pods_from_the_fullest_nodes_at_any_size() {
        let nodes = "abc".repeat(20);
        let web = |replicas| workload("Deployment", &format!("replicas: {replicas},"), "");
        for each in [2, 18] {
            let mut cluster = TestCluster::new(&nodes, &web(60 * each + 3));
            for extra in [2, 1, 0] {
                cluster = cluster.apply(&web(60 * each + extra));
            }
            assert_eq!(cluster.pods_by_node(), [each; 60]);
        }
    }
}
