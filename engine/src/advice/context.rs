//! One workload as advice sees it: its pods, its constraints and the nodes open to it.

use super::resilience::outage::FailureDomain;
use crate::cluster::{Cluster, NodeId, PodClass, PodId, WorkloadId};
use crate::model::{Labels, PodTerm, Span, SpecLines, TermRole, Text, Workload, keys, words};
use crate::scheduler::{Explanation, Plan, Rejection, Scheduler, SpreadConstraint};
use crate::simulation::{Fork, Run};

const REVISION_KEYS: [&str; 3] = [keys::TEMPLATE_HASH, keys::REVISION_HASH, keys::ROLLOUT_HASH];

pub struct LintContext<'a> {
    pub cluster: &'a Cluster,
    pub id: WorkloadId,
    pub workload: &'a Workload,
    pod: PodId,
    /// Of the pod that stands for all: a Pending one, if there is any.
    pub plan: Plan,
    pub explanation: Explanation,
    pub lines: &'a SpecLines,
    pub placed: Vec<PodId>,
    pub pending: Vec<PodId>,
    /// The nodes that could take the pod if they were empty.
    pub open: Vec<NodeId>,
}

/// The costly parts of a `LintContext`, which outlast its borrow of the cluster.
pub struct ExplainedPod {
    pod: PodId,
    plan: Plan,
    explanation: Explanation,
    open: Vec<NodeId>,
}

/// What another pod is to the workload's pods.
#[derive(Clone, Copy, PartialEq)]
pub enum Relation {
    Own,
    OtherRevision,
    Foreign,
}

/// The workload's own pods in each domain of a constraint that holds some or is open to them.
pub struct OwnPodCounts {
    pub counts: Vec<(u32, i32)>,
}

impl<'a> LintContext<'a> {
    /// `None` for a workload without pods.
    pub fn new(cluster: &'a Cluster, id: WorkloadId) -> Option<Self> {
        Some(Self::about(cluster, Self::sample(cluster, id)?))
    }

    /// The same for less work, from the plans that the fork has.
    pub fn of_fork(fork: &'a mut Fork, id: WorkloadId) -> Option<Self> {
        let pod = Self::sample(fork.cluster(), id)?;
        let explained = fork.explain(fork.cluster().pods[pod].status.class);
        Some(Self::with(fork.cluster(), pod, explained))
    }

    /// Also for a workload whose only pods are terminating.
    pub fn of_run(run: &'a Run, id: WorkloadId) -> Option<Self> {
        let cluster = run.cluster();
        let pod = Self::sample(cluster, id).or_else(|| terminating(cluster, id).next())?;
        Some(Self::with(cluster, pod, run.explain(cluster.pods[pod].status.class)))
    }

    /// The pod that stands for all.
    fn sample(cluster: &Cluster, id: WorkloadId) -> Option<PodId> {
        let live = &cluster.workloads[id];
        let rank = |pod: &PodId| {
            let (class, pod) = (cluster.class_of(*pod), &cluster.pods[*pod]);
            // Of a workload with roles, the one that its constraints are about.
            let role = live
                .spec
                .kind
                .has_groups()
                .then(|| (class.counts_itself(), !class.spec.spread.is_empty()));
            (
                pod.status.awaits_node(),
                role,
                pod.facts.revision == live.current,
                pod.status.attempts > 0,
            )
        };
        let pods: Vec<_> = cluster.active(&live.pods).collect();
        pods.into_iter().rev().max_by_key(rank)
    }

    pub fn about(cluster: &'a Cluster, pod: PodId) -> Self {
        Self::with(cluster, pod, Scheduler::explain_once(cluster, cluster.pods[pod].status.class))
    }

    fn with(cluster: &'a Cluster, pod: PodId, (plan, explanation): (Plan, Explanation)) -> Self {
        let explained = ExplainedPod { pod, plan, explanation, open: Vec::new() };
        let mut context = Self::resume(cluster, explained);
        let is_open = |node: &NodeId| !context.objections(*node).any(|why| is_lasting(&why));
        context.open = cluster.node_order.iter().copied().filter(is_open).collect();
        context
    }

