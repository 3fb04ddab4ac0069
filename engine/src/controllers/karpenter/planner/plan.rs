//! Places one batch of pods on paper. Mirrors `Scheduler.Solve`.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::claim::{Attempt, Claim, Headroom, Misfit, Narrowed};
use super::search::Search;
use super::shape::Shape;
use super::topology::Tally;
use super::{Planner, ShapeId};
use crate::cluster::{Load, MountedClaim, NodeId, PodId};
use crate::manifest::limits;
use crate::model::{Selector, Text};

/// Why each pool has no node for a pod, by the pool's place in the market.
pub type Misfits = Rc<[Misfit]>;

pub struct Plan<'p> {
    pub planner: &'p Planner<'p>,
    pub claims: Vec<Claim<'p>>,
    /// Each with the place of its host.
    pub on_hosts: Vec<(PodId, usize)>,
    pub refused: Vec<(PodId, Misfits)>,
    /// The pods that were placed only after giving something up, by that thing.
    pub relaxed: BTreeMap<&'static str, Vec<PodId>>,
    pub(super) tally: Tally<'p>,
    /// The hosts that the plan must do without.
    pub(super) removed: BTreeSet<usize>,
    /// Of the hosts that have been given pods.
    pub(super) loads: FxHashMap<usize, Load>,
    pub(super) headroom: Vec<Headroom>,
    searches: FxHashMap<(ShapeId, usize), Search>,
}

