//! Karpenter's own scheduler, which plans nodes for pods and binds nothing.

mod claim;
mod hosts;
mod launch;
mod market;
mod plan;
mod requirements;
mod search;
mod shape;
mod topology;

pub use claim::{Claim, Misfit, unmet_min_values};
pub use market::Offer;
pub use plan::{Misfits, Plan};
pub use topology::RuleKind;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cluster::{Cluster, NodeId, NodeStage, PodClass, PodClassId, PodId};
use crate::model::{Effect, Labels, PodSpec, Resources, StableHash, TermRole, Text};
use claim::Headroom;
use hosts::{Daemon, Host};
use market::Market;
use shape::{Level, Shape, Volumes};
use topology::{Sources, Topology};

type ShapeId = usize;

/// The cluster at one moment, with all that its plans can share.
pub struct Planner<'a> {
    pub cluster: &'a Cluster,
    seed: u64,
    market: Market<'a>,
    hosts: Vec<Host<'a>>,
    host_places: FxHashMap<NodeId, usize>,
    /// By the pool's place in the market.
    headroom: Vec<Headroom>,
    topology: Topology,
    /// The pod labels that some rule selects by. No other tells two shapes apart.
    selected_keys: BTreeSet<&'a Text>,
    shapes: Vec<Shape>,
    shape_ids: FxHashMap<(Rc<PodSpec>, Text, Labels, Volumes), ShapeId>,
    /// `None` for pods that Karpenter ignores.
    class_shapes: FxHashMap<PodClassId, Option<ShapeId>>,
    /// Every plan is for these too: the unschedulable pods, and those of nodes that are leaving.
    pub waiting: Vec<PodId>,
}

impl<'a> Planner<'a> {
    pub fn new(cluster: &'a Cluster, seed: u64) -> Self {
        let daemons = Daemon::all(cluster);
        let hosts = Host::all(cluster, &daemons);
        let mut planner = Self {
            cluster,
            seed,
            market: Market::new(cluster, &daemons),
            host_places: hosts.iter().enumerate().map(|(place, host)| (host.id, place)).collect(),
            hosts,
            headroom: Vec::new(),
            topology: Topology::default(),
            selected_keys: BTreeSet::new(),
            shapes: Vec::new(),
            shape_ids: FxHashMap::default(),
            class_shapes: FxHashMap::default(),
            waiting: waiting_pods(cluster),
        };
        planner.gather_rules();
        planner.headroom = planner.count_headroom();
        planner
    }

    fn gather_rules(&mut self) {
        let (cluster, mut seen) = (self.cluster, FxHashSet::default());
        for (_, live) in cluster.classes.iter().filter(|(_, live)| live.counts.active > 0) {
            let PodSpec { spread, pod_terms, .. } = &*live.class.spec;
            let selectors = spread.iter().map(|own| &own.selector);
            let selectors = selectors.chain(pod_terms.iter().map(|own| &own.selector)).flatten();
            self.selected_keys.extend(selectors.flat_map(|own| &own.0).map(|own| &own.key));
            let repelling =
                pod_terms.iter().filter(|own| own.role == TermRole::RequiredAntiAffinity);
            self.topology.repelling.extend(repelling.filter(|own| seen.insert(*own)).cloned());
        }
    }

    fn count_headroom(&self) -> Vec<Headroom> {
        let whole = self.market.templates.iter().map(|template| {
            let limits = template.pool.limits.iter();
            Headroom(
                limits.map(|(name, most)| (name.clone(), Resources::amount(name, *most))).collect(),
            )
        });
        let mut headroom: Vec<_> = whole.collect();
        self.hosts.iter().for_each(|host| self.charge(&mut headroom, host, 1));
        headroom
    }

    /// Counts a host against its pool's limits, or with a `sign` of -1 gives that back.
    fn charge(&self, headroom: &mut [Headroom], host: &Host, sign: i64) {
        let objects = &self.cluster.referenced.karpenter;
        let Some(pool) = objects.pool_of(&host.node.labels) else { return };
        let instance_type = objects.instance_type_of(&host.node.labels);
        let capacity = instance_type.map_or(&host.node.allocatable, |own| &own.capacity);
        let own =
            self.market.templates.iter().zip(headroom).find(|(own, _)| own.pool.name == pool.name);
        for (name, left) in own.into_iter().flat_map(|(_, headroom)| &mut headroom.0) {
            *left = left.saturating_sub(sign * Headroom::charge(name, capacity));
        }
    }

