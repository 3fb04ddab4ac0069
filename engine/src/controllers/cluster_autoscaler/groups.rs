//! Each node group with its nodes, and what a new node of it would be like.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::cluster::{Cluster, NodeId, NodeStage, PodClass, PodClassId};
use crate::model::{NODE_GROUP_LABEL, Node, NodeGroup, Taint, Text, keys};
use crate::scheduler::Snapshot;

/// `--ok-total-unready-count` and `--max-total-unready-percentage`.
const OK_UNREADY: usize = 3;
const MOST_UNREADY_PERCENT: usize = 45;

#[derive(Clone)]
pub struct Group {
    pub spec: Rc<NodeGroup>,
    /// In name order, without those that are on their way.
    pub members: Vec<NodeId>,
    /// Asked for, and not Ready yet.
    pub upcoming: Vec<NodeId>,
}

impl Group {
    /// In name order.
    pub fn all(cluster: &Cluster) -> Vec<Self> {
        let specs = cluster.referenced.cluster_autoscaler.groups.iter();
        let mut groups: BTreeMap<&Text, Self> = specs
            .map(|(name, spec)| {
                (name, Self { spec: spec.clone(), members: vec![], upcoming: vec![] })
            })
            .collect();
        let arriving = &cluster.fleet.arriving;
        let joined = cluster.node_order.iter().filter(|node| !arriving.contains(node));
        for &node in joined.chain(arriving) {
            let name = cluster.nodes[node].node.labels.get(NODE_GROUP_LABEL);
            match name.and_then(|name| groups.get_mut(name)) {
                Some(group) if arriving.contains(&node) => group.upcoming.push(node),
                Some(group) => group.members.push(node),
                None => {}
            }
        }
        groups.into_values().collect()
    }

    pub fn name(&self) -> &Text {
        &self.spec.name
    }

    /// The cloud's target size.
    pub fn size(&self) -> u32 {
        (self.members.len() + self.upcoming.len()) as u32
    }

    pub fn headroom(&self) -> u32 {
        self.spec.max_size.saturating_sub(self.size())
    }

    /// How many more nodes may be removed.
    pub fn surplus(&self, cluster: &Cluster) -> u32 {
        let leaving = self.members.iter().filter(|node| is_leaving(cluster, **node)).count();
        (self.size() - leaving as u32).saturating_sub(self.spec.min_size)
    }
}

pub fn is_leaving(cluster: &Cluster, node: NodeId) -> bool {
    cluster.nodes[node].stage == NodeStage::Leaving
}

/// Mirrors `IsClusterHealthy` and `IsNodeGroupHealthy`.
pub fn is_healthy(cluster: &Cluster, nodes: &[NodeId]) -> bool {
    let is_unready = |node: &&NodeId| {
        !cluster.nodes[**node].node.ready && !cluster.fleet.arriving.contains(node)
    };
    let unready = nodes.iter().filter(is_unready).count();
    unready <= OK_UNREADY || unready * 100 <= nodes.len() * MOST_UNREADY_PERCENT
}

/// Makes a new snapshot of the cluster what the autoscaler sees: without the expendable pods, and
/// with each pod that waits for a preemption on its nominated node.
pub fn as_seen(cluster: &Cluster, mut snapshot: Snapshot) -> Snapshot {
    let options = cluster.referenced.cluster_autoscaler.options();
    cluster.nominations.iter().for_each(|(pod, node)| snapshot.put(pod, Some(node)));
    for (_, live) in
        cluster.classes.iter().filter(|(_, it)| options.is_expendable(it.class.priority))
    {
        for &pod in &live.members {
            if snapshot.cluster().pods[pod].status.presence().is_some() {
                snapshot.put(pod, None);
            }
        }
    }
    snapshot
}

/// What the autoscaler expects a group's next node to be, and the copies of it in a snapshot.
/// Mirrors `MixedTemplateNodeInfoProvider`.
pub struct Template {
    pub node: Node,
    pub daemons: Vec<PodClassId>,
    /// Hidden copies.
    spare: Vec<NodeId>,
    copies: usize,
}

impl Template {
    pub fn new(cluster: &Cluster, group: &Group, snapshot: &mut Snapshot) -> Self {
        let is_fit = |id: &NodeId| {
            let node = &cluster.nodes[*id].node;
            node.ready && !node.unschedulable && !is_leaving(cluster, *id)
        };
        let model = group.members.iter().copied().find(is_fit);
        let (mut node, daemons) = match model {
            Some(id) => {
                let live = &cluster.nodes[id];
                let daemons =
                    cluster.active(&live.pods).filter(|pod| cluster.is_tied_to_node(*pod));
                ((*live.node).clone(), daemons.map(|pod| cluster.pods[pod].status.class).collect())
            }
            None => {
                let node = group.spec.template.clone();
                let classes = daemons_for(cluster, &node).map(|class| snapshot.add_class(class));
                let daemons = classes.collect();
                (node, daemons)
            }
        };
        node.taints.retain(|taint| !is_passing(taint));
        node.images.clear();
        let mut template = Self { node, daemons, spare: Vec::new(), copies: 0 };
        template.stock(snapshot, group.upcoming.len() + 2);
        template
    }

    /// Copies are added many at a time, since each addition makes the scheduler's plans anew.
    fn stock(&mut self, snapshot: &mut Snapshot, count: usize) {
        let group = self.node.labels.get(NODE_GROUP_LABEL).cloned().unwrap_or_default();
        for number in self.copies..self.copies + count {
            let name = Text::from(format!("template-node-for-{group}-{number}"));
            let labels = self.node.labels.clone().with(keys::HOSTNAME, name.clone());
            self.spare.push(snapshot.add_hidden_node(Node { name, labels, ..self.node.clone() }));
        }
        self.copies += count;
    }

    pub fn add_copy(&mut self, snapshot: &mut Snapshot) -> NodeId {
        if self.spare.is_empty() {
            self.stock(snapshot, self.copies);
        }
        let copy = self.spare.pop().expect("there are spare copies after `stock`");
        snapshot.show(copy);
        self.daemons.iter().for_each(|class| snapshot.add_pod(*class, copy));
        copy
    }

    pub fn remove_copy(&mut self, snapshot: &mut Snapshot, copy: NodeId) {
        snapshot.hide(copy);
        self.spare.push(copy);
    }
}

/// A taint that tells of one node's state, and that a new node would not have.
fn is_passing(taint: &Taint) -> bool {
    taint.key.starts_with("node.kubernetes.io/") || taint.key.ends_with("ClusterAutoscaler")
}

fn daemons_for<'a>(cluster: &'a Cluster, node: &'a Node) -> impl Iterator<Item = PodClass> + 'a {
    let sets = cluster.workloads.iter().filter(|(_, live)| live.spec.kind.is_one_per_node());
    sets.filter_map(|(workload, live)| {
        let template = &live.spec.template;
        let runs = template.node.is_none()
            && template.spec.selects(node)
            && node.barring_taint(&template.spec.tolerations).is_none();
        runs.then(|| PodClass {
            workload,
            namespace: live.spec.namespace.clone(),
            labels: template.labels.clone(),
            spec: template.spec.clone(),
            own_claims: Vec::new(),
            priority: 0,
            owner_selector: None,
        })
    })
}
