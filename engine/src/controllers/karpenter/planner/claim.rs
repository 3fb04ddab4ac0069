//! A planned node, which narrows as pods are added. Mirrors `scheduling.NodeClaim`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::hosts::{has_free_ports, has_room};
use super::market::{Market, Offer, PoolTemplate};
use super::requirements::Requirements;
use super::shape::Level;
use super::topology::{Rule, RuleKind, Tally};
use crate::cluster::{Load, PodId};
use crate::model::{PodSpec, Requirement, Resources, StableHash, Taint, Text};

/// The limit on the number of a pool's nodes.
const NODES: &str = "nodes";

#[derive(Clone)]
pub struct Claim<'p> {
    pub template: &'p PoolTemplate<'p>,
    /// Stands in for its hostname. No label has a space.
    pub host: Text,
    pub requirements: Requirements,
    pub offers: Vec<Offer<'p>>,
    pub load: Load,
    pub pods: Vec<PodId>,
}

/// Why a pod cannot be added to a claim.
#[derive(Clone, Debug, PartialEq)]
pub enum Misfit {
    Taint(Taint),
    Requirement(Requirement),
    Ports,
    NoTypeMatches,
    /// With a resource of which no type has enough, if there is one.
    NoTypeHasRoom(Option<Text>),
    Topology(Text, RuleKind),
    /// The rules held it to these values, for which no machine that suits it is sold.
    NotOffered(Vec<Requirement>),
    /// As `NotOffered`, but the machines have run out.
    Exhausted(Vec<Requirement>),
    /// Of this resource.
    Limit(Text),
    MinValues(Text, usize),
}

/// What a claim becomes with one more pod.
pub struct Narrowed<'p> {
    pub requirements: Requirements,
    pub offers: Vec<Offer<'p>>,
}

/// What is left of each of a pool's limits.
#[derive(Clone, Default)]
pub struct Headroom(pub BTreeMap<Text, i64>);

/// One pod, at one level of relaxing, against the counts of the moment.
pub struct Attempt<'s, 'p> {
    pub market: &'p Market<'p>,
    pub tally: &'s Tally<'p>,
    pub spec: &'p PodSpec,
    pub level: &'p Level,
    /// Each of the level's rules, with the counts that it allows a domain.
    pub rules: Vec<(Rule, RangeInclusive<i32>)>,
    pub chance: StableHash,
    /// Karpenter tries one of the emptiest domains, and another in a later batch. This tries all.
    pub tries_every_tie: bool,
}

impl<'p> Claim<'p> {
    pub fn new(template: &'p PoolTemplate<'p>, number: usize) -> Self {
        Self {
            template,
            host: format!("claim {number}").into(),
            requirements: template.requirements.clone(),
            offers: template.offers.clone(),
            load: template.daemons.clone(),
            pods: Vec::new(),
        }
    }
}

impl Headroom {
    pub fn charge(resource: &str, capacity: &Resources) -> i64 {
        if resource == NODES { 1 } else { capacity.get(resource) }
    }

    fn exceeded_by(&self, offer: &Offer) -> Option<&Text> {
        let mut all = self.0.iter();
        all.find(|(name, left)| Self::charge(name, &offer.instance_type.capacity) > **left)
            .map(|own| own.0)
    }

    /// Any of the offers may be bought, so the largest is set aside.
    pub fn set_aside(&mut self, offers: &[Offer]) {
        for (name, left) in &mut self.0 {
            *left -= offers
                .iter()
                .map(|own| Self::charge(name, &own.instance_type.capacity))
                .max()
                .unwrap_or(0);
        }
    }
}

