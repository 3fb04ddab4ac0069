//! PodTopologySpread: which constraints apply, and which nodes and pods they count.

mod filtering;
mod scoring;

pub use filtering::{MISSING_LABEL, SKEW};

use crate::cluster::{Cluster, ClusterChange, NodeId, PodClass, Table};
use crate::model::{Node, PodSpec, Profile, Selector, Text, TopologySpreadConstraint, keys};
use crate::scheduler::domain_counts::{DomainCounts, PodSet};
use crate::scheduler::framework::{PlanInput, PluginState, Reads, SharedIndexes};

/// Mirrors `podtopologyspread.PodTopologySpread.PreFilter`, `Filter`, `PreScore` and `Score`.
#[derive(Clone)]
pub struct PodTopologySpread {
    pub hard: Vec<SpreadConstraint>,
    pub soft: Vec<SpreadConstraint>,
    /// Whether each node has the keys that the soft constraints need. One that does not scores 0.
    scored: Option<Table<NodeId, bool>>,
}

/// A constraint with its counts.
#[derive(Clone)]
pub struct SpreadConstraint {
    /// With the selector that is really used.
    pub spec: TopologySpreadConstraint,
    /// Its place among the pod's constraints, or `None` for one of the scheduler's defaults.
    pub position: Option<usize>,
    pub domain_counts: DomainCounts,
    /// The domains that have an eligible node.
    pub domains: Vec<u32>,
    /// 1 if the incoming pod matches the selector.
    pub incoming: i32,
    /// The smallest count, or 0 with fewer domains than `minDomains`.
    pub minimum: i32,
    /// The keys that a node must have to count: those of every constraint as hard as this one.
    needed_keys: Vec<Text>,
}

/// Why a node, with its pods, is left out of a constraint's counts.
pub enum Exclusion<'a> {
    MissingKey(&'a Text),
    Unselected,
    Tainted,
}

/// The scheduler's defaults count the pods that the same Services and controller select.
fn default_constraints(
    cluster: &Cluster,
    class: &PodClass,
    profile: &Profile,
) -> Vec<TopologySpreadConstraint> {
    let mut selector = Selector::default();
    for part in
        cluster.referenced.services_of(&class.namespace, &class.labels).chain(&class.owner_selector)
    {
        part.0.iter().for_each(|requirement| selector.require(requirement.clone()));
    }
    if selector.is_empty() {
        return Vec::new();
    }
    let system = || {
        vec![
            TopologySpreadConstraint::new(keys::HOSTNAME, 3, false),
            TopologySpreadConstraint::new(keys::ZONE, 5, false),
        ]
    };
    let listed = profile.default_constraints.clone().unwrap_or_else(system).into_iter();
    listed
        .map(|constraint| TopologySpreadConstraint {
            selector: Some(selector.clone()),
            match_label_keys: Vec::new(),
            ..constraint
        })
        .collect()
}

impl PluginState for PodTopologySpread {
    fn new(input: &mut PlanInput) -> Self {
        let (cluster, class, profile) = (input.cluster, input.class, input.profile);
        let is_own = !class.spec.spread.is_empty();
        let constraints = if is_own {
            class.spec.spread.clone()
        } else {
            default_constraints(cluster, class, profile)
        };
        let needs_all_keys = is_own || profile.default_constraints.is_some();
        let mut plugin = Self { hard: Vec::new(), soft: Vec::new(), scored: None };
        for (position, constraint) in constraints.iter().enumerate() {
            let peers =
                constraints.iter().filter(|peer| needs_all_keys && peer.hard == constraint.hard);
            let needed_keys: Vec<_> = peers.map(|peer| peer.key.clone()).collect();
            let constraint = SpreadConstraint::new(
                cluster,
                class,
                constraint.clone(),
                needed_keys,
                input.indexes,
            );
            let group = if constraint.spec.hard { &mut plugin.hard } else { &mut plugin.soft };
            group.push(SpreadConstraint { position: is_own.then_some(position), ..constraint });
        }
        let has_keys = |node: NodeId| plugin.soft.iter().all(|constraint| constraint.has_key(node));
        if needs_all_keys && !cluster.node_order.iter().all(|node| has_keys(*node)) {
            let mut scored = Table::filled(cluster.nodes.len(), false);
            cluster.node_order.iter().for_each(|node| scored[*node] = has_keys(*node));
            plugin.scored = Some(scored);
        }
        plugin
    }