    pub fn set_aside(self) -> ExplainedPod {
        let Self { pod, plan, explanation, open, .. } = self;
        ExplainedPod { pod, plan, explanation, open }
    }

    /// The cluster must be the same as before.
    pub fn resume(cluster: &'a Cluster, explained: ExplainedPod) -> Self {
        let ExplainedPod { pod, plan, explanation, open } = explained;
        let id = cluster.pods[pod].facts.workload;
        let live = &cluster.workloads[id];
        let (pending, placed) =
            cluster.active(&live.pods).partition(|pod| cluster.pods[*pod].status.awaits_node());
        let lines = match live.spec.kind.is_bare() || live.spec.kind.has_groups() {
            true => &cluster.pods[pod].facts.lines,
            false => &live.spec.template.lines,
        };
        let workload = &*live.spec;
        Self { cluster, id, workload, pod, plan, explanation, lines, placed, pending, open }
    }

    pub fn name(&self) -> &Text {
        &self.workload.name
    }

    /// Whether a rollout can run a new pod beside the one that it replaces, on any node.
    pub fn can_surge(&self) -> bool {
        let kind = self.workload.kind;
        kind.can_roll() && !kind.has_ordinals() && !kind.is_one_per_node()
    }

    /// The key of a domain that required pod affinity makes its pods share.
    pub fn shared_key(&self) -> Option<&Text> {
        let class = self.class();
        let is_own = |term: &&PodTerm| {
            term.role == TermRole::RequiredAffinity
                && term.selector.as_ref().is_some_and(|own| own.matches(&class.labels))
        };
        class.spec.pod_terms.iter().find(is_own).map(|term| &term.key)
    }

    /// The claims that all its pods mount, and that only one node can have at a time.
    pub fn common_disks(&self) -> impl Iterator<Item = &Text> {
        let (cluster, class) = (self.cluster, self.class());
        let common = cluster.claims_of(class).filter(|(key, _)| class.spec.claims.contains(&key.1));
        common.filter(|(key, live)| cluster.attaches_once(key, live)).map(|(key, _)| &key.1)
    }

    pub fn class(&self) -> &PodClass {
        &self.plan.class
    }

