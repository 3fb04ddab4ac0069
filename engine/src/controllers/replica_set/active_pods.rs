//! A workload's active pods, kept from one scale-down to the next.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::DeletionRank;
use crate::cluster::{Cluster, NodeId, PodId, RevisionId, Table, WorkloadId};
use crate::controllers::Context;

/// To take a few of many pods, one pass first picks those that can come first.
const FEW: usize = 100;
const MANY: usize = 1000;

#[derive(Default)]
pub struct ActivePods {
    /// Each in the order of their ids.
    by_revision: BTreeMap<Option<RevisionId>, Vec<DeletionRank>>,
    on_node: Table<NodeId, u32>,
}

impl ActivePods {
    /// `known` is the result of the last call for this workload.
    pub fn update(known: Option<Self>, context: &mut Context, id: WorkloadId) -> Self {
        let (mut active, mut changed) = match known {
            Some(known) => (known, context.changed_pods(id)),
            None => (Self::default(), context.list_and_watch_pods(id)),
        };
        let cluster = &context.cluster;
        while active.on_node.len() < cluster.nodes.len() {
            active.on_node.push(0);
        }
        changed.sort_unstable();
        changed.dedup();
        active.take_in(cluster, &changed, context.seed);
        active
    }

    /// `changed` is ascending.
    fn take_in(&mut self, cluster: &Cluster, changed: &[PodId], seed: u64) {
        let mut ended: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for &pod in changed {
            let revision = cluster.pods[pod].facts.revision;
            let ranks = self.by_revision.entry(revision).or_default();
            let place = ranks.binary_search_by_key(&pod, |rank| rank.pod);
            let is_active = cluster.pods[pod].status.is_active();
            let new = is_active.then(|| DeletionRank::new(cluster, pod, seed));
            if let Some(node) = place.ok().and_then(|place| ranks[place].node) {
                self.on_node[node] -= 1;
            }
            if let Some(node) = new.and_then(|rank| rank.node) {
                self.on_node[node] += 1;
            }
            match (place, new) {
                (Ok(place), Some(rank)) => ranks[place] = rank,
                (Err(place), Some(rank)) => ranks.insert(place, rank),
                (Ok(_), None) => ended.entry(revision).or_default().push(pod),
                (Err(_), None) => {}
            }
        }
        for (revision, pods) in ended {
            let mut pods = pods.into_iter().peekable();
            let ranks = self.by_revision.entry(revision).or_default();
            ranks.retain(|rank| pods.next_if_eq(&rank.pod).is_none());
        }
    }

    /// Of one revision, or else of all. Neighbours are counted once, not again after each victim.
    pub fn first_to_go(
        &self,
        cluster: &Cluster,
        id: WorkloadId,
        revision: Option<RevisionId>,
        count: usize,
    ) -> Vec<DeletionRank> {
        // Only a ReplicaSet that has an owner ranks its pods by their neighbours.
        let counts_neighbours = cluster.workloads[id].spec.kind.facts().revision_kind.is_some();
        let sets =
            self.by_revision.iter().filter(|(own, _)| revision.is_none() || **own == revision);
        let total: usize = sets.clone().map(|(_, ranks)| ranks.len()).sum();
        let ranks = sets.flat_map(|(_, ranks)| ranks).map(|rank| {
            let node = rank.node.filter(|_| counts_neighbours);
            rank.after(cluster.now.div_euclid(1000), node.map_or(0, |node| self.on_node[node]))
        });
        let mut shortlist =
            if count <= FEW && total > MANY { greatest(ranks, count) } else { ranks.collect() };
        // Where the order is not transitive, the result depends on the order that it starts from.
        shortlist.sort_by_key(|rank| rank.pod);
        let mut heap = BinaryHeap::from(shortlist);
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
    use crate::controllers::testing::{TestCluster, workload};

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
