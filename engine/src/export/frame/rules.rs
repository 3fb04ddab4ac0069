//! A spread rule's counts and arithmetic, domain by domain.

use rustc_hash::FxHashMap;

use super::Decision;
use crate::cluster::NodeId;
use crate::export::view::{Domain, DomainId, Rule, Working};
use crate::model::{Gather, Order, Plugin, words};
use crate::scheduler::{Exclusion, SpreadRule};
use crate::simulation::Run;

const MOST_LISTED: usize = 24;

pub struct Sheet<'a> {
    pub rule: &'a SpreadRule,
    decision: &'a Decision,
    index: u32,
    /// The domain whose count the step raises.
    gaining: Option<u32>,
    minimum_before: i32,
    minimum_after: i32,
    scores: FxHashMap<u32, u32>,
}

/// The rules of a pod, without those whose plugin its profile disables.
pub fn sheets(decision: &Decision) -> Vec<Sheet<'_>> {
    let profile = &decision.plan.profile;
    let filters = profile.filters.contains(&Plugin::PodTopologySpread);
    let scores = profile.scorers.iter().any(|(plugin, _)| *plugin == Plugin::PodTopologySpread);
    let rules = decision
        .plan
        .spread
        .rules()
        .filter(|rule| if rule.constraint.hard { filters } else { scores });
    (0..).zip(rules).map(|(index, rule)| Sheet::new(decision, rule, index)).gather()
}

impl<'a> Sheet<'a> {
    fn new(decision: &'a Decision, rule: &'a SpreadRule, index: u32) -> Self {
        let domain_of = &rule.tally.topology.domain_of;
        let counts_itself = rule.incoming > 0
            && rule.constraint.selector.as_ref().is_some_and(|selector| !selector.is_empty());
        let gaining = decision
            .chosen
            .filter(|node| counts_itself && rule.tally.counted[*node] && rule.has_key(*node))
            .map(|node| domain_of[node]);
        let mut scores = FxHashMap::default();
        let scorers = &decision.explanation.scorers;
        if let Some(column) = scorers
            .iter()
            .position(|(plugin, _)| *plugin == Plugin::PodTopologySpread)
            .filter(|_| !rule.constraint.hard)
        {
            for (node, weighted) in decision.explanation.feasible() {
                let best = scores.entry(domain_of[node]).or_insert(0);
                *best = ((weighted[column] / scorers[column].1) as u32).max(*best);
            }
        }
        let mut sheet = Self {
            rule,
            decision,
            index,
            gaining,
            minimum_before: rule.minimum_of(rule.counts()),
            minimum_after: 0,
            scores,
        };
        sheet.minimum_after =
            rule.minimum_of(rule.domains.iter().map(|domain| sheet.count_after(*domain)));
        sheet
    }

    fn count_after(&self, domain: u32) -> i32 {
        self.rule.tally.counts[domain as usize] + i32::from(self.gaining == Some(domain))
    }

    pub fn id_at(&self, node: NodeId) -> DomainId {
        DomainId { rule: self.index, domain: self.rule.tally.topology.domain_of[node] }
    }

    /// The domain that a node is in, if it has the key.
    pub fn domain_at(&self, node: NodeId) -> Option<Domain> {
        self.rule.has_key(node).then(|| self.domain(self.rule.tally.topology.domain_of[node]))
    }

