//! What each pool may buy.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::hosts::Daemon;
use super::requirements::Requirements;
use crate::cluster::{Cluster, Load};
use crate::model::karpenter::{InstanceType, NODE_POOL, NodePool, Offering};
use crate::model::{Requirement, Selector, Text, keys};

/// One way to buy a node.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub instance_type: &'a InstanceType,
    pub offering: &'a Offering,
    pub is_available: bool,
}

/// What a new claim starts from. Mirrors `NodeClaimTemplate`.
pub struct PoolTemplate<'a> {
    pub pool: &'a Rc<NodePool>,
    pub requirements: Requirements,
    pub offers: Vec<Offer<'a>>,
    /// The pods of every DaemonSet that could run on its nodes.
    pub daemons: Load,
}

pub struct Market<'a> {
    /// In the order in which they are tried.
    pub templates: Vec<PoolTemplate<'a>>,
    /// The labels that come with a machine. Any other must come from the pool.
    machine_keys: BTreeSet<&'a str>,
}

impl<'a> Market<'a> {
    pub fn new(cluster: &'a Cluster, daemons: &[Daemon]) -> Self {
        let objects = &cluster.referenced.karpenter;
        let labels = objects.offerings().flat_map(|offering| offering.labels.iter());
        let machine_keys = labels.map(|(key, _)| key.as_str()).collect();
        let mut market = Self { templates: Vec::new(), machine_keys };
        let offers = objects.instance_types().values().flat_map(|instance_type| {
            instance_type.offerings.iter().map(move |offering| {
                let is_available = !objects.exhausted.contains(&offering.name)
                    && !cluster.fleet.is_in_failed_zone(&offering.labels);
                Offer { instance_type, offering, is_available }
            })
        });
        let offers: Vec<_> = offers.collect();
        for pool in objects.pools.values() {
            let template = market.template(pool, &offers, daemons);
            market.templates.push(template);
        }
        market.templates.sort_by_key(|own| Reverse((own.pool.weight, own.pool.name.clone())));
        market
    }

    fn template(
        &self,
        pool: &'a Rc<NodePool>,
        offers: &[Offer<'a>],
        daemons: &[Daemon],
    ) -> PoolTemplate<'a> {
        let labels = Selector::of(&pool.labels.clone().with(NODE_POOL, pool.name.clone()));
        let requirements = Requirements::default().with(&pool.requirements).with(&labels);
        let offers = self.meeting(offers, requirements.all());
        let mut template = PoolTemplate { pool, requirements, offers, daemons: Load::default() };
        for daemon in daemons.iter().filter(|daemon| daemon.tolerates(&pool.taints)) {
            let suits = |term| self.intersect(&template, &template.requirements, term).is_ok();
            if daemon.terms.iter().any(suits) {
                template.daemons.add(&daemon.spec, 1);
            }
        }
        template
    }

    pub fn is_machine_key(&self, key: &str) -> bool {
        self.machine_keys.contains(key)
    }

    pub fn meeting(&self, offers: &[Offer<'a>], requirements: &[Requirement]) -> Vec<Offer<'a>> {
        let mut left = offers.to_vec();
        for own in requirements.iter().filter(|own| self.is_machine_key(&own.key)) {
            left.retain(|offer| own.accepts(offer.offering.labels.get(&own.key)));
        }
        left
    }

    /// Whether the pool's nodes can have this label at all.
    pub fn defines(&self, template: &PoolTemplate, key: &str) -> bool {
        self.is_machine_key(key) || template.requirements.mentions(key)
    }

    /// Both sets of requirements, or one of `more` that cannot be met.
    pub fn intersect(
        &self,
        template: &PoolTemplate,
        held: &Requirements,
        more: &Selector,
    ) -> Result<Requirements, Requirement> {
        let both = held.clone().with(more);
        let fails = |own: &&Requirement| match own.key.as_str() {
            keys::HOSTNAME => !own.accepts(Some(&Text::default())),
            key if self.defines(template, key) => both.is_impossible(key),
            _ => !own.accepts(None),
        };
        match more.0.iter().find(fails) {
            Some(unmet) => Err(unmet.clone()),
            None => Ok(both),
        }
    }
}
