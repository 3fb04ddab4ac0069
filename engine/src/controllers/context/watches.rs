//! Tells a controller which of a workload's pods have changed, so that it need not look at all.

use rustc_hash::FxHashMap;

use super::Context;
use crate::cluster::{Cluster, Event, PodId, WorkloadId};

#[derive(Clone, Default)]
pub struct PodWatches(FxHashMap<WorkloadId, Vec<PodId>>);

impl PodWatches {
    /// The cluster has applied the event.
    pub fn note(&mut self, cluster: &Cluster, event: &Event) {
        let pod = match event {
            _ if self.0.is_empty() => return,
            Event::PodCreated(..) => PodId(cluster.pods.next_id().0 - 1),
            Event::PodChanged(pod, _) => *pod,
            _ => return,
        };
        if let Some(changed) = self.0.get_mut(&cluster.pods[pod].facts.workload) {
            changed.push(pod);
        }
    }
}

impl Context {
    /// The workload's pods that exist. It starts `changed_pods` anew.
    pub fn list_and_watch_pods(&mut self, id: WorkloadId) -> Vec<PodId> {
        self.watches.0.insert(id, Vec::new());
        let pods = self.cluster.workloads[id].recent_pods().iter().copied();
        pods.filter(|pod| !self.cluster.pods[*pod].status.gone).collect()
    }

    /// Those that came, changed or went since the last call, each once.
    pub fn changed_pods(&mut self, id: WorkloadId) -> Vec<PodId> {
        let mut changed = self.watches.0.get_mut(&id).map(std::mem::take).unwrap_or_default();
        changed.sort_unstable();
        changed.dedup();
        changed
    }
}
