//! Nodes and pods as they are drawn.

use rustc_hash::{FxHashMap, FxHashSet};

use super::constraints::{ConstraintTable, constraint_tables};
use super::decision::Decision;
use super::fleet::machine;
use super::gpus::GpuPicture;
use crate::cluster::{Cluster, NodeId, NodeStage, PodId, PodOrigin, WorkloadId};
use crate::model::{Node, Phase, keys, words};
use crate::scheduler::NodeResult;
use crate::simulation::Run;
use crate::view::{
    DomainId, Health, NodeVerdict, NodeView, PodList, PodRevision, PodState, PodView, Uncounted,
    Usage,
};

/// With more nodes, or with more than `FEW_NODES` and more pods, a cluster is drawn as heat maps.
const MOST_NODES: usize = 120;
const FEW_NODES: usize = 36;
const MOST_PODS: usize = 1000;
const MOST_ON_A_NODE: usize = 40;
const MOST_IN_THE_TRAY: usize = 60;
/// Where the tray cannot hold them all, a few stand for the rest.
const SAMPLE_IN_THE_TRAY: usize = 6;

pub struct Picture<'a> {
    pub cluster: &'a Cluster,
    pub constraints: Vec<ConstraintTable<'a>>,
    /// Judged by the end of the run, so that the picture keeps its form from step to step.
    pub is_large: bool,
    pub gpus: GpuPicture<'a>,
    decision: Option<&'a Decision>,
    verdicts: FxHashMap<NodeId, &'a NodeResult>,
    in_focus: FxHashSet<PodId>,
    /// In a dump, the workload that is drawn while the others are folded.
    shown_alone: Option<WorkloadId>,
    /// The first placement does not show pods starting, since it has no steps for that.
    shows_starting: bool,
}

impl<'a> Picture<'a> {
    pub fn new(
        run: &Run,
        cluster: &'a Cluster,
        step: u32,
        decision: Option<&'a Decision>,
        in_focus: Option<&Vec<PodId>>,
        shown_alone: Option<WorkloadId>,
    ) -> Self {
        let judged = decision
            .filter(|decision| decision.pod.is_some())
            .into_iter()
            .flat_map(|decision| &decision.explanation.verdicts);
        let last = run.cluster();
        let pods = shown_alone.map_or(last.pods.len(), |alone| last.workloads[alone].pods.len());
        Self {
            cluster,
            is_large: last.nodes.len() > if pods > MOST_PODS { FEW_NODES } else { MOST_NODES },
            constraints: decision.map(constraint_tables).unwrap_or_default(),
            gpus: GpuPicture::new(cluster),
            decision,
            verdicts: judged.map(|(node, verdict)| (*node, verdict)).collect(),
            in_focus: in_focus.into_iter().flatten().copied().collect(),
            shown_alone,
            shows_starting: step > run.placement_steps,
        }
    }

    pub fn is_folded(&self, workload: WorkloadId) -> bool {
        let is_explained =
            self.decision.is_some_and(|decision| decision.plan.class.workload == workload);
        self.shown_alone.is_some_and(|shown| shown != workload) && !is_explained
    }

    /// The node that the step is about.
    pub fn focus_node(&self) -> Option<NodeId> {
        self.cluster.pods[*self.in_focus.iter().min()?].status.node
    }

    /// How many pods of the workloads on show a node has, unless it is down.
    pub fn heat(&self, node: NodeId) -> Option<u32> {
        let live = &self.cluster.nodes[node];
        let is_shown = |pod: &&PodId| !self.is_folded(self.cluster.pods[**pod].facts.workload);
        let pods = match self.shown_alone {
            Some(_) => live.pods.iter().filter(is_shown).count(),
            None => live.pods.len(),
        };
        (!live.has_failed()).then_some(pods as u32)
    }

    pub fn heat_range(&self) -> Option<[u32; 2]> {
        let nodes = self.is_large.then_some(&self.cluster.node_order)?;
        let each = nodes.iter().filter_map(|node| self.heat(*node)).map(|pods| [pods, pods]);
        each.reduce(|[fewest, most], [pods, _]| [fewest.min(pods), most.max(pods)])
    }