    pub fn labels_of(&self, node: NodeId) -> &'a Labels {
        &self.cluster.nodes[node].node.labels
    }

    /// How many pods it is meant to have.
    pub fn size(&self) -> usize {
        (self.workload.replicas as usize).max(self.placed.len() + self.pending.len())
    }

    /// What keeps the pod off a node, spread constraints aside.
    pub fn objections(&self, node: NodeId) -> impl Iterator<Item = Rejection> {
        let live = &self.cluster.nodes[node];
        let all = self.plan.rejections(node, &live.node, &live.load);
        all.filter(|why| !matches!(why, Rejection::Skew(_) | Rejection::MissingLabel(_)))
    }

    /// The constraints that the manifest wrote, hard ones first.
    pub fn constraints(&self) -> impl Iterator<Item = &SpreadConstraint> + Clone {
        self.plan.plugins.spread.constraints().filter(|constraint| constraint.position.is_some())
    }

    /// The first line of the pod's spec.
    pub fn spec_line(&self) -> Span {
        let spec = self.lines.spec;
        Span { end: spec.end.min(spec.start + "spec".len() as u32), ..spec }
    }

    /// Where the workload's object begins.
    pub fn first_line(&self) -> Span {
        Span { end: self.workload.span.start, ..self.workload.span }
    }

    pub fn span_of(&self, constraint: &SpreadConstraint) -> Span {
        let written = constraint.position.and_then(|position| self.lines.constraints.get(position));
        written.copied().unwrap_or(self.spec_line())
    }

    /// The label that tells the pod's revision, if it has one.
    pub fn revision_key(&self) -> Option<&'static str> {
        REVISION_KEYS.into_iter().find(|key| self.class().labels.has(key))
    }

    /// Bare pods belong together if only the labels of controllers set them apart.
    pub fn kin(&self, other: &PodClass) -> Relation {
        let own = self.class();
        let is_bare = |class: &PodClass| self.cluster.workloads[class.workload].spec.kind.is_bare();
        let is_related = other.workload == own.workload
            || is_bare(own) && is_bare(other) && written(&own.labels) == written(&other.labels);
        match () {
            _ if !is_related || other.namespace != own.namespace => Relation::Foreign,
            _ if REVISION_KEYS.iter().all(|key| own.labels.get(key) == other.labels.get(key)) => {
                Relation::Own
            }
            _ => Relation::OtherRevision,
        }
    }

    /// The pod classes with live pods whose labels a constraint selects, in any namespace.
    pub fn selected_by(
        &self,
        constraint: &SpreadConstraint,
    ) -> Vec<&'a crate::cluster::LivePodClass> {
        let classes = self.cluster.classes.iter().map(|(_, live)| live);
        classes
            .filter(|live| live.counts.active > 0 && selects(constraint, &live.class.labels))
            .collect()
    }

    /// The pod classes in one relation to the workload that a constraint counts.
    pub fn counted_by(&self, constraint: &SpreadConstraint, kin: Relation) -> Vec<&'a PodClass> {
        let classes = self.selected_by(constraint).into_iter().map(|live| &*live.class);
        classes
            .filter(|class| class.namespace == self.class().namespace && self.kin(class) == kin)
            .collect()
    }

    /// The pods that a constraint is there to spread: of this revision and, if it selects any, selected.
    pub fn pods_under(&self, constraint: &SpreadConstraint) -> Vec<PodId> {
        let is_under = |pod: &PodId| {
            let class = self.cluster.class_of(*pod);
            self.kin(class) == Relation::Own
                && (!self.is_counted(constraint) || selects(constraint, &class.labels))
        };
        self.placed.iter().copied().filter(is_under).collect()
    }

    pub fn is_counted(&self, constraint: &SpreadConstraint) -> bool {
        selects(constraint, &self.class().labels)
    }

    pub fn spread(&self, constraint: &SpreadConstraint) -> OwnPodCounts {
        self.spread_of(constraint, &self.pods_under(constraint))
    }

    pub fn spread_of(&self, constraint: &SpreadConstraint, pods: &[PodId]) -> OwnPodCounts {
        let (tally, mut counts) =
            (&constraint.domain_counts, vec![None; constraint.domain_counts.counts.len()]);
        let seats = pods.iter().filter_map(|pod| Some((self.cluster.pods[*pod].status.node?, 1)));
        for (node, pods) in self.open.iter().map(|node| (*node, 0)).chain(seats) {
            if tally.counted[node] && constraint.has_key(node) {
                *counts[domain_of(constraint, node) as usize].get_or_insert(0) += pods;
            }
        }
        let counts = (0..).zip(counts).filter_map(|(domain, count)| Some((domain, count?)));
        OwnPodCounts { counts: counts.collect() }
    }

    /// The nodes that a constraint counts in these domains.
    pub fn nodes_in(&self, constraint: &SpreadConstraint, domains: &[u32]) -> Vec<NodeId> {
        let mut is_wanted = vec![false; constraint.domain_counts.counts.len()];
        domains.iter().for_each(|domain| is_wanted[*domain as usize] = true);
        let is_in = |node: &NodeId| {
            constraint.domain_counts.counted[*node]
                && is_wanted[domain_of(constraint, *node) as usize]
        };
        self.cluster.node_order.iter().copied().filter(is_in).collect()
    }

    pub fn node_names(&self, nodes: &[NodeId]) -> String {
        words::list(nodes.iter().map(|node| self.cluster.node_name(*node)))
    }

    /// The command that drains the node with the most of its pods.
    pub fn drain_of_fullest(&self) -> Vec<String> {
        let node = self.fullest(keys::HOSTNAME).and_then(|(name, _)| self.cluster.node_named(name));
        Vec::from_iter(
            node.map(|node| FailureDomain::of_node(self.cluster, node).drain_command(self.cluster)),
        )
    }

    /// The value of a key that the most placed pods share, and how many they are.
    pub fn fullest(&self, key: &str) -> Option<(&'a Text, usize)> {
        let node_of = |pod: &PodId| self.cluster.pods[*pod].status.node;
        let value_of = |node: NodeId| match key {
            keys::HOSTNAME => Some(self.cluster.node_name(node)),
            _ => self.labels_of(node).get(key),
        };
        let values = self.placed.iter().filter_map(node_of).filter_map(value_of);
        let mut values: Vec<_> = values.collect();
        values.sort();
        let groups = values.chunk_by(|one, other| one == other).rev();
        groups.map(|group| (group[0], group.len())).max_by_key(|(_, count)| *count)
    }
}

