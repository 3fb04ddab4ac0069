//! Who holds each GPU, which free ones are stranded, and which pods belong together.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::cluster::{Cluster, LiveGroup, LiveNode, NodeId, PodId, WorkloadId};
use crate::model::{Text, keys};
use crate::view::{GpuCell, GpuSummary, PodGroupView};

/// A node with more GPUs gets a bar.
const MOST_CELLS: i64 = 8;
const MOST_LABELS: usize = 3;

pub struct GpuPicture<'a> {
    cluster: &'a Cluster,
    groups: Vec<PodGroup>,
    /// An index into `groups`.
    group_of: FxHashMap<PodId, usize>,
    stranding: Option<Stranding>,
}

struct PodGroup {
    name: Text,
    workload: WorkloadId,
    size: u32,
}

/// The first job that waits for room, with the GPUs that it could use on each node of its best domain.
struct Stranding {
    job: Text,
    usable: FxHashMap<NodeId, i64>,
}

impl<'a> GpuPicture<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        let (mut groups, mut group_of) = (Vec::new(), FxHashMap::default());
        for (group, pods) in cluster.workloads.iter().flat_map(|(id, _)| pod_groups(cluster, id)) {
            group_of.extend(cluster.active(&pods).map(|pod| (pod, groups.len())));
            groups.push(group);
        }
        Self { cluster, groups, group_of, stranding: stranding(cluster) }
    }

    pub fn cells(&self, id: NodeId) -> Vec<GpuCell> {
        let (cluster, live) = (self.cluster, &self.cluster.nodes[id]);
        let total = live.node.allocatable.get(keys::GPU);
        if !(1..=MOST_CELLS).contains(&total) {
            return Vec::new();
        }
        let used = live.pods.iter().flat_map(|&pod| {
            let class = cluster.class_of(pod);
            (0..class.spec.requests.real.get(keys::GPU)).map(move |_| GpuCell::Used {
                pod: cluster.pod_key(pod),
                workload: class.workload.0,
            })
        });
        let mut cells: Vec<_> = used.take(total as usize).collect();
        cells.resize((total - self.stranded(id)) as usize, GpuCell::Free);
        cells.resize(total as usize, GpuCell::Stranded);
        cells
    }

    fn stranded(&self, id: NodeId) -> i64 {
        let Some(stranding) = &self.stranding else { return 0 };
        (free_gpus(&self.cluster.nodes[id]) - stranding.usable.get(&id).unwrap_or(&0)).max(0)
    }

    /// The first few groups that have pods on these nodes, whole ones first.
    pub fn groups_on(&self, nodes: &[NodeId]) -> Vec<PodGroupView> {
        let mut counts = IndexMap::<usize, u32>::new();
        let pods = nodes.iter().flat_map(|node| &self.cluster.nodes[*node].pods);
        for index in pods.filter_map(|pod| self.group_of.get(pod)) {
            *counts.entry(*index).or_default() += 1;
        }
        let view = |(index, pods): (usize, u32)| {
            let PodGroup { name, workload, size } = &self.groups[index];
            let is_whole = pods >= *size;
            let label = if is_whole { name.to_string() } else { format!("{name} {pods}/{size}") };
            PodGroupView { label, workload: workload.0, is_whole }
        };
        let mut views: Vec<_> = counts.into_iter().map(view).collect();
        views.sort_by_key(|view| !view.is_whole);
        views.truncate(MOST_LABELS);
        views
    }

    pub fn summary(&self) -> GpuSummary {
        let sum = |of: &dyn Fn(NodeId, &LiveNode) -> i64| {
            self.cluster
                .live_nodes()
                .fold(0, |sum: i64, (id, live)| sum.saturating_add(of(id, live)))
        };
        let (used, free) =
            (sum(&|_, live| live.load.requested.get(keys::GPU)), sum(&|_, live| free_gpus(live)));
        let stranded = sum(&|id, _| self.stranded(id));
        let share = if stranded == free { "all".into() } else { stranded.to_string() };
        GpuSummary {
            totals: format!("GPUs: {used} used, {free} free"),
            stranded: (self.stranding.as_ref().filter(|_| stranded > 0))
                .map(|stranding| format!("{share} of them stranded for {}", stranding.job)),
        }
    }
}

/// A node that is not Ready, or is cordoned, offers none.
fn free_gpus(live: &LiveNode) -> i64 {
    let free =
        live.node.allocatable.get(keys::GPU).saturating_sub(live.load.requested.get(keys::GPU));
    if live.node.ready && !live.node.unschedulable { free.max(0) } else { 0 }
}

/// A queued job that has no groups of its own is one.
fn pod_groups(cluster: &Cluster, workload: WorkloadId) -> Vec<(PodGroup, Vec<PodId>)> {
    let (live, own) = (&cluster.workloads[workload], cluster.whole_groups(workload));
    if !own.is_empty() {
        let group =
            |own: LiveGroup| (PodGroup { name: own.name, workload, size: own.size }, own.pods);
        return own.into_iter().map(group).collect();
    }
    let jobs = cluster.queued_jobs_of(workload).filter(|(_, job)| job.pod_count() > 1);
    jobs.map(|(_, job)| {
        (PodGroup { name: job.name.clone(), workload, size: job.pod_count() }, live.pods.clone())
    })
    .collect()
}

fn stranding(cluster: &Cluster) -> Option<Stranding> {
    cluster.waiting_jobs().into_iter().find_map(|(_, job)| {
        let shortfall = job.wait()?.shortfall.as_ref()?;
        let each = shortfall.set.spec.requests.real.get(keys::GPU);
        // A topology without hosts has room only by domain, so no GPU can be named.
        let is_by_node = !shortfall.usable.is_empty() || shortfall.domains.first()?.room == 0;
        let usable = shortfall
            .usable
            .iter()
            .map(|(node, pods)| (*node, each.saturating_mul((*pods).into())));
        (each > 0 && is_by_node)
            .then(|| Stranding { job: job.name.clone(), usable: usable.collect() })
    })
}