    /// The Pending pods and the waiting ones.
    pub fn tray(&self) -> (PodList, PodList) {
        let unplaced = self
            .cluster
            .present_pods()
            .filter(|(id, pod)| pod.status.awaits_node() && !self.cluster.is_held_by_kueue(*id))
            .map(|(id, _)| id);
        let (pending, mut waiting): (Vec<_>, Vec<_>) =
            unplaced.partition(|pod| self.state(*pod) == PodState::Pending);
        waiting.sort_by_key(|pod| {
            (
                std::cmp::Reverse(self.cluster.class_of(*pod).priority),
                self.cluster.pods[*pod].facts.lines.spec.start,
            )
        });
        let shelf = |pods: &[PodId]| {
            let most = if pods.len() > MOST_IN_THE_TRAY { SAMPLE_IN_THE_TRAY } else { pods.len() };
            self.list(pods, most, |_| true)
        };
        (shelf(&pending), shelf(&waiting))
    }

    fn list(&self, pods: &[PodId], most: usize, is_drawn: impl Fn(PodId) -> bool) -> PodList {
        let drawn = pods.iter().copied().filter(|pod| is_drawn(*pod)).enumerate();
        let mut extra_room = most;
        let kept = drawn.filter(|(index, pod)| {
            *index < most
                || self.in_focus.contains(pod)
                    && extra_room.checked_sub(1).map(|left| extra_room = left).is_some()
        });
        let shown: Vec<_> = kept.map(|(_, pod)| self.pod(pod)).collect();
        PodList { more: (pods.len() - shown.len()) as u32, shown }
    }

    pub fn node(&self, id: NodeId) -> NodeView {
        let live = &self.cluster.nodes[id];
        let usage = |name| Usage {
            used: live.load.requested.get(name),
            total: live.node.allocatable.get(name),
        };
        let is_drawn = |pod: PodId| {
            !self.is_folded(self.cluster.pods[pod].facts.workload)
                || !self.counted_in(pod).is_empty()
        };
        let nominated: Vec<_> =
            self.cluster.nominations.on(id).map(|pod| self.cluster.pod_title(pod)).collect();
        let is_arriving = self.cluster.fleet.arriving.contains(&id);
        let constraints = if live.exists { &self.constraints[..] } else { &[] };
        let uncounted = (0..).zip(constraints).filter_map(|(constraint, table)| {
            Some(Uncounted { constraint, reason: table.why_uncounted(id)? })
        });
        NodeView {
            name: live.node.name.to_string(),
            model: model_of(&live.node),
            gpus: usage(keys::GPU),
            gpu_cells: self.gpus.cells(id),
            outline: self.gpus.groups_on(&[id]).into_iter().next(),
            cpu_millis: usage(keys::CPU),
            memory_bytes: usage(keys::MEMORY),
            // The taint of a cordon, or of a node that comes or goes, would say the same twice.
            taints: (live.node.taints.iter().filter(|_| live.stage != NodeStage::Leaving))
                .filter(|taint| !is_arriving || taint.key != keys::NOT_READY)
                .filter(|taint| !live.node.unschedulable || taint.key != keys::UNSCHEDULABLE)
                .map(ToString::to_string)
                .collect(),
            cordoned: live.node.unschedulable,
            health: match (live.node.ready || is_arriving, live.down) {
                (false, _) => Health::NotReady,
                (true, true) => Health::Silent,
                (true, false) => Health::Ready,
            },
            machine: machine(self.cluster, id),
            held: (!nominated.is_empty()).then(|| format!("held for {}", words::list(nominated))),
            pods: self.list(&live.pods, MOST_ON_A_NODE, is_drawn),
            domains: constraints
                .iter()
                .filter(|table| table.constraint.spec.key == keys::HOSTNAME)
                .filter_map(|table| table.domain_at(id))
                .collect(),
            uncounted: uncounted.collect(),
            verdict: self.verdict(id),
        }
    }

