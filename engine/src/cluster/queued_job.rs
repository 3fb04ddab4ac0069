//! The jobs that Kueue holds or has admitted. Upstream calls each a Workload.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Cluster, NodeId, PodClass, PodId, WorkloadId};
use crate::model::{Amounts, Labels, PodSpec, ResourceFlavor, Text, Topology, keys};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct JobKey {
    pub workload: WorkloadId,
    /// For a workload whose groups are admitted one by one.
    pub group: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QueuedJob {
    pub name: Text,
    pub local_queue: Text,
    pub priority: i32,
    /// When it entered the queue. An eviction keeps it.
    pub submitted: i64,
    pub pod_sets: Vec<QueuedPodSet>,
    pub state: QueueState,
}

#[derive(Clone, Debug, PartialEq)]
pub struct QueuedPodSet {
    /// Its template's name.
    pub template: Text,
    pub count: u32,
    pub spec: Rc<PodSpec>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum QueueState {
    Untried,
    Waiting(Wait),
    Admitted(JobAdmission),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wait {
    pub cause: WaitCause,
    /// To follow the job's name: "needs 3 free nodes in one rack; the best has 2".
    pub reason: String,
    /// Of the condition QuotaReserved. Kueue gives none to a job that it has not tried.
    pub message: Option<String>,
    pub shortfall: Option<Shortfall>,
}

/// In kebab-case it is a waiting job's `cause` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum WaitCause {
    Quota,
    /// Enough is free in all, but not where one job can use it.
    Fragmentation,
    Capacity,
    /// It stands behind a job that does not fit, under StrictFIFO.
    Order,
    /// The queue or its flavors cannot take it, however empty they are.
    Configuration,
}

/// The room that a pod set found, which was too little.
#[derive(Clone, Debug, PartialEq)]
pub struct Shortfall {
    pub set: QueuedPodSet,
    /// The roomiest first.
    pub domains: Vec<DomainRoom>,
    /// The nodes of the best domain that have room, with the pods that each could take.
    pub usable: Vec<(NodeId, u32)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DomainRoom {
    /// The key of its level, and its value there.
    pub level: Text,
    pub name: Text,
    /// The nodes that count in it.
    pub nodes: Vec<NodeId>,
    /// In pods of the set.
    pub room: u64,
    pub assigned: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct JobAdmission {
    pub cluster_queue: Text,
    /// One for each pod set.
    pub assignments: Vec<Assignment>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assignment {
    /// One for each resource group that the pods draw on.
    pub flavors: Vec<FlavorUse>,
    /// In path order. Empty without a topology.
    pub places: Vec<PodPlace>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FlavorUse {
    pub flavor: Rc<ResourceFlavor>,
    pub topology: Option<Rc<Topology>>,
    pub usage: Amounts,
}

/// A lowest domain, and how many pods go there.
#[derive(Clone, Debug, PartialEq)]
pub struct PodPlace {
    pub path: Vec<Text>,
    /// Present if the lowest level is the hostname.
    pub node: Option<NodeId>,
    pub count: u32,
}

impl QueuedJob {
    pub fn admission(&self) -> Option<&JobAdmission> {
        if let QueueState::Admitted(admission) = &self.state { Some(admission) } else { None }
    }

    pub fn wait(&self) -> Option<&Wait> {
        if let QueueState::Waiting(wait) = &self.state { Some(wait) } else { None }
    }

    /// A sentence, once it has been tried.
    pub fn why_it_waits(&self) -> Option<String> {
        Some(format!("{} {}.", self.name, self.wait()?.reason))
    }

    pub fn pod_count(&self) -> u32 {
        self.pod_sets.iter().map(|set| set.count).sum()
    }
}

impl QueuedPodSet {
    pub fn name(&self) -> &str {
        if self.template.is_empty() { "main" } else { &self.template }
    }

    /// What each pod takes, its one of `pods` included.
    pub fn requests(&self) -> Amounts {
        let all = self.spec.requests.real.iter().chain([(keys::PODS, 1)]);
        all.map(|(name, amount)| (name.into(), amount)).collect()
    }
}

impl WaitCause {
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Quota => "Quota holds it, whatever room the nodes have.",
            Self::Fragmentation => {
                "Fragmentation holds it: it has quota, and enough is free in all, but not in the right places."
            }
            Self::Capacity => {
                "Room holds it: it has quota, but too little is free on the nodes that it may use."
            }
            Self::Order => "No job passes one that does not fit.",
            Self::Configuration => "Free quota or room would not let it in.",
        }
    }
}

impl Wait {
    pub fn new(cause: WaitCause, reason: impl Into<String>, message: Option<String>) -> Self {
        Self { cause, reason: reason.into(), message, shortfall: None }
    }
}

impl Assignment {
    /// The flavor that places the pods.
    pub fn topology(&self) -> Option<(&ResourceFlavor, &Topology)> {
        self.flavors.iter().find_map(|used| Some((&*used.flavor, used.topology.as_deref()?)))
    }

    /// Each place with the node selector that leads to it.
    pub fn selectors(&self) -> impl Iterator<Item = (Labels, &PodPlace)> {
        let topology = self.topology();
        let places = self.places.iter();
        places.filter_map(move |place| Some((topology?.1.selector_of(&place.path), place)))
    }
}

impl Cluster {
    pub fn queued_jobs_of(
        &self,
        workload: WorkloadId,
    ) -> impl Iterator<Item = (JobKey, &Rc<QueuedJob>)> {
        let from = self.queued_jobs.range(JobKey { workload, group: None }..);
        from.map(|(key, job)| (*key, job)).take_while(move |(key, _)| key.workload == workload)
    }

    pub fn is_queued(&self, workload: WorkloadId) -> bool {
        self.queued_jobs_of(workload).next().is_some()
    }

    /// Whether Kueue keeps the workload from having pods.
    pub fn is_suspended(&self, workload: WorkloadId) -> bool {
        let job = self.queued_jobs.get(&JobKey { workload, group: None });
        job.is_some_and(|job| job.admission().is_none())
    }

    /// Kueue counts such pods by their assignments, and not by where they run.
    pub fn is_placed_by_kueue(&self, class: &PodClass) -> bool {
        class.spec.topology_request.is_some() && self.is_queued(class.workload)
    }

    /// In the order in which Kueue tries them: by priority, then age, then place in the input.
    pub fn waiting_jobs(&self) -> Vec<(JobKey, &Rc<QueuedJob>)> {
        let all = self.queued_jobs.iter().map(|(key, job)| (*key, job));
        let mut waiting: Vec<_> = all.filter(|(_, job)| job.admission().is_none()).collect();
        waiting.sort_by_key(|(key, job)| {
            let created = self.workloads[key.workload].spec.queueing.created;
            (Reverse(job.priority), created.unwrap_or(i64::MAX), job.submitted)
        });
        waiting
    }

    pub fn job_key(&self, pod: PodId) -> JobKey {
        let workload = self.pods[pod].facts.workload;
        let is_by_group = self.workloads[workload].spec.kind.facts().scales_by_group;
        let group = is_by_group.then(|| self.group_of(pod)).flatten();
        JobKey { workload, group: group.map(|key| key.replica) }
    }

    /// Whether the pod is gated because its group is not admitted.
    pub fn is_held_by_kueue(&self, pod: PodId) -> bool {
        self.is_queued(self.pods[pod].facts.workload)
            && self.queued_jobs.get(&self.job_key(pod)).is_some_and(|job| job.admission().is_none())
    }

    /// The pods of each of a workload's jobs that are neither gone nor finished.
    pub fn pods_by_job(&self, workload: WorkloadId) -> BTreeMap<JobKey, Vec<PodId>> {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        for &pod in &self.workloads[workload].pods {
            let status = &self.pods[pod].status;
            if !status.gone && !status.phase.is_finished() {
                found.entry(self.job_key(pod)).or_default().push(pod);
            }
        }
        found
    }

    /// Those of `pods` that are made from the set's template.
    pub fn pods_of_set(&self, pods: &[PodId], set: &QueuedPodSet) -> Vec<PodId> {
        pods.iter().copied().filter(|pod| self.role_name(*pod) == set.template).collect()
    }
}