    fn reads(&mut self) -> Reads<'_> {
        let constraints = self.hard.iter_mut().chain(&mut self.soft);
        Reads::Counts(constraints.map(|constraint| &mut constraint.domain_counts).collect())
    }

    fn counts_changed(&mut self) {
        for constraint in &mut self.hard {
            constraint.minimum = constraint.minimum_of(constraint.counts());
        }
    }

    /// A node whose taints changed must be as eligible as it was.
    fn survives(&self, changes: &[ClusterChange], cluster: &Cluster, class: &PodClass) -> bool {
        changes.iter().all(|change| {
            let ClusterChange::Node(node) = *change else { return true };
            self.constraints().all(|constraint| {
                constraint.domain_counts.counted[node]
                    == constraint.exclusion(&class.spec, &cluster.nodes[node].node).is_none()
            })
        })
    }

    fn suits(&self, sibling: &PodClass, input: &PlanInput) -> bool {
        let (own, other) = (&input.class.labels, &sibling.labels);
        let services = |labels| input.cluster.referenced.services_of(&sibling.namespace, labels);
        let mut keys =
            sibling.spec.spread.iter().flat_map(|constraint| &constraint.match_label_keys);
        let mut selectors =
            self.constraints().filter_map(|constraint| constraint.spec.selector.as_ref());
        keys.all(|key| own.get(key) == other.get(key))
            && selectors.all(|selector| selector.matches(own) == selector.matches(other))
            && services(own).eq(services(other))
    }
}

impl PodTopologySpread {
    /// Hard constraints first.
    pub fn constraints(&self) -> impl Iterator<Item = &SpreadConstraint> + Clone {
        self.hard.iter().chain(&self.soft)
    }
}

fn exclusion_by_policy(
    constraint: &TopologySpreadConstraint,
    spec: &PodSpec,
    node: &Node,
) -> Option<Exclusion<'static>> {
    match () {
        // Upstream reads a soft host count off the node itself, past both policies.
        _ if is_per_node(constraint) => None,
        _ if constraint.honors_affinity && !spec.selects(node) => Some(Exclusion::Unselected),
        _ if constraint.honors_taints && node.barring_taint(&spec.tolerations).is_some() => {
            Some(Exclusion::Tainted)
        }
        _ => None,
    }
}

fn is_per_node(constraint: &TopologySpreadConstraint) -> bool {
    !constraint.hard && constraint.key == keys::HOSTNAME
}

impl SpreadConstraint {
    fn new(
        cluster: &Cluster,
        class: &PodClass,
        mut constraint: TopologySpreadConstraint,
        needed_keys: Vec<Text>,
        SharedIndexes { topologies, labels, .. }: &mut SharedIndexes,
    ) -> Self {
        constraint.narrow_to(&class.labels);
        let topology = match is_per_node(&constraint) {
            true => topologies.of_single_nodes(cluster),
            false => topologies.of_key(cluster, &constraint.key),
        };
        let mut counted = Table::filled(cluster.nodes.len(), false);
        let mut is_domain = vec![false; topology.names.len()];
        let of_key = |key: &Text| match *key == constraint.key {
            true => topology.clone(),
            false => topologies.of_key(cluster, key),
        };
        let needed: Vec<_> = needed_keys.iter().map(of_key).collect();
        let is_choosy = constraint.honors_taints || class.spec.chooses_nodes();
        let is_excluded =
            |id| exclusion_by_policy(&constraint, &class.spec, &cluster.nodes[id].node).is_some();
        for &id in &cluster.node_order {
            counted[id] = needed.iter().all(|topology| topology.has_key[id])
                && !(is_choosy && is_excluded(id));
            is_domain[topology.domain_of[id] as usize] |= counted[id] && topology.has_key[id];
        }
        let set = PodSet::Selected {
            namespace: class.namespace.clone(),
            selector: constraint.selector.clone(),
        };
        Self {
            position: None,
            domains: (0..)
                .zip(is_domain)
                .filter_map(|(domain, exists)| exists.then_some(domain))
                .collect(),
            domain_counts: DomainCounts::new(cluster, set, topology, counted, labels),
            incoming: constraint
                .selector
                .as_ref()
                .is_some_and(|selector| selector.matches(&class.labels))
                .into(),
            minimum: 0,
            spec: constraint,
            needed_keys,
        }
    }

    pub fn exclusion(&self, spec: &PodSpec, node: &Node) -> Option<Exclusion<'_>> {
        let missing = self.needed_keys.iter().find(|key| !node.labels.has(key));
        missing.map(Exclusion::MissingKey).or_else(|| exclusion_by_policy(&self.spec, spec, node))
    }

    #[inline(always)]
    pub fn has_key(&self, node: NodeId) -> bool {
        self.domain_counts.topology.has_key[node]
    }

    pub fn level(&self) -> &str {
        keys::level(&self.spec.key)
    }

    pub fn domain_name(&self, node: NodeId) -> &Text {
        &self.domain_counts.topology.names[self.domain_counts.topology.domain_of[node] as usize]
    }

    pub fn counts(&self) -> impl Iterator<Item = i32> + Clone {
        self.domains.iter().map(|domain| self.domain_counts.counts[*domain as usize])
    }
}
