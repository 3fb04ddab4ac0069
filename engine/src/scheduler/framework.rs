//! What a plugin implements. It follows `pkg/scheduler/framework/interface.go`.

use std::collections::BTreeSet;
use std::rc::Rc;

use smallvec::SmallVec;

use super::domain_counts::DomainCounts;
use super::label_index::LabelIndex;
use super::plugins::inter_pod_affinity::TermIndex;
use super::topology::Topologies;
use super::{NodeResult, Plan, Rejection};
use crate::cluster::{Cluster, ClusterChange, Load, NodeId, PodClass};
use crate::model::{Node, Profile, Text};

/// What a plugin keeps for one pod class. It lasts from one pod of the class to the next.
pub trait PluginState {
    fn new(input: &mut PlanInput) -> Self
    where
        Self: Sized;

    fn reads(&mut self) -> Reads<'_>;

    /// Runs before each pod. It may start new counts, but may not drop any.
    fn pre_filter(&mut self, _input: &mut PlanInput) {}

    /// Redoes what follows from the counts, before each pod and in preemption's dry run.
    fn counts_changed(&mut self) {}

    /// Whether the state is still right after some changes, of which those to pods are not listed.
    /// The plan updates the counts itself, and every state is made anew when a node comes, goes or
    /// is relabelled.
    fn survives(&self, _changes: &[ClusterChange], _cluster: &Cluster, _class: &PodClass) -> bool {
        true
    }

    /// Whether the state is also right for a pod that differs only in its labels and claims, as
    /// those of a StatefulSet do. A plugin that reads either must implement this.
    fn suits(&self, _sibling: &PodClass, _input: &PlanInput) -> bool {
        true
    }
}

/// What a plugin's verdict and score for a node depend on. Nodes that are equal in all of this,
/// for every plugin, form a class, and only one of them is filtered and scored.
pub enum Reads<'a> {
    /// That Node's labels, taints and the like, and not its pods. The answer is kept until it changes.
    NodeObject,
    /// That node and its pods, and no other node. The plugin is asked when they change, and its
    /// answer is kept.
    OwnNode,
    /// These counts at the node's domains, and nothing else of the node. The plan keeps them up
    /// to date, and the plugin is asked again for every pod.
    Counts(CountsRead<'a>),
}

/// It is gathered several times for each pod, so a few need no allocation.
pub type CountsRead<'a> = SmallVec<[&'a mut DomainCounts; 4]>;

pub trait Filter: PluginState {
    /// Upstream's PreFilter returns Skip when the plugin can reject no node.
    fn skips_filter(&self) -> bool {
        false
    }

    /// PreFilter's reason to try no node at all.
    fn refusal(&self) -> Option<String> {
        None
    }

    /// PreFilter's choice of the only nodes to try.
    fn node_names(&self) -> Option<&BTreeSet<Text>> {
        None
    }

    /// Labels without which it rejects a node, so that the plan need not ask about such nodes.
    fn required_labels(&self) -> Vec<(&Text, &Text)> {
        Vec::new()
    }

    fn filter(&self, node: NodeInfo) -> Option<Rejection>;

    /// A few words for one of its rejections: "cordoned".
    fn short(&self, why: &Rejection) -> String;

    /// What follows the node's name in a sentence: "is cordoned".
    fn predicate(&self, why: &Rejection, node: NodeInfo) -> String;

    /// Filters many nodes for the price of one dynamic call.
    fn retain_passing(&self, cluster: &Cluster, nodes: &mut Vec<NodeId>) {
        if !self.skips_filter() {
            nodes.retain(|id| self.filter(NodeInfo::new(cluster, *id)).is_none());
        }
    }
}

pub trait Score: PluginState {
    /// Upstream's PreScore returns Skip when the plugin has nothing to say about the pod.
    fn skips_score(&self) -> bool {
        false
    }

    /// Appends a score for each node. A plugin that reads its own node is given the nodes that
    /// changed, and one that reads counts is given the feasible ones.
    fn score(&self, nodes: &NodeBatch, scores: &mut Vec<i32>);

    /// Upstream's NormalizeScore: brings the scores of the feasible nodes into the range from 0 to
    /// 100. One score may stand for many equal ones, so their number must not matter.
    fn normalizer(&self) -> Option<fn(&mut [i32])> {
        None
    }
}

/// Runs when no node is feasible.
pub trait PostFilter: PluginState {
    fn post_filter(cluster: &Cluster, plan: &mut Plan, nodes: &NodeResults) -> PostFilterResult;
}

pub type NodeResults = [(NodeId, NodeResult)];

pub enum PostFilterResult {
    /// The text joins the message, and the next plugin runs.
    Unschedulable(String),
    /// The text replaces that of earlier plugins, and no later one runs.
    Error(String),
    WouldPreempt,
}

/// What a plugin's state is made from.
pub struct PlanInput<'a> {
    pub cluster: &'a Cluster,
    pub class: &'a PodClass,
    pub profile: &'a Rc<Profile>,
    pub indexes: &'a mut SharedIndexes,
}

/// Facts about the cluster that are worked out once for all pod classes.
#[derive(Clone, Default)]
pub struct SharedIndexes {
    pub topologies: Topologies,
    pub terms: TermIndex,
    pub labels: LabelIndex,
}

impl SharedIndexes {
    pub fn for_new_journal(&self) -> Self {
        let mut copy = self.clone();
        copy.labels.forget_changes();
        copy
    }
}

#[derive(Clone, Copy)]
pub struct NodeInfo<'a> {
    pub id: NodeId,
    pub node: &'a Node,
    pub load: &'a Load,
}

impl<'a> NodeInfo<'a> {
    #[inline]
    pub fn new(cluster: &'a Cluster, id: NodeId) -> Self {
        let live = &cluster.nodes[id];
        Self { id, node: &live.node, load: &live.load }
    }
}

/// The nodes to score.
pub struct NodeBatch<'a> {
    pub cluster: &'a Cluster,
    pub ids: &'a [NodeId],
    /// How many nodes one of these stands for.
    pub class_size: &'a dyn Fn(NodeId) -> usize,
}

impl NodeBatch<'_> {
    pub fn iter(&self) -> impl Iterator<Item = NodeInfo<'_>> {
        self.ids.iter().map(|id| NodeInfo::new(self.cluster, *id))
    }
}

/// 100 × raw ÷ the largest raw, as upstream's `DefaultNormalizeScore`.
pub fn scale_to_highest(scores: &mut [i32]) {
    if let Some(highest) = scores.iter().copied().max().filter(|highest| *highest > 0) {
        scores.iter_mut().for_each(|raw| *raw = 100 * *raw / highest);
    }
}