    fn domain(&self, domain: u32) -> Domain {
        let (rule, count) = (self.rule, self.rule.tally.counts[domain as usize]);
        let exists = rule.domains.binary_search(&domain).is_ok();
        let (working, text) = match (exists, rule.constraint.hard) {
            (false, _) => (Working::NotCounted, "not counted".into()),
            (true, true) => {
                let (result, most) = (rule.skew_with_pod(count), rule.constraint.max_skew);
                let working = Working::Hard {
                    incoming: rule.incoming as u32,
                    minimum: rule.minimum as u32,
                    result,
                    passes: result <= most,
                };
                (
                    working,
                    format!(
                        "{count} + {} − {} = {result} {} {most}",
                        rule.incoming,
                        rule.minimum,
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
            id: DomainId { rule: self.index, domain },
            name: rule.tally.topology.names[domain as usize].to_string(),
            count: count as u32,
            gains: self.gaining == Some(domain),
            holds_minimum: exists && count == self.minimum_before,
            skew: if exists { (self.count_after(domain) - self.minimum_after) as u32 } else { 0 },
            working,
            text,
        }
    }

    pub fn why_uncounted(&self, node: NodeId) -> Option<String> {
        let because = match self
            .rule
            .exclusion(&self.decision.plan.shape.spec, &self.decision.cluster.nodes[node].node)
        {
            Some(Exclusion::MissingKey(key)) if *key != self.rule.constraint.key => {
                format!("it lacks {key}, which a rule beside this one needs")
            }
            Some(Exclusion::Unselected) => {
                "the pod's node selector or affinity rules it out".into()
            }
            Some(Exclusion::Tainted) => "it is tainted, and nodeTaintsPolicy is Honor".into(),
            _ if !self.rule.has_key(node) => format!("it has no {} label", self.rule.level()),
            _ => return None,
        };
        Some(format!("not counted by the {} rule: {because}", self.rule.level()))
    }

    pub fn rule(&self, run: &Run, all_domains: bool) -> Rule {
        let listed = if all_domains { usize::MAX } else { MOST_LISTED };
        let (rule, constraint) = (self.rule, &self.rule.constraint);
        let mut domains = rule.domains.clone();
        domains.order_by_key(|domain| &rule.tally.topology.names[*domain as usize]);
        let counts: Vec<_> = domains.iter().map(|domain| self.count_after(*domain)).gather();
        let highest = counts.iter().copied().max().unwrap_or(0);
        let distribution = match counts.len() {
            0 => "no domains".into(),
            1..=12 => counts.iter().map(i32::to_string).gather().join("-"),
            many => format!(
                "{} to {highest} over {}",
                counts.iter().min().unwrap_or(&0),
                words::count(many, rule.level())
            ),
        };
        let lines = &self.decision.cluster.pods[self.decision.sample].facts.lines;
        Rule {
            key: constraint.key.to_string(),
            level: rule.level().into(),
            hard: constraint.hard,
            max_skew: constraint.max_skew as u32,
            counts: match &constraint.selector {
                None => "It has no labelSelector, so it counts no pod.".into(),
                Some(selector) if selector.is_empty() => {
                    "Its labelSelector is empty, which here counts no pod.".into()
                }
                Some(selector) => format!(
                    "Counts pods with {selector} in the namespace {}.",
                    self.decision.plan.shape.namespace
                ),
            },
            is_default: rule.position.is_none(),
            location: rule
                .position
                .and_then(|position| lines.constraints.get(position))
                .map(|span| run.input.locator.locate(*span)),
            distribution,
            skew: (highest - self.minimum_after) as u32,
            note: self.note(),
            more_domains: domains.len().saturating_sub(listed) as u32,
            domains: domains.into_iter().take(listed).map(|domain| self.domain(domain)).gather(),
        }
    }

    fn note(&self) -> Option<String> {
        let (rule, found) = (self.rule, self.rule.domains.len());
        match () {
            _ if found == 0 => {
                Some(format!("No node that counts has the label {}.", rule.constraint.key))
            }
            _ if rule.lacks_domains() => Some(format!(
                "With {}, fewer than minDomains {}, the minimum is taken as 0.",
                words::count(found, "domain"),
                rule.constraint.min_domains
            )),
            _ if rule.incoming == 0 && rule.constraint.selector.is_some() => Some(
                "The selector misses the pod itself, so its replicas never change these counts."
                    .into(),
            ),
            _ => None,
        }
    }
}
