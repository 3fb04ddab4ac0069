//! Which nodes may be disrupted, and how many at once. Mirrors `NewCandidate` and
//! `BuildDisruptionBudgetMapping`.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::planner::movable_pods;
use super::{Karpenter, NodeRecord, protected_until};
use crate::cluster::{Autoscaler, Cluster, NodeId, NodeStage, PodClassId, PodId};
use crate::model::karpenter::{DisruptionReason, NodePool};
use crate::model::{Budget, StableHash, Text};

pub struct Candidate<'a> {
    pub id: NodeId,
    pub pool: &'a NodePool,
    pub is_empty: bool,
    /// With chance to break ties.
    pub cost: (i64, StableHash),
    pub drifted_since: Option<i64>,
    /// `consolidateAfter` has passed.
    pub is_settled: bool,
    pub blocker: Option<Blocker<'a>>,
}

/// What forbids every voluntary disruption of a node.
#[derive(Clone, Copy)]
pub enum Blocker<'a> {
    NodeAnnotation,
    PodAnnotation(PodId),
    Budget(PodId, &'a Budget),
    SeveralBudgets(PodId),
}

/// Finds blockers, and asks about the budgets of each pod class once.
pub struct Blockers<'a> {
    cluster: &'a Cluster,
    time: i64,
    /// The first budget of a class that it blocks, and whether there are more.
    known: FxHashMap<PodClassId, Option<(&'a Budget, bool)>>,
}

impl<'a> Blockers<'a> {
    pub fn new(cluster: &'a Cluster, time: i64) -> Self {
        Self { cluster, time, known: FxHashMap::default() }
    }

    pub fn of(&mut self, node: NodeId) -> Option<Blocker<'a>> {
        let (cluster, live) = (self.cluster, &self.cluster.nodes[node]);
        if live.node.do_not_disrupt {
            return Some(Blocker::NodeAnnotation);
        }
        let is_protected =
            |pod: &PodId| protected_until(cluster, *pod).is_some_and(|end| end > self.time);
        let protected = cluster.active(&live.pods).find(is_protected).map(Blocker::PodAnnotation);
        protected.or_else(|| cluster.active(&live.pods).find_map(|pod| self.by_budget(pod)))
    }

    fn by_budget(&mut self, pod: PodId) -> Option<Blocker<'a>> {
        let (cluster, status) = (self.cluster, self.cluster.pods[pod].status);
        let (budget, has_several) = (*self.known.entry(status.class).or_insert_with(|| {
            let mut budgets = cluster.budgets_of(pod);
            let (first, has_several) = (budgets.next()?, budgets.next().is_some());
            (has_several || cluster.budget_status(first).allowed == 0)
                .then_some((first, has_several))
        }))?;
        match has_several {
            true => Some(Blocker::SeveralBudgets(pod)),
            false if budget.always_evicts_unhealthy && !status.is_ready() => None,
            false => Some(Blocker::Budget(pod, budget)),
        }
    }
}

impl Candidate<'_> {
    pub fn is_due_for(&self, reason: DisruptionReason) -> bool {
        match reason {
            DisruptionReason::Empty => self.is_settled && self.is_empty,
            DisruptionReason::Drifted => self.drifted_since.is_some(),
            DisruptionReason::Underutilized => {
                self.is_settled && !self.is_empty && !self.pool.consolidates_only_empty
            }
        }
    }

    /// With a `terminationGracePeriod`, pods cannot hold up drift.
    pub fn blocker_of(&self, reason: DisruptionReason) -> Option<Blocker<'_>> {
        let overrides_pods =
            reason == DisruptionReason::Drifted && self.pool.termination_grace_ms.is_some();
        self.blocker.filter(|own| !overrides_pods || matches!(own, Blocker::NodeAnnotation))
    }
}

