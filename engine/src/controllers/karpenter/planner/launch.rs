//! What a finished plan comes to: the nodes to buy, and the domains as it leaves them.

use super::claim::{Claim, Headroom, Misfit};
use super::market::Offer;
use super::plan::Plan;
use super::topology::RuleKind;
use crate::cluster::{Autoscaler, Machine, NodeId, PodId};
use crate::controllers::NewNode;
use crate::model::karpenter::{DO_NOT_DISRUPT, NodePool};
use crate::model::{Node, Requirement, Text, keys};

/// One domain of a pod's spread constraint.
pub struct PlannedDomain<'p> {
    pub name: &'p Text,
    /// With those that the plan puts there.
    pub pods: i32,
    pub has_nodes: bool,
    /// Why no pool can launch a node for the pod there.
    pub obstacle: Option<Misfit>,
}

impl<'p> Plan<'p> {
    /// The cheapest that is left.
    pub fn choice(&self, claim: &Claim<'p>) -> Offer<'p> {
        let chance = self.planner.chance(claim.pods[0]);
        let rank = |offer: &&Offer| {
            (
                offer.offering.price,
                offer.offering.name.iter().fold(chance, |hash, own| hash.and(own)),
            )
        };
        *claim.offers.iter().min_by_key(rank).expect("a claim keeps at least one offer")
    }

    pub fn new_node(&self, claim: &Claim<'p>) -> NewNode {
        let (offer, pool) = (self.choice(claim), claim.template.pool);
        let mut labels = offer.offering.labels.clone();
        for Requirement { key, .. } in claim.template.requirements.all() {
            let values = claim.requirements.possible_values(key);
            if !self.planner.market.is_machine_key(key) && !values.is_empty() {
                let pick = self.planner.chance(claim.pods[0]).and(key).below(values.len() as u64);
                labels.set(key.clone(), values[pick as usize].clone());
            }
        }
        let node = Node {
            labels,
            taints: pool.taints.clone(),
            allocatable: offer.instance_type.allocatable.clone(),
            ready: true,
            do_not_disrupt: pool.annotations.get(DO_NOT_DISRUPT).is_some_and(|own| own == "true"),
            ..Node::default()
        };
        let machine = Machine {
            autoscaler: Autoscaler::Karpenter,
            pool: pool.name.clone(),
            price: Some(offer.offering.price),
            is_example_price: self.planner.cluster.referenced.karpenter.uses_examples(),
        };
        NewNode { node, machine, startup_taints: pool.startup_taints.clone() }
    }

    /// Each pod that needs no new node, with its node and whether that has started.
    pub fn nominations(&self) -> impl Iterator<Item = (PodId, NodeId, bool)> + Clone {
        let hosts = &self.planner.hosts;
        self.on_hosts.iter().map(|(pod, at)| (*pod, hosts[*at].id, hosts[*at].is_initialised))
    }

    /// In the order of a pod's misfits.
    pub fn pools(&self) -> impl Iterator<Item = &'p NodePool> + Clone + use<'p> {
        self.planner.market.templates.iter().map(|template| &**template.pool)
    }

    /// The values that the pods' rules and wishes have held a claim to.
    pub fn pins(&self, claim: &Claim) -> Vec<Requirement> {
        let added = &claim.requirements.all()[claim.template.requirements.all().len()..];
        added.iter().filter(|own| own.key != keys::HOSTNAME).cloned().collect()
    }

    /// The key and the domains of each of the pod's spread constraints, apart from those by host.
    pub fn domains(&self, pod: PodId) -> Vec<(&'p Text, Vec<PlannedDomain<'p>>)> {
        let planner = self.planner;
        let Some(shape) = planner.shape_of(pod).map(|id| &planner.shapes[id]) else {
            return Vec::new();
        };
        let first = &shape.levels[0];
        let rules = first.rules.iter().filter(|rule| matches!(rule.kind, RuleKind::Spread { .. }));
        let groups = rules.map(|rule| (rule.group, &planner.topology.groups[rule.group].census));
        let described = groups.filter(|(_, census)| !census.is_by_host()).map(|(group, census)| {
            let on_key = first.required.0.iter().filter(|own| own.key == census.key);
            let allowed = self.tally.domains(group);
            let allowed =
                allowed.filter(|(name, _)| on_key.clone().all(|own| own.accepts(Some(name))));
            let domains = allowed.map(|(name, own)| PlannedDomain {
                name,
                pods: own.pods,
                has_nodes: planner.topology.groups[group].domains[name].nodes > 0,
                obstacle: self.obstacle(pod, &census.key, name),
            });
            (&census.key, domains.collect())
        });
        described.collect()
    }

    fn obstacle(&self, pod: PodId, key: &Text, domain: &Text) -> Option<Misfit> {
        let planner = self.planner;
        let shape = &planner.shapes[planner.shape_of(pod)?];
        let mut attempt = self.attempt(pod, shape, shape.levels.len() - 1);
        attempt.rules.clear();
        let mut obstacle = Misfit::NotOffered(Vec::new());
        for template in &planner.market.templates {
            let mut claim = Claim::new(template, 0);
            if !planner.market.defines(template, key) || !claim.requirements.allows(key, domain) {
                continue;
            }
            claim.requirements = claim.requirements.limited_to(key, vec![domain.clone()]);
            claim.offers = planner.market.meeting(&claim.offers, claim.requirements.all());
            let narrowed = attempt.by_needs(&claim);
            match narrowed.and_then(|own| attempt.by_topology(&claim, &own, &Headroom::default())) {
                Ok(_) => return None,
                Err(exhausted @ Misfit::Exhausted(_)) => obstacle = exhausted,
                Err(_) => {}
            }
        }
        Some(obstacle)
    }
}
