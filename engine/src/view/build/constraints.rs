//! A spread constraint's counts and arithmetic, domain by domain.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::decision::Decision;
use crate::cluster::NodeId;
use crate::model::{Plugin, keys, words};
use crate::scheduler::{Exclusion, Rejection, SpreadConstraint};
use crate::simulation::Run;
use crate::view::{ConstraintView, Domain, DomainId, Working};

const MOST_LISTED: usize = 24;

pub struct ConstraintTable<'a> {
    pub constraint: &'a SpreadConstraint,
    decision: &'a Decision,
    index: u32,
    /// The domain whose count the step raises.
    gaining: Option<u32>,
    minimum_before: i32,
    minimum_after: i32,
    scores: FxHashMap<u32, u32>,
    /// The domains without a feasible node, each with its first node's rejection.
    closed: FxHashMap<u32, &'a Rejection>,
}

/// The constraint that tells most, with its index: hard before soft, and wide before narrow.
pub fn leading<'a>(
    constraints: impl Iterator<Item = &'a SpreadConstraint>,
) -> Option<(usize, &'a SpreadConstraint)> {
    constraints.enumerate().min_by_key(|(_, constraint)| {
        (
            !constraint.spec.hard,
            constraint.domains.is_empty(),
            constraint.spec.key == keys::HOSTNAME,
        )
    })
}

/// The constraints of a pod, without those whose plugin its profile disables.
pub fn constraint_tables(decision: &Decision) -> Vec<ConstraintTable<'_>> {
    let profile = &decision.plan.profile;
    let filters = profile.filters.contains(&Plugin::PodTopologySpread);
    let scores = profile.scorers.iter().any(|(plugin, _)| *plugin == Plugin::PodTopologySpread);
    let constraints = decision
        .plan
        .plugins
        .spread
        .constraints()
        .filter(|constraint| if constraint.spec.hard { filters } else { scores });
    (0..)
        .zip(constraints)
        .map(|(index, constraint)| ConstraintTable::new(decision, constraint, index))
        .collect()
}

impl<'a> ConstraintTable<'a> {
    fn new(decision: &'a Decision, constraint: &'a SpreadConstraint, index: u32) -> Self {
        let domain_of = &constraint.domain_counts.topology.domain_of;
        let counts_itself = constraint.incoming > 0
            && constraint.spec.selector.as_ref().is_some_and(|selector| !selector.is_empty());
        let gaining = decision
            .chosen
            .filter(|node| {
                counts_itself
                    && constraint.domain_counts.counted[*node]
                    && constraint.has_key(*node)
            })
            .map(|node| domain_of[node]);
        let mut scores = FxHashMap::default();
        let scorers = &decision.explanation.scorers;
        if let Some(column) = scorers
            .iter()
            .position(|(plugin, _)| *plugin == Plugin::PodTopologySpread)
            .filter(|_| !constraint.spec.hard)
        {
            for (node, weighted) in decision.explanation.feasible() {
                let best = scores.entry(domain_of[node]).or_insert(0);
                *best = ((weighted[column] / scorers[column].1) as u32).max(*best);
            }
        }
        let mut closed = FxHashMap::default();
        for (node, rejection) in decision.explanation.rejected() {
            closed.entry(domain_of[node]).or_insert(rejection);
        }
        for (node, _) in decision.explanation.feasible() {
            closed.remove(&domain_of[node]);
        }
        let mut table = Self {
            closed,
            constraint,
            decision,
            index,
            gaining,
            minimum_before: constraint.minimum_of(constraint.counts()),
            minimum_after: 0,
            scores,
        };
        table.minimum_after = constraint
            .minimum_of(constraint.domains.iter().map(|domain| table.count_after(*domain)));
        table
    }

    fn count_after(&self, domain: u32) -> i32 {
        self.constraint.domain_counts.counts[domain as usize]
            + i32::from(self.gaining == Some(domain))
    }

    pub fn id_at(&self, node: NodeId) -> DomainId {
        DomainId {
            constraint: self.index,
            domain: self.constraint.domain_counts.topology.domain_of[node],
        }
    }

    /// The domain that a node is in, if it has the key.
    pub fn domain_at(&self, node: NodeId) -> Option<Domain> {
        self.constraint
            .has_key(node)
            .then(|| self.domain(self.constraint.domain_counts.topology.domain_of[node]))
    }

