//! Which of two pods a scale-down takes first.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use crate::cluster::{Cluster, LivePod, NodeId, PodId};
use crate::model::{Phase, StableHash};

/// What `ActivePodsWithRanks.Less` compares, in its order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct DeletionRank {
    pub pod: PodId,
    pub node: Option<NodeId>,
    running: bool,
    /// Ages in whole seconds, as timestamps have them.
    ready_for: Option<i64>,
    cost: i32,
    /// Active pods of the same Deployment on its node.
    neighbours: u32,
    restarts: u32,
    age: i64,
    uid: StableHash,
}

impl DeletionRank {
    /// As at the start of the run, and alone on its node.
    pub fn new(cluster: &Cluster, pod: PodId, seed: u64) -> Self {
        let LivePod { facts, status } = &cluster.pods[pod];
        let age = |time: i64| -time.div_euclid(1000);
        Self {
            pod,
            node: status.node,
            running: status.phase == Phase::Running,
            ready_for: status.ready_since.map(age),
            cost: facts.deletion_cost,
            neighbours: 0,
            restarts: facts.restarts,
            age: age(facts.created),
            uid: facts.hash.and("uid").with(seed),
        }
    }

    pub fn after(self, seconds: i64, neighbours: u32) -> Self {
        let ready_for = self.ready_for.map(|before| before + seconds);
        Self { ready_for, neighbours, age: self.age + seconds, ..self }
    }

    /// The seconds until one of its ages reaches the next bucket, which may change its place.
    pub fn seconds_unchanged(&self) -> i64 {
        let left = |age: i64| {
            let next_bucket = bucket(age).map_or(1, |bucket| 2u64 << bucket);
            next_bucket.div_ceil(1_000_000_000) as i64 - age
        };
        left(self.age).min(self.ready_for.map_or(i64::MAX, left))
    }

    /// `Less` means that this pod goes first, for the reason given.
    #[inline]
    pub fn compare(&self, other: &Self) -> (Ordering, &'static str) {
        self.first_difference(other)
            .break_value()
            .unwrap_or((self.uid.cmp(&other.uid), "a full tie, so chance decides"))
    }

    #[inline]
    fn first_difference(&self, other: &Self) -> ControlFlow<(Ordering, &'static str)> {
        let by = |order: Ordering, reason| match order {
            Ordering::Equal => ControlFlow::Continue(()),
            _ => ControlFlow::Break((order, reason)),
        };
        let by_age = |own: i64, theirs: i64, younger| {
            if own == theirs {
                return ControlFlow::Continue(());
            }
            by(bucket(own).cmp(&bucket(theirs)), younger)?;
            by(self.uid.cmp(&other.uid), "about as old, so its random UID decides")
        };
        let ready_for = |pod: &Self| pod.ready_for.unwrap_or(0);
        by(self.node.is_some().cmp(&other.node.is_some()), "it has no node")?;
        by(self.running.cmp(&other.running), "it is not running yet")?;
        by(self.ready_for.is_some().cmp(&other.ready_for.is_some()), "it is not Ready")?;
        by(self.cost.cmp(&other.cost), "its pod-deletion-cost is lower")?;
        by(other.neighbours.cmp(&self.neighbours), "its node has more of these pods")?;
        by_age(ready_for(self), ready_for(other), "it became Ready more recently")?;
        by(other.restarts.cmp(&self.restarts), "it has restarted more")?;
        by_age(self.age, other.age, "it is newer")
    }
}

/// ⌊log2 of the age in nanoseconds⌋
fn bucket(seconds: i64) -> Option<u32> {
    seconds.saturating_mul(1_000_000_000).checked_ilog2()
}

/// Reversed for the heap. Upstream's order is not transitive, which a heap bears and `sort` does not.
impl Ord for DeletionRank {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        other.compare(self).0
    }
}

impl PartialOrd for DeletionRank {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usual() -> DeletionRank {
        DeletionRank {
            pod: PodId(0),
            node: Some(NodeId(0)),
            running: true,
            ready_for: Some(100),
            cost: 0,
            neighbours: 1,
            restarts: 0,
            age: 100,
            uid: StableHash::default(),
        }
    }

    #[test]
    fn the_first_criterion_that_differs_decides_who_goes() {
        let cases = [
            (DeletionRank { node: None, cost: 9, ..usual() }, "it has no node"),
            (DeletionRank { ready_for: None, cost: 9, ..usual() }, "it is not Ready"),
            (DeletionRank { cost: -1, neighbours: 0, ..usual() }, "its pod-deletion-cost is lower"),
            (
                DeletionRank { neighbours: 2, age: 999, ..usual() },
                "its node has more of these pods",
            ),
            (DeletionRank { restarts: 1, age: 999, ..usual() }, "it has restarted more"),
            (DeletionRank { age: 10, ..usual() }, "it is newer"),
        ];
        for (rank, reason) in cases {
            assert_eq!(rank.compare(&usual()), (Ordering::Less, reason));
        }
    }

    #[test]
    fn a_rank_is_unchanged_until_an_age_leaves_its_bucket() {
        let buckets = |rank: DeletionRank| (bucket(rank.age), rank.ready_for.map(bucket));
        for age in -3..300 {
            for ready_for in [None, Some(age / 3)] {
                let rank = DeletionRank { age, ready_for, ..usual() };
                let change = (1..).find(|later| buckets(rank.after(*later, 1)) != buckets(rank));
                assert_eq!(Some(rank.seconds_unchanged()), change, "{age} {ready_for:?}");
            }
        }
    }
}