    fn verdict(&self, id: NodeId) -> Option<NodeVerdict> {
        let Decision { cluster, plan, explanation, chosen, .. } = self.decision?;
        Some(match self.verdicts.get(&id)? {
            NodeResult::Feasible(scores) => NodeVerdict::Feasible {
                total: (!scores.is_empty()).then(|| scores.iter().sum()),
                tied: explanation.best.len() > 1 && explanation.best.contains(&id),
                chosen: *chosen == Some(id),
            },
            NodeResult::Rejected(why) => NodeVerdict::Rejected {
                short: why.short(plan),
                detail: format!("{} {}.", cluster.node_name(id), why.predicate(cluster, plan, id)),
            },
            NodeResult::Untried(reason) => NodeVerdict::Rejected {
                short: "not tried".into(),
                detail: format!("{} was not tried: {reason}.", cluster.node_name(id)),
            },
        })
    }

    fn state(&self, pod: PodId) -> PodState {
        let (status, origin) = (self.cluster.pods[pod].status, self.cluster.pods[pod].facts.origin);
        let is_stalled = |node: NodeId| {
            self.cluster.nodes[node].down
                || self.cluster.cannot_start(pod)
                || origin == PodOrigin::Input && status.decided_at == 0
        };
        match status.node {
            _ if status.phase.is_finished() => PodState::Finished,
            _ if status.terminating => PodState::Terminating,
            None if status.attempts > 0 || !self.cluster.class_of(pod).spec.gates.is_empty() => {
                PodState::Pending
            }
            None => PodState::Waiting,
            Some(_) if status.is_ready() => PodState::Running,
            Some(node) if status.phase == Phase::Running || is_stalled(node) => PodState::Unready,
            Some(_) if self.shows_starting => PodState::Starting,
            Some(_) => PodState::Running,
        }
    }

    /// The pod being placed is in no count yet.
    fn counted_in(&self, pod: PodId) -> Vec<DomainId> {
        let is_incoming = self.decision.is_some_and(|decision| decision.pod == Some(pod));
        let Some(at) = self.cluster.pods[pod].status.presence().filter(|_| !is_incoming) else {
            return Vec::new();
        };
        let counting = self.constraints.iter().filter(|table| {
            table.constraint.has_key(at.node)
                && table.constraint.domain_counts.includes(self.cluster, at)
        });
        counting.map(|table| table.id_at(at.node)).collect()
    }

    fn pod(&self, id: PodId) -> PodView {
        let (cluster, class) = (self.cluster, self.cluster.class_of(id));
        let (facts, owner) = (&cluster.pods[id].facts, &cluster.workloads[class.workload]);
        let revision = facts.revision.filter(|_| owner.spec.kind.replaces_pods());
        PodView {
            id: cluster.pod_key(id),
            name: facts.name.to_string(),
            namespace: class.namespace.to_string(),
            badge: facts.number.to_string(),
            workload: facts.workload.0,
            state: self.state(id),
            is_preempted: cluster.nominations.is_victim(id),
            revision: revision.map(|own| PodRevision {
                number: cluster.revisions[own].number,
                old: cluster.is_outdated(own),
            }),
            labels: class.labels.to_pairs(),
            counted_in: self.counted_in(id),
            in_focus: self.in_focus.contains(&id),
            pin_name: cluster.pin_name(id),
            pinned: cluster.pods[id].status.pinned,
        }
    }
}

/// The GPU's short name, from a product label such as NVIDIA-H100-80GB-HBM3.
fn model_of(node: &Node) -> String {
    let is_model = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word.contains(|c: char| c.is_ascii_digit())
    };
    let named = node
        .labels
        .get(keys::GPU_PRODUCT)
        .and_then(|product| product.split(['-', '_']).find(is_model));
    if node.allocatable.get(keys::GPU) > 0 { named.unwrap_or("GPU") } else { "CPU" }
        .to_ascii_uppercase()
}