    /// Plans for the waiting pods and for those of the nodes `without`, as if these nodes were gone.
    pub fn plan(&mut self, without: &[NodeId]) -> Plan<'_> {
        let cluster = self.cluster;
        let moved = without.iter().flat_map(|node| movable_pods(cluster, *node));
        let pods: Vec<_> = self.waiting.iter().copied().chain(moved).collect();
        let mut queue: Vec<_> =
            pods.into_iter().filter_map(|pod| Some((pod, self.prepare(pod)?))).collect();
        for (_, shape) in &queue {
            let Shape { class, counted_in, groups_checked, .. } = &mut self.shapes[*shape];
            let unchecked = self.topology.groups.iter().enumerate().skip(*groups_checked);
            counted_in.extend(
                unchecked.filter(|(_, own)| own.census.counts(cluster, class)).map(|own| own.0),
            );
            *groups_checked = self.topology.groups.len();
        }
        queue.sort_by_cached_key(|(pod, _)| {
            let (asked, facts) =
                (&cluster.class_of(*pod).spec.requests.real, &cluster.pods[*pod].facts);
            (Reverse((asked.cpu, asked.memory)), facts.created, facts.hash)
        });
        let mut plan = Plan::new(self, without);
        plan.solve(queue);
        plan
    }

    fn prepare(&mut self, pod: PodId) -> Option<ShapeId> {
        let id = self.cluster.pods[pod].status.class;
        if !self.class_shapes.contains_key(&id) {
            let cluster = self.cluster;
            let class = &cluster.classes[id].class;
            let shape = Volumes::of(cluster, class).map(|volumes| self.intern(class, volumes));
            self.class_shapes.insert(id, shape);
        }
        self.shape_of(pod)
    }

    fn shape_of(&self, pod: PodId) -> Option<ShapeId> {
        *self.class_shapes.get(&self.cluster.pods[pod].status.class)?
    }

    fn intern(&mut self, class: &Rc<PodClass>, volumes: Volumes) -> ShapeId {
        let selected = class.labels.iter().filter(|(key, _)| self.selected_keys.contains(key));
        let labels = selected.map(|(key, value)| (key.clone(), value.clone())).collect();
        let key = (class.spec.clone(), class.namespace.clone(), labels, volumes.clone());
        if let Some(id) = self.shape_ids.get(&key) {
            return *id;
        }
        let (levels, class) = (self.levels(class, &volumes), class.clone());
        self.shape_ids.insert(key, self.shapes.len());
        self.shapes.push(Shape {
            class,
            volumes,
            levels,
            counted_in: Vec::new(),
            groups_checked: 0,
        });
        self.shapes.len() - 1
    }

    fn levels(&mut self, class: &PodClass, volumes: &Volumes) -> Vec<Level> {
        let sources = Sources { cluster: self.cluster, market: &self.market, hosts: &self.hosts };
        let mut taints = self.market.templates.iter().flat_map(|own| &own.pool.taints);
        let may_tolerate = taints.any(|taint| taint.effect == Effect::PreferNoSchedule);
        let (mut spec, mut levels, mut dropped) = ((*class.spec).clone(), Vec::new(), None);
        loop {
            levels.push(Level::new(
                &spec,
                volumes,
                self.topology.rules(class, &spec, sources),
                dropped,
            ));
            dropped = shape::relax(&mut spec, may_tolerate);
            if dropped.is_none() {
                return levels;
            }
        }
    }

    /// It changes with each node, so that a later batch does not repeat a choice.
    fn chance(&self, pod: PodId) -> StableHash {
        let hash = self.cluster.pods[pod].facts.hash.and("karpenter");
        hash.with(self.seed).with(self.cluster.nodes.len() as u64)
    }
}

pub fn movable_pods(cluster: &Cluster, node: NodeId) -> impl Iterator<Item = PodId> + Clone {
    cluster.active(&cluster.nodes[node].pods).filter(|pod| !cluster.is_tied_to_node(*pod))
}

fn waiting_pods(cluster: &Cluster) -> Vec<PodId> {
    let workloads = cluster.workloads.iter().filter(|(_, live)| live.counts.unplaced > 0);
    let unschedulable = workloads.flat_map(|(_, live)| &live.pods).copied().filter(|pod| {
        let status = &cluster.pods[*pod].status;
        status.awaits_node()
            && status.attempts > 0
            && cluster.class_of(*pod).spec.gates.is_empty()
            && cluster.nominations.node_of(*pod).is_none()
            && !cluster.is_tied_to_node(*pod)
    });
    let leaving = cluster.live_nodes().filter(|(_, live)| live.stage == NodeStage::Leaving);
    unschedulable.chain(leaving.flat_map(|(id, _)| movable_pods(cluster, id))).collect()
}
