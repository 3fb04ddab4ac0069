//! The picture at one step.

use serde::{Deserialize, Serialize};

use super::{
    Arrival, ConstraintView, Domain, DomainId, FleetView, GpuCell, GpuSummary, MachineView,
    PodGroupView, QueueView, Why,
};
use crate::simulation::Place;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FrameRequest {
    /// 0 is the start, and a step past the last is the outcome.
    pub step: u32,
    /// A `PodView::id` to explain instead of the step.
    pub pod: Option<String>,
    /// Node label keys, outermost first. `None` follows the manifests.
    pub group_by: Option<Vec<String>>,
    /// Groups of a large cluster to show node by node.
    pub unfolded: Vec<Place>,
    /// The `Page::number` to show of a group with many members, if not the first.
    pub pages: Vec<(Place, u32)>,
    /// Also draws the workloads that a dump opens with folded.
    pub all_workloads: bool,
    /// Gives every row of the why panel's tables. Like a scroll position, it is not stored.
    pub all_rows: bool,
    /// The `WorkloadView::id` whose counts are drawn. `None` follows the step.
    pub workload: Option<u32>,
    /// Leaves out the racks and GPUs that decide nothing, as a lesson does.
    pub plain: bool,
    /// The last step of one of `Timeline::group_moves` is about the group, and not its last pod.
    pub by_group: bool,
}

/// The cluster after a step, annotated with the numbers that decided the step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub step: u32,
    pub time_ms: u64,
    /// It shows how the run ends, and not what its last step did.
    pub is_outcome: bool,
    /// How the run ends, whichever step this is.
    pub outcome: RunOutcome,
    pub features: Features,
    pub group_by: Vec<String>,
    /// The whole cluster.
    pub root: Group,
    /// In a cluster that is drawn as heat maps: the fewest and the most pods on a node that is up.
    pub heat_range: Option<[u32; 2]>,
    /// Pods that have not had their first attempt.
    pub waiting: PodList,
    /// Pods that were tried and fit nowhere, or are gated.
    pub pending: PodList,
    pub queues: Vec<QueueView>,
    /// Present where groups of pods compete for GPUs.
    pub gpus: Option<GpuSummary>,
    /// The `WorkloadView::id` that the constraints and their counts belong to.
    pub workload: Option<u32>,
    /// The `PodView::id` of the pod that the constraints are being weighed for, if there is one.
    pub incoming: Option<String>,
    /// An index into `constraints`: the one that tells most.
    pub leading_constraint: u32,
    pub constraints: Vec<ConstraintView>,
    /// Whose numbers the annotations are: "As pod 5 saw it", "If another web pod came now".
    pub caption: String,
    pub why: Why,
    pub workloads: Vec<WorkloadView>,
    pub budgets: Vec<BudgetView>,
}

