//! Chooses nodes to remove: the empty, then the drifted, then the underused. Mirrors
//! `disruption.Controller` and its methods.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::{Allowance, Candidate};
use super::consolidation::plan_without;
use super::planner::Planner;
use super::provisioning::Order;
use super::{Context, Karpenter, PERIOD_MS, REVIEW, removal_steps, set_timer, termination};
use crate::cluster::{Cluster, NodeId};
use crate::model::karpenter::DisruptionReason::{self, Drifted, Empty, Underutilized};

/// How long a consolidation waits before it is checked again and carried out.
const VALIDATION_MS: i64 = 15_000;
const MOST_AT_ONCE: usize = 100;
/// With more candidates than this, one that has failed waits until all the others have had a turn.
const MOST_RETRIED: usize = 50;

#[derive(Clone, Default)]
pub struct Disrupter {
    review_at: Option<i64>,
    /// It waits for its second check.
    proposal: Option<Decision>,
    /// The old nodes of each, and the new ones that they wait for.
    replacements: Vec<(Vec<NodeId>, BTreeSet<NodeId>)>,
    passed_over: BTreeSet<NodeId>,
    pub is_account_due: bool,
    /// Why each node was kept, as last reported.
    pub account: Vec<Vec<String>>,
}

#[derive(Clone)]
struct Decision {
    reason: DisruptionReason,
    nodes: Vec<NodeId>,
}

impl Karpenter {
    pub(super) fn notice_change(&mut self, context: &mut Context) {
        if !self.records.is_empty() {
            self.disrupter.is_account_due = true;
            self.review_by(context, context.cluster.now + PERIOD_MS);
        }
    }

    pub(super) fn review_by(&mut self, context: &mut Context, time: i64) {
        let own = &mut self.disrupter;
        if own.proposal.is_none() && own.review_at.is_none_or(|set| time < set) {
            own.review_at = Some(time);
            set_timer(context, time, REVIEW, 0);
        }
    }

    pub(super) fn review(&mut self, context: &mut Context, time: i64) {
        if self.disrupter.review_at.take_if(|set| *set <= time).is_none() {
            return;
        }
        let proposal = self.disrupter.proposal.take();
        if context.is_cycling() {
            return;
        }
        self.expire_nodes(context, time);
        let candidates = self.candidates(&context.cluster, time, context.seed);
        let confirmed =
            proposal.filter(|own| own.still_holds(&candidates, &context.cluster, context.seed));
        let is_confirmed = confirmed.is_some();
        match confirmed
            .or_else(|| self.disrupter.decide(&candidates, &context.cluster, context.seed))
        {
            Some(decision) if is_confirmed || decision.reason == Drifted => {
                context.set_clock(time);
                self.carry_out(context, decision);
                self.review_by(context, time);
            }
            Some(decision) => {
                self.review_by(context, time + VALIDATION_MS);
                self.disrupter.proposal = Some(decision);
            }
            None => {
                if let Some(next) = self.next_wait_ends(&context.cluster, time) {
                    self.review_by(context, next);
                }
            }
        }
    }

    fn carry_out(&mut self, context: &mut Context, Decision { reason, nodes }: Decision) {
        let mut planner = Planner::new(&context.cluster, context.seed);
        let plan =
            (reason != Empty).then(|| plan_without(&mut planner, &nodes, reason).ok()).flatten();
        let description =
            removal_steps::decision(self, &context.cluster, reason, &nodes, plan.as_ref());
        let Some(order) = plan.as_ref().map(Order::of).filter(|order| !order.is_empty()) else {
            nodes.iter().for_each(|node| self.drain(context, *node, None));
            return context.record_step(description);
        };
        let old = context.cluster.nodes_heading(&nodes);
        nodes.iter().for_each(|node| context.mark_leaving(*node, termination::taint()));
        let new = self.launch(context, order, description, |new| {
            format!("Karpenter replaces {old} with {new}")
        });
        if new.is_empty() {
            nodes.iter().for_each(|node| context.keep_node(*node));
        } else {
            self.disrupter.replacements.push((nodes, new.into_iter().collect()));
        }
    }

    /// Drains the nodes that waited for nothing but `joined`.
    pub(super) fn drain_replaced_nodes(&mut self, context: &mut Context, joined: NodeId) {
        let is_over = |(_, new): &mut (_, BTreeSet<NodeId>)| new.remove(&joined) && new.is_empty();
        let over: Vec<_> = self.disrupter.replacements.extract_if(.., is_over).collect();
        for (old, _) in over {
            match context.is_cycling() {
                true => old.iter().for_each(|node| context.keep_node(*node)),
                false => old.iter().for_each(|node| self.drain(context, *node, None)),
            }
        }
    }
}