    fn domain(&self, domain: u32) -> Domain {
        let (constraint, count) =
            (self.constraint, self.constraint.domain_counts.counts[domain as usize]);
        let exists = constraint.domains.binary_search(&domain).is_ok();
        let (working, text) = match (exists, constraint.spec.hard) {
            (false, _) => (Working::NotCounted, "not counted".into()),
            (true, true) => {
                let (result, most) = (constraint.skew_with_pod(count), constraint.spec.max_skew);
                let working = Working::Hard {
                    incoming: constraint.incoming as u32,
                    minimum: constraint.minimum as u32,
                    result,
                    passes: result <= most,
                };
                (
                    working,
                    format!(
                        "{count} + {} − {} = {result} {} {most}",
                        constraint.incoming,
                        constraint.minimum,
                        if result <= most { '≤' } else { '>' }
                    ),
                )
            }
            (true, false) => match self.scores.get(&domain).copied() {
                Some(score) => {
                    (Working::Soft { score: Some(score) }, format!("{count} → score {score}"))
                }
                None => (Working::Soft { score: None }, format!("{count} → not scored")),
            },
        };
        Domain {
            id: DomainId { constraint: self.index, domain },
            name: constraint.domain_counts.topology.names[domain as usize].to_string(),
            count: count as u32,
            gains: self.gaining == Some(domain),
            holds_minimum: exists && count == self.minimum_before,
            skew: if exists { (self.count_after(domain) - self.minimum_after) as u32 } else { 0 },
            working,
            obstacle: self.closed.get(&domain).map(|why| why.short(&self.decision.plan)),
            text,
        }
    }

    pub fn why_uncounted(&self, node: NodeId) -> Option<String> {
        let because = match self
            .constraint
            .exclusion(&self.decision.plan.class.spec, &self.decision.cluster.nodes[node].node)
        {
            Some(Exclusion::MissingKey(key)) if *key != self.constraint.spec.key => {
                format!("it lacks {key}, which another constraint needs")
            }
            Some(Exclusion::Unselected) => {
                "the pod's node selector or affinity rules it out".into()
            }
            Some(Exclusion::Tainted) => "it is tainted, and nodeTaintsPolicy is Honor".into(),
            _ if !self.constraint.has_key(node) => {
                format!("it has no {} label", self.constraint.level())
            }
            _ => return None,
        };
        Some(format!("not counted by the {} constraint: {because}", self.constraint.level()))
    }

    pub fn constraint(&self, run: &Run, all_domains: bool) -> ConstraintView {
        let listed = if all_domains { usize::MAX } else { MOST_LISTED };
        let constraint = self.constraint;
        let mut domains = constraint.domains.clone();
        domains.sort_by_key(|domain| &constraint.domain_counts.topology.names[*domain as usize]);
        let counts: Vec<_> = domains.iter().map(|domain| self.count_after(*domain)).collect();
        let highest = counts.iter().copied().max().unwrap_or(0);
        let distribution = match counts.len() {
            0 => "no domains".into(),
            1..=12 => counts.iter().map(i32::to_string).collect::<Vec<_>>().join("-"),
            many => format!(
                "{} to {highest} over {}",
                counts.iter().min().unwrap_or(&0),
                words::count(many, constraint.level())
            ),
        };
        let lines = &self.decision.cluster.pods[self.decision.sample].facts.lines;
        ConstraintView {
            key: constraint.spec.key.to_string(),
            level: constraint.level().into(),
            hard: constraint.spec.hard,
            max_skew: constraint.spec.max_skew as u32,
            counts: match &constraint.spec.selector {
                None => "It has no labelSelector, so it counts no pod.".into(),
                Some(selector) if selector.is_empty() => {
                    "Its labelSelector is empty, which here counts no pod.".into()
                }
                Some(selector) => format!(
                    "Counts pods with {selector} in the namespace {}.",
                    self.decision.plan.class.namespace
                ),
            },
            is_default: constraint.position.is_none(),
            location: constraint
                .position
                .and_then(|position| lines.constraints.get(position))
                .map(|span| run.input.locator.locate(*span)),
            distribution,
            minimum: self.minimum_before as u32,
            skew: (highest - self.minimum_after) as u32,
            note: self.note(),
            more_domains: domains.len().saturating_sub(listed) as u32,
            domains: self.most_telling(domains, listed).map(|domain| self.domain(domain)).collect(),
        }
    }

    /// At most `most` of the domains, in their order: the one that gains, the emptiest and the fullest.
    fn most_telling(&self, domains: Vec<u32>, most: usize) -> impl Iterator<Item = u32> {
        let emptiest = domains.iter().copied().min_by_key(|domain| self.count_after(*domain));
        let mut ranked: Vec<_> = domains.into_iter().enumerate().collect();
        ranked.sort_by_key(|&(_, domain)| {
            let is_needed = [self.gaining, emptiest].contains(&Some(domain));
            Reverse((is_needed, self.count_after(domain)))
        });
        ranked.truncate(most);
        ranked.sort();
        ranked.into_iter().map(|(_, domain)| domain)
    }

    fn note(&self) -> Option<String> {
        let (constraint, found) = (self.constraint, self.constraint.domains.len());
        match () {
            _ if found == 0 => {
                Some(format!("No node that counts has the label {}.", constraint.spec.key))
            }
            _ if constraint.lacks_domains() => Some(format!(
                "With {}, fewer than minDomains {}, the minimum is taken as 0.",
                words::count(found, "domain"),
                constraint.spec.min_domains
            )),
            _ if constraint.incoming == 0 && constraint.spec.selector.is_some() => Some(
                "The selector misses the pod itself, so its replicas never change these counts."
                    .into(),
            ),
            _ => None,
        }
    }
}
