//! Jobs, whose pods never finish here. A CronJob is one Job.

use std::collections::BTreeSet;

use super::ControlPlane;
use super::timers::Timer;
use crate::cluster::WorkloadId;
use crate::model::keys;

/// A lost pod counts as a failure, and the first is replaced after this long.
const BACK_OFF_MS: i64 = 10_000;

#[derive(Clone, Default)]
pub struct Memory {
    started: BTreeSet<WorkloadId>,
    backing_off: BTreeSet<WorkloadId>,
}

impl ControlPlane {
    pub(super) fn sync_job(&mut self, id: WorkloadId) {
        let live = &self.cluster.workloads[id];
        if self.jobs.started.insert(id) {
            self.create_job_pods(id, "The Job makes as many pods as its parallelism asks for.");
        } else if live.counts.active < live.spec.replicas
            && live.spec.template.refusal.is_none()
            && self.jobs.backing_off.insert(id)
        {
            self.after(BACK_OFF_MS, Timer::JobRetries, id.0);
        }
    }

    pub(super) fn retry_job(&mut self, due: i64, id: WorkloadId) {
        self.jobs.backing_off.remove(&id);
        self.set_clock(due);
        self.create_job_pods(
            id,
            "The Job counts a lost pod as failed, and replaces it after a back-off.",
        );
    }

    fn create_job_pods(&mut self, id: WorkloadId, summary: &str) {
        let revision = self.roll_to_template(id);
        let live = &self.cluster.workloads[id];
        let missing = live.spec.replicas.saturating_sub(live.counts.active);
        let pods = if live.spec.indexed {
            let index_of = |pod| {
                self.cluster.class_of(pod).labels.get(keys::COMPLETION_INDEX)?.parse::<u32>().ok()
            };
            let taken: BTreeSet<_> = self.cluster.active(&live.pods).filter_map(index_of).collect();
            let free = (0..).filter(|index| !taken.contains(index)).take(missing as usize);
            let create = |index: u32| {
                let class = self.class_from(revision, Vec::new(), &|labels, _| {
                    labels.set(keys::COMPLETION_INDEX, index.to_string())
                });
                self.create_replica(revision, class, None)
            };
            free.map_while(create).collect()
        } else {
            self.create_replicas(revision, missing)
        };
        self.tell_of_creation(id, pods, summary.into());
    }
}