impl Karpenter {
    /// The nodes that are due for some disruption at `time`, cheapest to disrupt first.
    pub(super) fn candidates<'a>(
        &self,
        cluster: &'a Cluster,
        time: i64,
        seed: u64,
    ) -> Vec<Candidate<'a>> {
        let (mut all, mut blockers) = (Vec::new(), Blockers::new(cluster, time));
        for (&id, record) in self.records.iter().filter(|(id, _)| !self.awaited.contains(*id)) {
            let (live, pool) = (&cluster.nodes[id], pool_of(cluster, record));
            let is_settled = settles_at(record, pool).is_some_and(|at| at <= time);
            let is_free = live.stage == NodeStage::InService && record.nominated_until <= time;
            if is_free && (is_settled || record.drift.is_some()) {
                let pods = movable_pods(cluster, id).count() as i64;
                let chance = StableHash::of(&live.node.name).and("disrupt").with(seed);
                all.push(Candidate {
                    id,
                    pool,
                    is_empty: pods == 0,
                    cost: (pods * percent_of_life_left(record, time), chance),
                    drifted_since: record.drift.as_ref().map(|(since, _)| *since),
                    is_settled,
                    blocker: blockers.of(id),
                });
            }
        }
        all.sort_by_key(|candidate| candidate.cost);
        all
    }

    /// The first time after `time` at which a wait ends for some node.
    pub(super) fn next_wait_ends(&self, cluster: &Cluster, time: i64) -> Option<i64> {
        let ends = self.records.iter().flat_map(|(id, record)| {
            let pods = cluster.active(&cluster.nodes[*id].pods);
            let own = [
                Some(record.nominated_until),
                settles_at(record, pool_of(cluster, record)),
                record.expires_at().filter(|at| *at <= self.horizon),
            ];
            own.into_iter().flatten().chain(pods.filter_map(|pod| protected_until(cluster, pod)))
        });
        ends.filter(|end| time < *end && *end < i64::MAX).min()
    }
}

/// As it is now. No command deletes a pool.
fn pool_of<'a>(cluster: &'a Cluster, record: &NodeRecord) -> &'a NodePool {
    &cluster.referenced.karpenter.pools[&record.pool.name]
}

fn settles_at(record: &NodeRecord, pool: &NodePool) -> Option<i64> {
    Some(record.last_pod_change + pool.consolidate_after_ms?)
}

fn percent_of_life_left(record: &NodeRecord, time: i64) -> i64 {
    let life = record.pool.expire_after_ms.filter(|life| *life > 0);
    life.map_or(100, |life| 100 - 100 * (time - record.launched_at).clamp(0, life) / life)
}

/// How many more nodes each pool lets go for one reason.
pub struct Allowance<'a>(BTreeMap<&'a Text, u32>);

impl<'a> Allowance<'a> {
    pub fn new(cluster: &'a Cluster, reason: DisruptionReason) -> Self {
        let mut sizes = BTreeMap::<&Text, (u32, u32)>::new();
        for (_, live, machine) in cluster.machines() {
            let has_started = !matches!(live.stage, NodeStage::Arriving { .. });
            if machine.autoscaler == Autoscaler::Karpenter && has_started {
                let (all, disrupted) = sizes.entry(&machine.pool).or_default();
                *all += 1;
                *disrupted += u32::from(live.stage == NodeStage::Leaving || !live.node.ready);
            }
        }
        let left = cluster.referenced.karpenter.pools.iter().map(|(name, pool)| {
            let (all, disrupted) = sizes.get(name).copied().unwrap_or_default();
            (name, pool.budget(reason, all).saturating_sub(disrupted))
        });
        Self(left.collect())
    }

    pub fn allows(&self, pool: &NodePool) -> bool {
        self.0.get(&pool.name).is_some_and(|left| *left > 0)
    }

    /// Takes one node, if any is left.
    pub fn spend(&mut self, pool: &NodePool) -> bool {
        self.0.get_mut(&pool.name).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }
}
