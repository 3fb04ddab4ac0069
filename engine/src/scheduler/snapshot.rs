//! A copy of the cluster on which pods and nodes are tried with the filters alone. It does the job
//! of the Cluster Autoscaler's `ClusterSnapshot`.

use std::rc::Rc;

use super::{Plan, Rejection, Scheduler, SpreadConstraint};
use crate::cluster::{
    Cluster, Event, NodeId, PodClass, PodClassId, PodFacts, PodId, PodOrigin, Status, Table,
};
use crate::model::{Node, Text};

/// Adding or deleting a node makes every plan anew. So a node that may be needed is added hidden,
/// and one that is to go is hidden. A hidden node must have no pods. It is then no spread domain,
/// and bears on no other node's verdict.
pub struct Snapshot {
    cluster: Cluster,
    scheduler: Scheduler,
    is_hidden: Table<NodeId, bool>,
    /// The domains of the hard constraints of the pod class that was last asked about.
    visible_domains: Option<(PodClassId, Vec<Vec<u32>>)>,
    /// Where in the order of nodes the next search begins.
    next: usize,
}

impl Snapshot {
    pub fn of(cluster: &Cluster) -> Self {
        Self {
            cluster: cluster.clone(),
            scheduler: Scheduler::default(),
            is_hidden: Table::filled(cluster.nodes.len(), false),
            visible_domains: None,
            next: 0,
        }
    }

