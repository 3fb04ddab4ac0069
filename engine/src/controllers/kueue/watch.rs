//! What has changed since Kueue last looked.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::cluster::{Cluster, Id, LiveWorkload, QueuedJob, WorkloadId};
use crate::controllers::Notification;
use crate::model::{ReferencedObjects, Workload};

#[derive(Clone, Default)]
pub struct Watch {
    /// Queued workloads that have gained or lost a pod.
    pub touched: BTreeSet<WorkloadId>,
    pub nodes_changed: bool,
    /// The room on nodes, or the use of quota, has changed other than by an admission.
    pub is_stale: bool,
    /// A waiting job is worth another try.
    pub may_fit: bool,
    /// By workload.
    seen: Vec<Option<Seen>>,
    objects: Rc<ReferencedObjects>,
}

#[derive(Clone)]
struct Seen {
    spec: Rc<Workload>,
    has_failure: bool,
    pods: PodTally,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct PodTally {
    active: usize,
    terminating: usize,
    /// Gone or finished. It never falls.
    ended: usize,
}

impl Seen {
    fn of(live: &LiveWorkload) -> Self {
        let (active, terminating) = (live.counts.active as usize, live.counts.terminating as usize);
        let pods = PodTally { active, terminating, ended: live.pods.len() - active - terminating };
        Self { spec: live.spec.clone(), has_failure: live.failure.is_some(), pods }
    }
}

impl Watch {
    pub fn wake(&mut self) {
        (self.is_stale, self.may_fit) = (true, true);
    }

    /// Returns whether the workload may now have other jobs to queue.
    pub fn workload(&mut self, cluster: &Cluster, id: WorkloadId) -> bool {
        self.seen.resize(cluster.workloads.len(), None);
        let new = Seen::of(&cluster.workloads[id]);
        let old = self.seen[id.index()].replace(new.clone());
        let before = old.as_ref().map(|old| old.pods).unwrap_or_default();
        let is_changed = old.is_none_or(|old| {
            !Rc::ptr_eq(&old.spec, &new.spec) || old.has_failure != new.has_failure
        });
        if before == new.pods || cluster.queued_jobs.is_empty() {
            return is_changed;
        }
        if !cluster.queued_jobs_of(id).any(|(_, job)| holds_room_by_assignment(job)) {
            self.is_stale = true;
            self.may_fit |= new.pods.ended > before.ended;
        }
        let is_queued = cluster.is_queued(id);
        self.touched.extend(is_queued.then_some(id));
        // Groups that are admitted one by one come and go with their pods.
        is_changed || is_queued && new.spec.kind.facts().scales_by_group
    }

    pub fn notification(&mut self, cluster: &Cluster, notification: &Notification) {
        match notification {
            _ if cluster.queued_jobs.is_empty() => {}
            Notification::NodeSet { .. } | Notification::NodeDeleted(_) => {
                self.nodes_changed = true;
                self.wake();
            }
            Notification::PodBound(pod, _) => {
                self.is_stale |= !cluster.is_placed_by_kueue(cluster.class_of(*pod));
            }
            _ => {}
        }
    }

    /// Queues, flavors and namespaces may have been applied.
    pub fn objects(&mut self, cluster: &Cluster) {
        if !Rc::ptr_eq(&self.objects, &cluster.referenced) {
            self.objects = cluster.referenced.clone();
            self.wake();
        }
    }
}

fn holds_room_by_assignment(job: &QueuedJob) -> bool {
    job.admission().is_some_and(|own| own.assignments.iter().all(|set| set.topology().is_some()))
}
