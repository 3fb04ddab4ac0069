//! Kueue's objects, and what workloads and pods ask of it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Labels, Namespaced, Selector, Taint, Text, Toleration, Workload, keys};

pub const KUEUE_QUEUE_LABEL: &str = "kueue.x-k8s.io/queue-name";
pub const KUEUE_PRIORITY_LABEL: &str = "kueue.x-k8s.io/priority-class";
pub const KUEUE_POD_SET_LABEL: &str = "kueue.x-k8s.io/podset";
pub const KUEUE_GATE: &str = "kueue.x-k8s.io/topology";

/// Rounded amounts by resource name, in the units of `Resources`.
pub type Amounts = BTreeMap<Text, i64>;

/// Adds `times` times `each`, which may be negative.
pub fn add_amounts(total: &mut Amounts, each: &Amounts, times: i64) {
    for (name, amount) in each {
        let sum = total.entry(name.clone()).or_default();
        *sum = sum.saturating_add(amount.saturating_mul(times));
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct KueueObjects {
    pub topologies: BTreeMap<Text, Rc<Topology>>,
    pub flavors: BTreeMap<Text, Rc<ResourceFlavor>>,
    pub cluster_queues: BTreeMap<Text, ClusterQueue>,
    /// The ClusterQueue of each.
    pub local_queues: BTreeMap<Namespaced, Text>,
    /// The value of each WorkloadPriorityClass.
    pub priorities: BTreeMap<Text, i32>,
}

impl KueueObjects {
    pub fn absorb(&mut self, later: Self) {
        self.topologies.extend(later.topologies);
        self.flavors.extend(later.flavors);
        self.cluster_queues.extend(later.cluster_queues);
        self.local_queues.extend(later.local_queues);
        self.priorities.extend(later.priorities);
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Topology {
    pub name: Text,
    /// Node label keys, widest first. There is at least one.
    pub levels: Vec<Text>,
}

impl Topology {
    pub fn ends_in_hosts(&self) -> bool {
        self.levels.last().is_some_and(|key| key == keys::HOSTNAME)
    }

    /// What steers a pod to the lowest domain with these values, one for each level.
    pub fn selector_of(&self, path: &[Text]) -> Labels {
        let skipped = if self.ends_in_hosts() { self.levels.len() - 1 } else { 0 };
        self.levels.iter().cloned().zip(path.iter().cloned()).skip(skipped).collect()
    }

    /// `None` if a level's label is missing.
    pub fn path_of(&self, labels: &Labels) -> Option<Vec<Text>> {
        self.levels.iter().map(|key| labels.get(key).cloned()).collect()
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceFlavor {
    pub name: Text,
    pub node_labels: Labels,
    pub node_taints: Vec<Taint>,
    pub tolerations: Vec<Toleration>,
    pub topology_name: Option<Text>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClusterQueue {
    /// `None` admits nothing.
    pub namespace_selector: Option<Selector>,
    pub is_strict_fifo: bool,
    pub resource_groups: Vec<ResourceGroup>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ResourceGroup {
    pub covered: Vec<Text>,
    /// Each flavor's name and nominal quota, in the order in which they are tried.
    pub flavors: Vec<(Text, Amounts)>,
}

/// A pod template's annotation. The text is a level's label key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TopologyRequest {
    Required(Text),
    Preferred(Text),
    Unconstrained,
}

impl TopologyRequest {
    pub fn level(&self) -> Option<&Text> {
        match self {
            Self::Required(key) | Self::Preferred(key) => Some(key),
            Self::Unconstrained => None,
        }
    }
}

/// What Kueue reads of a workload beside its labels and templates.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Queueing {
    /// For a CronJob: Kueue's labels on its Jobs, which stand in for its own.
    pub job_labels: Option<Labels>,
    /// Seconds since 1970, in a dump.
    pub created: Option<i64>,
    /// A dump shows it suspended, so the real Kueue had not admitted it.
    pub waits_in_dump: bool,
    /// The pods of a suspended Job that names no queue, should a default queue take it.
    pub suspended_replicas: u32,
}

impl Workload {
    pub fn kueue_label(&self, key: &str) -> Option<&Text> {
        let labels = self.queueing.job_labels.as_ref().unwrap_or(&self.labels);
        labels.get(key).filter(|value| !value.is_empty())
    }
}