enum Place<'p> {
    Host(usize),
    Claim(usize, Narrowed<'p>),
    NewClaim(usize, Narrowed<'p>),
}

impl<'p> Plan<'p> {
    pub(super) fn new(planner: &'p Planner<'p>, without: &[NodeId]) -> Self {
        let mut plan = Self {
            planner,
            claims: Vec::new(),
            on_hosts: Vec::new(),
            refused: Vec::new(),
            relaxed: BTreeMap::new(),
            tally: Tally::new(&planner.topology.groups),
            removed: BTreeSet::new(),
            loads: FxHashMap::default(),
            headroom: planner.headroom.clone(),
            searches: FxHashMap::default(),
        };
        without.iter().for_each(|node| plan.remove_host(planner.host_places[node]));
        plan
    }

    fn remove_host(&mut self, place: usize) {
        let (planner, host) = (self.planner, &self.planner.hosts[place]);
        self.removed.insert(place);
        planner.charge(&mut self.headroom, host, -1);
        for (id, group) in planner.topology.groups.iter().enumerate() {
            if let Some(name) = group.census.domain_of(&host.node.labels, &host.taints) {
                self.tally.remove_node(id, name);
            }
        }
        for pod in super::movable_pods(planner.cluster, host.id) {
            if let Some(shape) = planner.shape_of(pod) {
                self.count_on_host(&planner.shapes[shape], place, -1);
            }
        }
    }

    /// A pod that fails is tried again after the others, until a whole round places nothing.
    pub(super) fn solve(&mut self, mut queue: Vec<(PodId, ShapeId)>) {
        loop {
            let (mut failed, before) = (Vec::new(), queue.len());
            // Pods of one shape fail alike until another pod is placed.
            let mut known = BTreeMap::<ShapeId, Misfits>::new();
            for (pod, shape) in queue {
                let result = match known.get(&shape) {
                    Some(misfits) => Err(misfits.clone()),
                    None => self.add(pod, shape, false).or_else(|_| self.add(pod, shape, true)),
                };
                match result {
                    Ok(()) => known.clear(),
                    Err(misfits) => {
                        known.insert(shape, misfits.clone());
                        failed.push((pod, shape, misfits));
                    }
                }
            }
            if failed.len() == before || self.claims.len() > limits::NODES {
                self.refused = failed.into_iter().map(|(pod, _, why)| (pod, why)).collect();
                return;
            }
            queue = failed.into_iter().map(|(pod, shape, _)| (pod, shape)).collect();
        }
    }

    fn add(&mut self, pod: PodId, id: ShapeId, tries_every_tie: bool) -> Result<(), Misfits> {
        let (planner, mut misfits) = (self.planner, Vec::new());
        let shape = &planner.shapes[id];
        for index in 0..shape.levels.len() {
            let mut search = self.searches.remove(&(id, index)).unwrap_or_default();
            let attempt = Attempt { tries_every_tie, ..self.attempt(pod, shape, index) };
            let found = self.find_place(&attempt, shape, &mut search);
            self.searches.insert((id, index), search);
            match found {
                Ok(place) => {
                    self.put(pod, shape, place);
                    let dropped = shape.levels[..=index].iter().filter_map(|level| level.dropped);
                    for name in dropped.collect::<BTreeSet<_>>() {
                        self.relaxed.entry(name).or_default().push(pod);
                    }
                    return Ok(());
                }
                Err(by_pool) => misfits = by_pool,
            }
        }
        Err(misfits.into())
    }

    pub(super) fn attempt(&self, pod: PodId, shape: &'p Shape, level: usize) -> Attempt<'_, 'p> {
        let (planner, level) = (self.planner, &shape.levels[level]);
        let counts = |rule| self.tally.allowed_counts(rule, &level.required);
        Attempt {
            market: &planner.market,
            tally: &self.tally,
            spec: &shape.class.spec,
            level,
            rules: level.rules.iter().map(|rule| (*rule, counts(rule))).collect(),
            chance: planner.chance(pod),
            tries_every_tie: false,
        }
    }

    fn find_place(
        &self,
        attempt: &Attempt<'_, 'p>,
        shape: &Shape,
        search: &mut Search,
    ) -> Result<Place<'p>, Vec<Misfit>> {
        if let Some(host) = search.first_host(self, attempt, shape) {
            return Ok(Place::Host(host));
        }
        if let Some((claim, narrowed)) = search.first_claim(&self.claims, attempt) {
            return Ok(Place::Claim(claim, narrowed));
        }
        let mut misfits = Vec::new();
        for (pool, template) in attempt.market.templates.iter().enumerate() {
            let claim = Claim::new(template, self.claims.len());
            let narrowed = attempt.by_needs(&claim);
            match narrowed.and_then(|own| attempt.by_topology(&claim, &own, &self.headroom[pool])) {
                Ok(narrowed) => return Ok(Place::NewClaim(pool, narrowed)),
                Err(misfit) => misfits.push(misfit),
            }
        }
        Err(misfits)
    }

    fn put(&mut self, pod: PodId, shape: &Shape, place: Place<'p>) {
        let planner = self.planner;
        let (index, narrowed) = match place {
            Place::Host(host) => return self.put_on_host(pod, shape, host),
            Place::Claim(index, narrowed) => (index, narrowed),
            Place::NewClaim(pool, narrowed) => {
                self.headroom[pool].set_aside(&narrowed.offers);
                self.claims.push(Claim::new(&planner.market.templates[pool], self.claims.len()));
                (self.claims.len() - 1, narrowed)
            }
        };
        let claim = &mut self.claims[index];
        (claim.requirements, claim.offers) = (narrowed.requirements, narrowed.offers);
        claim.load.add(&shape.class.spec, 1);
        claim.pods.push(pod);
        for &group in &shape.counted_in {
            for name in counted_domains(planner, claim, group) {
                self.tally.add_pods(group, &name, 1);
            }
        }
    }

    fn put_on_host(&mut self, pod: PodId, shape: &Shape, host: usize) {
        let load = self.loads.entry(host).or_insert_with(|| self.planner.hosts[host].load.clone());
        load.add(&shape.class.spec, 1);
        let mounted =
            |driver: &Text| MountedClaim { key: Default::default(), driver: Some(driver.clone()) };
        load.claims.extend(shape.volumes.drivers.iter().map(mounted));
        self.on_hosts.push((pod, host));
        self.count_on_host(shape, host, 1);
    }

    fn count_on_host(&mut self, shape: &Shape, host: usize, pods: i32) {
        let (groups, host) = (&self.planner.topology.groups, &self.planner.hosts[host]);
        for &group in &shape.counted_in {
            if let Some(name) = groups[group].census.domain_of(&host.node.labels, &host.taints) {
                self.tally.add_pods(group, name, pods);
            }
        }
    }
}

/// A pod on a claim counts once the claim is down to one domain. One that repels counts in all.
fn counted_domains(planner: &Planner, claim: &Claim, group: usize) -> Vec<Text> {
    let census = &planner.topology.groups[group].census;
    let suits = |term: &Selector| {
        term.is_empty()
            || planner.market.intersect(claim.template, &claim.requirements, term).is_ok()
    };
    let is_selected = census.terms.as_ref().is_none_or(|terms| terms.iter().any(suits));
    match claim.requirements.listed(&census.key) {
        _ if !is_selected || !census.tolerates(&claim.template.pool.taints) => Vec::new(),
        _ if census.is_by_host() => vec![claim.host.clone()],
        Some(names) if names.len() == 1 || census.repels() => names,
        _ => Vec::new(),
    }
}
