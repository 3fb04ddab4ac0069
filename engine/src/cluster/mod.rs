//! The live state, and the events that are the only way to change it.

mod attachment;
mod budget;
mod event;
mod event_log;
mod fleet;
mod gang;
mod group;
mod ids;
mod naming;
mod node;
mod nomination;
mod pod;
mod queued_job;
mod quorum;
mod storage;
mod workload;

pub use attachment::ClaimUse;
pub use budget::BudgetStatus;
pub use event::{ClusterChange, Event};
pub use event_log::EventLog;
pub use fleet::*;
pub use gang::{Gang, GangWait};
pub use group::LiveGroup;
pub use ids::*;
pub use naming::replica_pin_name;
pub use node::*;
pub use nomination::Nominations;
pub use pod::*;
pub use queued_job::*;
pub use storage::*;
pub use workload::*;

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::model::{Budget, Namespaced, ReferencedObjects, Text};

/// Nothing is ever taken out of the tables, so an id means the same at every step.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cluster {
    /// Milliseconds since the start of the run.
    pub now: i64,
    pub nodes: Table<NodeId, LiveNode>,
    /// The nodes that exist, in name order.
    pub node_order: Vec<NodeId>,
    pub pods: Table<PodId, LivePod>,
    pub classes: Table<PodClassId, LivePodClass>,
    pub workloads: Table<WorkloadId, LiveWorkload>,
    pub revisions: Table<RevisionId, LiveRevision>,
    pub queued_jobs: BTreeMap<JobKey, Rc<QueuedJob>>,
    pub gang_waits: BTreeMap<Namespaced, GangWait>,
    pub budgets: Vec<Rc<Budget>>,
    pub nominations: Nominations,
    pub referenced: Rc<ReferencedObjects>,
    pub storage: Storage,
    pub claim_uses: BTreeMap<Namespaced, ClaimUse>,
    pub fleet: Fleet,
}

impl Cluster {
    pub fn live_nodes(&self) -> impl Iterator<Item = (NodeId, &LiveNode)> + Clone {
        self.node_order.iter().map(|id| (*id, &self.nodes[*id]))
    }

    pub fn node_named(&self, name: &str) -> Option<NodeId> {
        let index =
            self.node_order.binary_search_by(|id| self.nodes[*id].node.name.as_str().cmp(name));
        index.ok().map(|index| self.node_order[index])
    }

    pub fn node_name(&self, node: NodeId) -> &Text {
        &self.nodes[node].node.name
    }

    pub fn present_pods(&self) -> impl Iterator<Item = (PodId, &LivePod)> {
        self.pods.iter().filter(|(_, pod)| !pod.status.gone)
    }

    pub fn class_of(&self, pod: PodId) -> &Rc<PodClass> {
        &self.classes[self.pods[pod].status.class].class
    }

    pub fn pod_name(&self, pod: PodId) -> &Text {
        &self.pods[pod].facts.name
    }

    /// `namespace/name`.
    pub fn pod_key(&self, pod: PodId) -> String {
        format!("{}/{}", self.class_of(pod).namespace, self.pod_name(pod))
    }

    pub fn pod_by_key(&self, key: &str) -> Option<PodId> {
        let (namespace, name) = key.split_once('/')?;
        let named =
            |id: &PodId| self.pod_name(*id) == name && self.class_of(*id).namespace == namespace;
        self.present_pods().map(|(id, _)| id).find(named)
    }

    /// The pods of a list that are neither gone, terminating nor finished.
    pub fn active<'a>(&'a self, pods: &'a [PodId]) -> impl Iterator<Item = PodId> + Clone + 'a {
        pods.iter().copied().filter(|pod| self.pods[*pod].status.is_active())
    }
}
