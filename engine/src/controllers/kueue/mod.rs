//! Kueue: a job waits in a queue until all its pods have quota and, under a topology, room.

mod adoption;
mod assumed_topology;
mod best_fit;
mod flavors;
mod jobs;
mod node_failure;
mod queues;
mod room;
mod snapshot;
mod steps;
mod ungater;
mod watch;

pub use assumed_topology::AssumedTopologies;
pub use steps::waiting as waiting_step;

use std::mem::take;
use std::rc::Rc;

use super::{Context, Controller, Notification};
use crate::cluster::{Cluster, JobKey, QueueState, QueuedJob, Wait, WaitCause, WorkloadId};
use crate::model::Text;
use flavors::Fit;
use snapshot::Snapshot;
use watch::Watch;

/// Mirrors Kueue's `Scheduler.schedule`, with one job in each cycle.
#[derive(Clone, Default)]
pub struct Kueue {
    /// The jobs that this round has yet to try, last first.
    round: Vec<JobKey>,
    /// Those that it has tried in vain, each with its ClusterQueue.
    misfits: Vec<(Text, JobKey)>,
    snapshot: Option<Snapshot>,
    watch: Watch,
}

impl Controller for Kueue {
    fn before_sync(&mut self, context: &mut Context, id: WorkloadId) {
        if self.watch.workload(&context.cluster, id) && jobs::reconcile(context, id) {
            self.watch.touched.insert(id);
            self.watch.wake();
        }
    }

    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        self.watch.notification(&context.cluster, notification);
    }

    fn on_idle(&mut self, context: &mut Context) -> bool {
        if context.cluster.queued_jobs.is_empty() {
            return false;
        }
        self.watch.objects(&context.cluster);
        if self.tend_admitted_jobs(context) {
            return true;
        }
        context.open_step = None;
        self.try_next(context)
    }

    /// Later pods may have taken the room that a waiting job found. Kueue does not look again, so
    /// its message stays, but the reason is about the cluster as it is now.
    fn conclude(&mut self, context: &mut Context) {
        context.open_step = None;
        self.misfits.clear();
        for key in waiting_keys(&context.cluster) {
            let job = context.cluster.queued_jobs[&key].clone();
            if let (Some(old), Err(new)) = (job.wait(), self.judge(context, key)) {
                let wait = Wait { message: old.message.clone(), ..*new };
                if wait != *old {
                    set_state(context, key, QueueState::Waiting(wait));
                }
            }
        }
    }
}

impl Kueue {
    /// Looks after the jobs whose pods or nodes have changed. Returns whether it did anything.
    fn tend_admitted_jobs(&mut self, context: &mut Context) -> bool {
        if take(&mut self.watch.nodes_changed) {
            self.watch.touched.extend(context.cluster.queued_jobs.keys().map(|key| key.workload));
        }
        while let Some(workload) = self.watch.touched.pop_first() {
            let (pods, events) = (context.cluster.pods_by_job(workload), context.events.len());
            let jobs =
                context.cluster.queued_jobs_of(workload).map(|(key, job)| (key, job.clone()));
            for (key, before) in jobs.collect::<Vec<_>>() {
                let pods = pods.get(&key).map_or(&[][..], Vec::as_slice);
                node_failure::check(context, key, pods);
                if !Rc::ptr_eq(&before, &context.cluster.queued_jobs[&key]) {
                    self.watch.wake();
                }
                ungater::ungate(context, key, pods);
            }
            if context.events.len() > events {
                return true;
            }
        }
        false
    }

    fn try_next(&mut self, context: &mut Context) -> bool {
        if take(&mut self.watch.may_fit) {
            self.round = waiting_keys(&context.cluster);
            self.round.reverse();
            self.misfits.clear();
        }
        let Some(key) = self.round.pop() else { return false };
        match self.judge(context, key) {
            Ok(fit) => self.admit(context, key, fit),
            Err(wait) => keep_waiting(context, key, *wait),
        }
        true
    }

    fn judge(&mut self, context: &mut Context, key: JobKey) -> Result<Fit, Box<Wait>> {
        let cluster = &context.cluster;
        let job = &cluster.queued_jobs[&key];
        let queue = queues::resolve(cluster, key, job, &mut context.assumed_topologies)?;
        let ahead = self.misfits.iter().filter(|(name, _)| *name == queue.name);
        for other in ahead.map(|(_, other)| &cluster.queued_jobs[other]) {
            if queue.is_strict_fifo {
                let reason = format!("stands behind {}, and its queue is StrictFIFO", other.name);
                return Err(Wait::new(WaitCause::Order, reason, None).into());
            }
            let is_twin = other.priority == job.priority && other.pod_sets == job.pod_sets;
            if let Some(wait) = other.wait().filter(|_| is_twin) {
                return Err(Wait { message: None, ..wait.clone() }.into());
            }
        }
        if take(&mut self.watch.is_stale) {
            self.snapshot = None;
        }
        let snapshot = self.snapshot.get_or_insert_with(|| Snapshot::of(cluster));
        flavors::assign(cluster, snapshot, &queue, job)
            .inspect_err(|_| self.misfits.push((queue.name.clone(), key)))
    }

    fn admit(&mut self, context: &mut Context, key: JobKey, fit: Fit) {
        let job = context.cluster.queued_jobs[&key].clone();
        let step = steps::admitted(key, &job, &fit);
        if let Some(snapshot) = &mut self.snapshot {
            snapshot.add(&job, &fit.admission);
        }
        set_state(context, key, QueueState::Admitted(fit.admission));
        context.record_step(step);
        context.open_step = Some((key.workload, context.steps.len()));
        self.watch.touched.insert(key.workload);
        context.dirty.insert(key.workload);
    }
}

fn waiting_keys(cluster: &Cluster) -> Vec<JobKey> {
    cluster.waiting_jobs().into_iter().map(|(key, _)| key).collect()
}

fn set_state(context: &mut Context, key: JobKey, state: QueueState) {
    let job = QueuedJob { state, ..(*context.cluster.queued_jobs[&key]).clone() };
    context.set_queued_job(key, Some(job));
}

/// A try that fails for the same cause as the last one makes no step.
fn keep_waiting(context: &mut Context, key: JobKey, wait: Wait) {
    let job = context.cluster.queued_jobs[&key].clone();
    let is_news = job.wait().is_none_or(|old| old.cause != wait.cause);
    let step = is_news.then(|| steps::waiting(key, &job, &wait));
    if job.wait() != Some(&wait) {
        set_state(context, key, QueueState::Waiting(wait));
    }
    if let Some(step) = step {
        context.record_step(step);
    }
}