    /// With copies of the plans that the cluster's own scheduler has, or makes, for these classes.
    pub fn with_plans(cluster: &Cluster, of: &mut Scheduler, classes: &[PodClassId]) -> Self {
        Self { scheduler: of.fork_with(cluster, classes), ..Self::of(cluster) }
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    fn apply(&mut self, event: Event) {
        self.cluster.apply(&event, &mut |change| self.scheduler.notice(change));
    }

    pub fn add_hidden_node(&mut self, node: Node) -> NodeId {
        let id = self.is_hidden.push(true);
        self.apply(Event::NodeSet(id, Rc::new(node)));
        self.visible_domains = None;
        id
    }

    pub fn show(&mut self, node: NodeId) {
        self.is_hidden[node] = false;
        self.visible_domains = None;
    }

    /// Returns the pods that were on it, which now have no node.
    pub fn hide(&mut self, node: NodeId) -> Vec<PodId> {
        let pods = self.cluster.nodes[node].pods.clone();
        pods.iter().for_each(|pod| self.put(*pod, None));
        self.is_hidden[node] = true;
        self.visible_domains = None;
        pods
    }

    pub fn put(&mut self, pod: PodId, node: Option<NodeId>) {
        self.apply(Event::PodChanged(pod, Status { node, ..self.cluster.pods[pod].status }));
    }

    pub fn add_class(&mut self, class: PodClass) -> PodClassId {
        let id = self.cluster.classes.next_id();
        self.apply(Event::PodClassAdded(Rc::new(class)));
        id
    }

    /// A pod that exists only in the snapshot.
    pub fn add_pod(&mut self, class: PodClassId, node: NodeId) {
        let facts = PodFacts {
            name: Text::default(),
            workload: self.cluster.classes[class].class.workload,
            revision: None,
            number: 0,
            hash: Default::default(),
            lines: Rc::default(),
            created: self.cluster.now,
            deletion_cost: 0,
            restarts: 0,
            recorded_message: None,
            container_fault: None,
            is_stored: false,
            origin: PodOrigin::Later,
        };
        let status = Status { node: Some(node), ..Status::new(class) };
        self.apply(Event::PodCreated(Rc::new(facts), status));
    }

    /// The plan as it would be without the hidden nodes.
    pub fn plan(&mut self, class: PodClassId) -> (&Cluster, &Plan) {
        let (plan, _) = self.scheduler.prepare(&self.cluster, class);
        let hard = &mut plan.plugins.spread.hard;
        self.visible_domains.take_if(|(held, _)| *held != class);
        let (_, visible) = self.visible_domains.get_or_insert_with(|| {
            let shown = self.cluster.node_order.iter().filter(|node| !self.is_hidden[**node]);
            (class, hard.iter().map(|own| domains_of(own, shown.clone().copied())).collect())
        });
        for (constraint, domains) in hard.iter_mut().zip(visible) {
            constraint.domains.clone_from(domains);
            constraint.minimum = constraint.minimum_of(constraint.counts());
        }
        (&self.cluster, plan)
    }

    /// The first filter's objection, in the scheduler's words, or `None` if the pod fits.
    pub fn objection(&mut self, class: PodClassId, node: NodeId) -> Option<Objection> {
        let (cluster, plan) = self.plan(class);
        if let Some(refusal) = &plan.refusal {
            let predicate = format!("is not tried: {refusal}");
            return Some(Objection { rejection: None, reasons: vec![refusal.clone()], predicate });
        }
        let live = &cluster.nodes[node];
        let rejection = plan.rejections(node, &live.node, &live.load).next()?;
        let (reasons, predicate) = (rejection.reasons(), rejection.predicate(cluster, plan, node));
        Some(Objection { rejection: Some(rejection), reasons, predicate })
    }

    /// Whether no filter can tell the pods apart, as is usual for those of a StatefulSet.
    pub fn are_alike(&mut self, class: PodClassId, sibling: PodClassId) -> bool {
        if !self.scheduler.plans.contains_key(&class) {
            self.scheduler.prepare(&self.cluster, class);
        }
        let Scheduler { plans, indexes, .. } = &mut self.scheduler;
        plans.get_mut(&class).is_some_and(|plan| {
            [sibling, class].into_iter().all(|to| plan.pass_to(&self.cluster, to, indexes))
        })
    }

    /// The first of these nodes that the pod fits.
    pub fn first_fit_among(&mut self, class: PodClassId, nodes: &[NodeId]) -> Option<NodeId> {
        let (cluster, plan) = self.plan(class);
        nodes.iter().copied().find(|node| fits(cluster, plan, *node))
    }

    /// The next node that the pod fits, going round from where the last search ended.
    pub fn next_fit(&mut self, class: PodClassId, except: Option<NodeId>) -> Option<NodeId> {
        self.plan(class);
        let (cluster, plan) = (&self.cluster, &self.scheduler.plans[&class]);
        let node_at = |rank: &u32| plan.candidates.at(*rank);
        let is_open = |rank: &u32| !self.is_hidden[node_at(rank)] && Some(node_at(rank)) != except;
        let first_from = |start: u32| {
            let samples = plan.node_classes.samples();
            let fitting = samples.filter(|rank| fits(cluster, plan, node_at(rank)));
            fitting
                .filter_map(|rank| plan.node_classes.of(rank).starting_at(start).find(is_open))
                .min()
        };
        let start =
            cluster.node_order[self.next..].iter().find_map(|node| plan.candidates.rank_of(*node));
        let node = node_at(&start.and_then(first_from).or_else(|| first_from(0))?);
        let name = cluster.node_name(node);
        self.next = cluster.node_order.partition_point(|other| cluster.node_name(*other) <= name);
        Some(node)
    }
}

/// Why a pod does not fit a node.
#[derive(Clone, Debug)]
pub struct Objection {
    /// `None` if the pod is refused before any node is tried.
    pub rejection: Option<Rejection>,
    /// In the scheduler's words.
    pub reasons: Vec<String>,
    /// What follows the node's name in a sentence.
    pub predicate: String,
}

fn fits(cluster: &Cluster, plan: &Plan, node: NodeId) -> bool {
    plan.refusal.is_none()
        && !plan.class_of(node).is_empty()
        && plan.passes_count_filters(cluster, node)
}

fn domains_of(constraint: &SpreadConstraint, nodes: impl Iterator<Item = NodeId>) -> Vec<u32> {
    let counts = &constraint.domain_counts;
    let mut exists = vec![false; counts.topology.names.len()];
    for node in nodes.filter(|node| counts.counted[*node] && constraint.has_key(*node)) {
        exists[counts.topology.domain_of[node] as usize] = true;
    }
    (0..).zip(exists).filter_map(|(domain, exists)| exists.then_some(domain)).collect()
}