impl<'p> Attempt<'_, 'p> {
    /// The checks that a claim, once it has failed them, fails for the rest of the batch.
    pub fn by_needs(&self, claim: &Claim<'p>) -> Result<Narrowed<'p>, Misfit> {
        if let Some(taint) = self.level.barring_taint(&claim.template.pool.taints) {
            return Err(Misfit::Taint(taint.clone()));
        }
        if let Some(rule) = self.overfull_host_rule(Some(&claim.host)) {
            return Err(self.unmet(rule));
        }
        if !has_free_ports(&claim.load, self.spec) {
            return Err(Misfit::Ports);
        }
        let requirements =
            self.market.intersect(claim.template, &claim.requirements, &self.level.wanted);
        let requirements = requirements.map_err(Misfit::Requirement)?;
        let added = &requirements.all()[claim.requirements.all().len()..];
        let mut offers = self.market.meeting(&claim.offers, added);
        if offers.is_empty() {
            return Err(Misfit::NoTypeMatches);
        }
        let fits =
            |offer: &Offer| has_room(&offer.instance_type.allocatable, &claim.load, self.spec);
        if !offers.iter().any(fits) {
            let lacks = |(name, asked): &(&str, i64)| {
                let needed = asked.saturating_add(claim.load.requested.get(name));
                offers.iter().all(|offer| offer.instance_type.allocatable.get(name) < needed)
            };
            let lacking = self.spec.requests.real.iter().find(lacks);
            return Err(Misfit::NoTypeHasRoom(lacking.map(|(name, _)| name.into())));
        }
        offers.retain(fits);
        Ok(Narrowed { requirements, offers })
    }

    /// A rule by hostname for which the host has too many pods. A host without a name breaks all.
    pub fn overfull_host_rule(&self, host: Option<&Text>) -> Option<&Rule> {
        let by_host =
            self.rules.iter().filter(|(rule, _)| self.tally.groups[rule.group].census.is_by_host());
        let mut broken = by_host.filter(|(rule, counts)| {
            host.is_none_or(|host| self.tally.domain(rule.group, host).pods > *counts.end())
        });
        broken.next().map(|(rule, _)| rule)
    }

    /// Goes on from `by_needs`.
    pub fn by_topology(
        &self,
        claim: &Claim<'p>,
        narrowed: &Narrowed<'p>,
        headroom: &Headroom,
    ) -> Result<Narrowed<'p>, Misfit> {
        let finish = |requirements| self.finish(claim, narrowed, requirements, headroom);
        self.narrow(claim, &self.rules, narrowed.requirements.clone(), &finish)
    }

    fn narrow(
        &self,
        claim: &Claim<'p>,
        rules: &[(Rule, RangeInclusive<i32>)],
        held: Requirements,
        finish: &dyn Fn(Requirements) -> Result<Narrowed<'p>, Misfit>,
    ) -> Result<Narrowed<'p>, Misfit> {
        let Some(((rule, counts), rest)) = rules.split_first() else { return finish(held) };
        let census = &self.tally.groups[rule.group].census;
        let mut result = Err(self.unmet(rule));
        if census.is_by_host() {
            let is_met = counts.contains(&self.tally.domain(rule.group, &claim.host).pods);
            return if is_met { self.narrow(claim, rest, held, finish) } else { result };
        }
        if !self.market.defines(claim.template, &census.key) {
            return result;
        }
        for values in self.choices(rule, counts, &held) {
            result = self.narrow(claim, rest, held.limited_to(&census.key, values), finish);
            if result.is_ok() || !self.tries_every_tie {
                break;
            }
        }
        result
    }

    /// The sets of domains that the rule could hold the claim to, in the order of chance.
    fn choices(
        &self,
        rule: &Rule,
        counts: &RangeInclusive<i32>,
        held: &Requirements,
    ) -> Vec<Vec<Text>> {
        let key = &self.tally.groups[rule.group].census.key;
        let open = self.tally.domains(rule.group);
        let open: Vec<_> = open
            .filter(|(name, own)| counts.contains(&own.pods) && held.allows(key, name))
            .collect();
        let Some(least) = open.iter().map(|(_, own)| own.pods).min() else { return Vec::new() };
        if rule.kind == RuleKind::AntiAffinity || *counts.start() > 0 {
            return vec![open.into_iter().map(|(name, _)| name.clone()).collect()];
        }
        let emptiest = open.into_iter().filter(|(_, own)| own.pods == least);
        let mut tied: Vec<_> = emptiest.map(|(name, _)| vec![name.clone()]).collect();
        let first = self.chance.and(key).below(tied.len() as u64);
        tied.rotate_left(first as usize);
        tied
    }

    fn finish(
        &self,
        claim: &Claim<'p>,
        before: &Narrowed<'p>,
        requirements: Requirements,
        headroom: &Headroom,
    ) -> Result<Narrowed<'p>, Misfit> {
        let pins = &requirements.all()[before.requirements.all().len()..];
        let mut offers = self.market.meeting(&before.offers, pins);
        if offers.is_empty() {
            return Err(Misfit::NotOffered(pins.to_vec()));
        }
        offers.retain(|offer| offer.is_available);
        let Some(cheapest) = offers.iter().copied().min_by_key(|offer| offer.offering.price) else {
            return Err(Misfit::Exhausted(pins.to_vec()));
        };
        offers.retain(|offer| headroom.exceeded_by(offer).is_none());
        if let Some(resource) = headroom.exceeded_by(&cheapest).filter(|_| offers.is_empty()) {
            return Err(Misfit::Limit(resource.clone()));
        }
        match unmet_min_values(claim.template, &offers) {
            Some((key, least)) => Err(Misfit::MinValues(key.clone(), *least)),
            None => Ok(Narrowed { requirements, offers }),
        }
    }

    fn unmet(&self, rule: &Rule) -> Misfit {
        Misfit::Topology(self.tally.groups[rule.group].census.key.clone(), rule.kind)
    }
}

/// It counts the values that the instance types are sold with, wherever the claim itself must be.
pub fn unmet_min_values<'p>(
    template: &PoolTemplate<'p>,
    offers: &[Offer],
) -> Option<&'p (Text, usize)> {
    template.pool.min_values.iter().find(|(key, least)| {
        let offerings = offers.iter().flat_map(|offer| &offer.instance_type.offerings);
        offerings.filter_map(|own| own.labels.get(key)).collect::<BTreeSet<_>>().len() < *least
    })
}