impl Frame {
    /// The name of the workload that the counts belong to, if there are others to tell it from.
    pub fn counted_workload(&self) -> Option<&str> {
        let workload = self.workloads.get(self.workload? as usize)?;
        (self.workloads.len() > 1).then_some(&workload.name)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RunOutcome {
    /// "6 pods run, 2-2-2", "The drain of zone-b is stuck".
    pub headline: String,
    pub is_trouble: bool,
}

/// The resources that the scenario uses enough to draw them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Features {
    pub gpus: bool,
    pub cpu: bool,
    /// Pods that work in groups, or jobs in queues.
    pub groups: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group {
    pub place: Place,
    /// "zone-a", or "no zone label".
    pub title: String,
    /// The short name of the key: "zone", "rack".
    pub level: String,
    /// The region of a zone.
    pub region: Option<String>,
    /// A `-l` argument that selects the group's nodes.
    pub selector: String,
    /// Without those that have not registered. 0 for a vacant place, which the scheduler cannot see.
    pub node_count: u32,
    pub fleet: FleetView,
    pub failed_nodes: u32,
    pub pod_count: u32,
    /// One for each constraint that spreads over this group's key.
    pub domains: Vec<Domain>,
    /// Only where `nodes` are its members.
    pub pod_groups: Vec<PodGroupView>,
    pub groups: Vec<Group>,
    pub nodes: Vec<NodeView>,
    /// Too large to draw: until it is unfolded, its only member is the node that the step is about.
    pub folded: bool,
    /// Where not all nodes are drawn: the pods on each, or `None` for one that is down.
    pub heat: Vec<Option<u32>>,
    /// Present when `groups` or `nodes` holds only some of the members.
    pub page: Option<Page>,
}

impl Group {
    /// It has no node, and none is on its way.
    pub fn is_vacant(&self) -> bool {
        self.node_count == 0 && self.fleet.nodes == 0
    }

    /// Its autoscaled nodes, and what they cost.
    pub fn fleet_summary(&self) -> Option<String> {
        match self.place.0.is_empty() {
            true => self.fleet.labelled_summary(self.node_count),
            false => self.fleet.summary(self.node_count),
        }
    }

    /// The nodes that are drawn, at any depth.
    pub fn all_nodes(&self) -> Vec<&NodeView> {
        self.nodes.iter().chain(self.groups.iter().flat_map(Self::all_nodes)).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Page {
    /// From 0.
    pub number: u32,
    /// The members on it, from 0 and without `end`.
    pub start: u32,
    pub end: u32,
    pub total: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NodeView {
    pub name: String,
    /// "H100", "A100" or "CPU".
    pub model: String,
    pub gpus: Usage,
    /// Empty if it has too many GPUs to draw each.
    pub gpu_cells: Vec<GpuCell>,
    /// A group that has pods here.
    pub outline: Option<PodGroupView>,
    pub cpu_millis: Usage,
    pub memory_bytes: Usage,
    /// As kubectl writes them: `key=value:Effect`.
    pub taints: Vec<String>,
    pub cordoned: bool,
    pub health: Health,
    pub machine: Option<MachineView>,
    /// "held for pod 3": the pods that have preempted others here, and wait for their room.
    pub held: Option<String>,
    pub pods: PodList,
    /// One for each constraint whose domains are single nodes.
    pub domains: Vec<Domain>,
    /// Why constraints leave this node and its pods out of their counts.
    pub uncounted: Vec<Uncounted>,
    /// Present when a pod is being placed, or a Pending one explained.
    pub verdict: Option<NodeVerdict>,
}

impl NodeView {
    pub fn arrival(&self) -> Option<Arrival> {
        self.machine.as_ref()?.arrival
    }

    pub fn is_launched(&self) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.is_launched)
    }

    pub fn is_leaving(&self) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.is_leaving)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub used: i64,
    pub total: i64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Health {
    #[default]
    Ready,
    /// Down, but the control plane has not noticed yet.
    Silent,
    NotReady,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Uncounted {
    /// An index into `Frame::constraints`.
    pub constraint: u32,
    /// "not counted by the zone constraint: it has no zone label".
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NodeVerdict {
    /// `short` is a few words ("zone skew") and `detail` a sentence.
    Rejected { short: String, detail: String },
    /// `total` is absent when this is the only node left, because then nothing is scored.
    Feasible { total: Option<i64>, tied: bool, chosen: bool },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PodList {
    pub shown: Vec<PodView>,
    /// Pods left out, for room or because their workload is folded.
    pub more: u32,
}

impl PodList {
    pub fn total(&self) -> u32 {
        self.shown.len() as u32 + self.more
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodView {
    /// `namespace/name`.
    pub id: String,
    pub name: String,
    pub namespace: String,
    /// Its number within the workload.
    pub badge: String,
    /// A `WorkloadView::id`.
    pub workload: u32,
    pub state: PodState,
    /// It terminates to make room for a pod of higher priority.
    pub is_preempted: bool,
    pub revision: Option<PodRevision>,
    pub labels: Vec<(String, String)>,
    /// The counts that include this pod.
    pub counted_in: Vec<DomainId>,
    /// The step is about this pod, or the user asked about it.
    pub in_focus: bool,
    /// Names it in a `Pin`. Absent for pods that are not part of the start.
    pub pin_name: Option<String>,
    pub pinned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PodState {
    Waiting,
    Pending,
    Starting,
    Running,
    Unready,
    Terminating,
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PodRevision {
    pub number: u32,
    /// A newer revision exists.
    pub old: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorkloadView {
    /// Counts from 0 and is the same at every step, so it can choose a colour.
    pub id: u32,
    /// "Deployment", "StatefulSet", "Pod"...
    pub kind: String,
    pub name: String,
    pub namespace: String,
    pub replicas: u32,
    pub available: u32,
    pub pending: u32,
    /// The pods that have a node, while the first placement is under way and none has started.
    pub placed: Option<u32>,
    /// Names it in a command: `deployment/web -n shop`. Absent for bare pods.
    pub target: Option<String>,
    pub can_scale: bool,
    pub can_roll: bool,
    /// Container names with their images.
    pub images: Vec<(String, String)>,
    /// "rolling out: 2 of 6 updated".
    pub rollout: Option<String>,
    /// For a StatefulSet: whether more than half of its replicas are Ready.
    pub majority_up: Option<bool>,
    /// Its pods are left out of the picture.
    pub folded: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BudgetView {
    pub name: String,
    pub namespace: String,
    /// "minAvailable 4".
    pub constraint: String,
    pub healthy: u32,
    pub needed: u32,
    pub allowed_disruptions: u32,
}