impl OwnPodCounts {
    pub fn most(&self) -> i32 {
        self.counts.iter().map(|(_, count)| *count).max().unwrap_or(0)
    }

    pub fn fewest(&self) -> i32 {
        self.counts.iter().map(|(_, count)| *count).min().unwrap_or(0)
    }

    pub fn skew(&self) -> i32 {
        self.most() - self.fewest()
    }

    pub fn domains_with(&self, pods: i32) -> Vec<u32> {
        self.counts.iter().filter(|(_, count)| *count == pods).map(|(domain, _)| *domain).collect()
    }
}

/// "2-1-0", or "0 to 3 each" over many domains.
impl std::fmt::Display for OwnPodCounts {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.counts.len() > 8 {
            return write!(out, "{} to {} each", self.fewest(), self.most());
        }
        let counts: Vec<_> = self.counts.iter().map(|(_, count)| count.to_string()).collect();
        out.write_str(&counts.join("-"))
    }
}

/// Whether a rejection would stand with no pod anywhere. Volumes differ from pod to pod.
fn is_lasting(why: &Rejection) -> bool {
    use Rejection::*;
    matches!(
        why,
        NotNamed
            | Cordoned
            | Tainted
            | Unselected
            | UnselectedByProfile
            | Insufficient { beyond_capacity: true, .. }
    )
}

pub fn terminating(cluster: &Cluster, id: WorkloadId) -> impl Iterator<Item = PodId> {
    let is_terminating =
        |pod: &PodId| cluster.pods[*pod].status.presence().is_some_and(|at| at.terminating);
    cluster.workloads[id].pods.iter().copied().filter(is_terminating)
}

/// An empty selector counts no pod.
pub fn selects(constraint: &SpreadConstraint, labels: &Labels) -> bool {
    let selector = constraint.spec.selector.as_ref();
    selector.is_some_and(|selector| !selector.is_empty() && selector.matches(labels))
}

pub fn domain_of(constraint: &SpreadConstraint, node: NodeId) -> u32 {
    constraint.domain_counts.topology.domain_of[node]
}

pub fn domain_names(constraint: &SpreadConstraint, domains: &[u32]) -> String {
    words::list(
        domains.iter().map(|domain| &constraint.domain_counts.topology.names[*domain as usize]),
    )
}

/// The domains of some nodes, each once.
pub fn domains_of(constraint: &SpreadConstraint, nodes: &[NodeId]) -> Vec<u32> {
    let mut is_seen = vec![false; constraint.domain_counts.counts.len()];
    let all = nodes.iter().map(|node| domain_of(constraint, *node));
    all.filter(|domain| !std::mem::replace(&mut is_seen[*domain as usize], true)).collect()
}

/// Without the labels that controllers add.
pub fn written(labels: &Labels) -> Labels {
    let kept = labels.iter().filter(|(key, _)| !keys::is_added_by_controller(key));
    kept.map(|(key, value)| (key.clone(), value.clone())).collect()
}