impl Decision {
    fn still_holds(&self, candidates: &[Candidate], cluster: &Cluster, seed: u64) -> bool {
        let (mut allowance, nodes) =
            (Allowance::new(cluster, self.reason), BTreeSet::from_iter(&self.nodes));
        let own = eligible(candidates, self.reason).filter(|own| nodes.contains(&own.id));
        own.filter(|own| allowance.spend(own.pool)).count() == nodes.len()
            && (self.reason == Empty
                || plan_without(&mut Planner::new(cluster, seed), &self.nodes, self.reason).is_ok())
    }
}

fn eligible<'c, 'a>(
    candidates: &'c [Candidate<'a>],
    reason: DisruptionReason,
) -> impl Iterator<Item = &'c Candidate<'a>> {
    candidates.iter().filter(move |own| own.is_due_for(reason) && own.blocker_of(reason).is_none())
}

impl Disrupter {
    fn decide(
        &mut self,
        candidates: &[Candidate],
        cluster: &Cluster,
        seed: u64,
    ) -> Option<Decision> {
        let mut planner = None;
        let mut works = |nodes: &[NodeId], reason| {
            plan_without(planner.get_or_insert_with(|| Planner::new(cluster, seed)), nodes, reason)
                .is_ok()
        };
        let within_budget = |reason| {
            let mut allowance = Allowance::new(cluster, reason);
            eligible(candidates, reason)
                .filter(move |own| allowance.spend(own.pool))
                .map(|own| own.id)
        };
        let each_allowed = |reason| {
            let allowance = Allowance::new(cluster, reason);
            eligible(candidates, reason)
                .filter(|own| allowance.allows(own.pool))
                .collect::<Vec<_>>()
        };
        let empty: Vec<_> = within_budget(Empty).collect();
        if !empty.is_empty() {
            return Some(Decision { reason: Empty, nodes: empty });
        }
        let mut drifted = each_allowed(Drifted);
        drifted.sort_by_key(|own| (!own.is_empty, own.drifted_since));
        if let Some(own) = drifted.iter().find(|own| works(&[own.id], Drifted)) {
            return Some(Decision { reason: Drifted, nodes: vec![own.id] });
        }
        let cheapest: Vec<_> = within_budget(Underutilized).take(MOST_AT_ONCE).collect();
        let nodes =
            longest_prefix(&cheapest, |nodes| works(nodes, Underutilized)).or_else(|| {
                let in_turn = pools_in_turn(each_allowed(Underutilized));
                Some(vec![self.first_that(&in_turn, |node| works(&[node], Underutilized))?])
            })?;
        Some(Decision { reason: Underutilized, nodes })
    }

    /// Trying every node before each removal would take cubic time in a large cluster.
    fn first_that(
        &mut self,
        nodes: &[NodeId],
        mut works: impl FnMut(NodeId) -> bool,
    ) -> Option<NodeId> {
        if nodes.len() <= MOST_RETRIED {
            self.passed_over.clear();
        }
        let (tried, fresh): (Vec<NodeId>, Vec<NodeId>) =
            nodes.iter().partition(|node| self.passed_over.contains(*node));
        for round in [fresh, tried] {
            for node in round {
                if works(node) {
                    return Some(node);
                }
                self.passed_over.insert(node);
            }
            self.passed_over.clear();
        }
        None
    }
}

/// A binary search among the prefixes of two nodes or more.
fn longest_prefix(
    nodes: &[NodeId],
    mut works: impl FnMut(&[NodeId]) -> bool,
) -> Option<Vec<NodeId>> {
    let (mut shortest, mut longest, mut best) = (2, nodes.len(), None);
    while shortest <= longest {
        let length = (shortest + longest) / 2;
        if works(&nodes[..length]) {
            (best, shortest) = (Some(nodes[..length].to_vec()), length + 1);
        } else {
            longest = length - 1;
        }
    }
    best
}

/// The first node of each pool, then the second of each, and so on.
fn pools_in_turn(candidates: Vec<&Candidate>) -> Vec<NodeId> {
    let (mut counts, mut turns) = (BTreeMap::new(), Vec::new());
    for own in candidates {
        let turn: &mut usize = counts.entry(&own.pool.name).or_default();
        *turn += 1;
        turns.push((*turn, own.id));
    }
    turns.sort_by_key(|(turn, _)| *turn);
    turns.into_iter().map(|(_, node)| node).collect()
}
