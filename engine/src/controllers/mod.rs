//! The control plane around the scheduler, on a virtual clock. Each controller is a file that adds
//! its methods to `ControlPlane`.

mod adoption;
mod daemon_set;
mod deployment;
mod descheduler;
mod drain;
mod eviction;
mod job;
mod kubelet;
mod node_lifecycle;
mod pods;
mod queue;
mod replica_set;
mod revisions;
mod stateful_set;
mod step;
mod taint_eviction;
mod timers;

pub use drain::DrainFlags;
pub use kubelet::Timing;
pub use step::*;

use std::collections::{BTreeMap, BTreeSet};

use crate::cluster::{Cluster, Event, WorkloadId};
use crate::manifest::limits;
use crate::model::{Diagnostic, Diagnostics, Kind, Text};
use crate::scheduler::Scheduler;

#[derive(Default)]
pub struct ControlPlane {
    pub cluster: Cluster,
    pub scheduler: Scheduler,
    pub events: Vec<Event>,
    /// The number of events that make up the starting state.
    pub start: usize,
    pub steps: Vec<Step>,
    pub diagnostics: Diagnostics,
    pub stage: Stage,
    seed: u64,
    timing: Timing,
    /// Node names by pin name.
    pins: BTreeMap<String, Text>,
    /// The workloads whose controllers have something to look at.
    dirty: BTreeSet<WorkloadId>,
    queue: queue::Queue,
    timers: timers::Timers,
    factory: pods::Factory,
    deployments: deployment::Memory,
    stateful_sets: stateful_set::Memory,
    jobs: job::Memory,
    lifecycle: node_lifecycle::Memory,
    taint_evictions: taint_eviction::Memory,
    drain: Option<drain::Drain>,
    /// Why the command under way cannot finish.
    stuck: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Stage {
    /// The input is being put in place, which makes no steps.
    #[default]
    Installing,
    /// Nothing is deleted until every pod of the start has been tried.
    FirstAttempts,
    Settling,
    Commands,
}

impl ControlPlane {
    pub fn new(seed: u64, timing: Timing, pins: BTreeMap<String, Text>) -> Self {
        Self { seed, timing, pins, ..Self::default() }
    }

    /// A copy of a quiet control plane, without its history.
    pub fn fork(&self) -> Self {
        Self {
            cluster: self.cluster.clone(),
            stage: self.stage,
            queue: self.queue.fork(),
            factory: self.factory.clone(),
            deployments: self.deployments.clone(),
            stateful_sets: self.stateful_sets.clone(),
            jobs: self.jobs.clone(),
            lifecycle: self.lifecycle.clone(),
            taint_evictions: self.taint_evictions.clone(),
            ..Self::new(self.seed, self.timing, BTreeMap::default())
        }
    }

    pub fn emit(&mut self, event: Event) {
        self.cluster.apply(&event, &mut |change| {
            self.scheduler.notice(change);
            self.queue.notice(change);
        });
        self.events.push(event);
    }

    pub fn set_clock(&mut self, now: i64) {
        if now > self.cluster.now {
            self.emit(Event::Clock(now));
        }
    }

    /// Ends the installation: controllers make their first pods, and the result is step 0.
    pub fn open(&mut self) {
        while let Some(workload) = self.dirty.pop_first() {
            self.sync(workload);
        }
        self.start = self.events.len();
        self.stage = Stage::FirstAttempts;
    }

    /// Does the next thing. Returns false once the cluster is quiet.
    pub fn tick(&mut self) -> bool {
        if self.steps.len() > limits::STEPS {
            self.diagnostics.add(Diagnostic::past_limit("steps", limits::STEPS));
        }
        if self.diagnostics.is_fatal() {
            return false;
        }
        if let Some(workload) = self.dirty.pop_first() {
            self.sync(workload);
            return true;
        }
        self.schedule_next()
            || self.release_snapshot()
            || self.retry_unschedulable()
            || self.advance_drain()
            || self.fire_next_timer()
            || self.sweep_unschedulable()
            || self.give_up_on_node()
    }

    /// At quiet: reports rollouts that stalled, and returns why the command could not finish.
    pub fn conclude(&mut self) -> Option<String> {
        if self.stage == Stage::Commands {
            self.report_stalled_rollouts();
        }
        self.forget_eviction_cycles();
        let end = self.events.len();
        match self.steps.last_mut() {
            Some(last) => last.end = end as u32,
            None => self.start = end,
        }
        self.stage = Stage::Commands;
        self.stuck.take()
    }

    /// Lets the snapshot's terminations and evictions go ahead.
    fn release_snapshot(&mut self) -> bool {
        if self.stage != Stage::FirstAttempts {
            return false;
        }
        self.stage = Stage::Settling;
        self.dirty.extend(self.cluster.workloads.iter().map(|(id, _)| id));
        for node in self.cluster.node_order.clone() {
            self.resume_stopping(node);
            self.review_tolerations(node);
        }
        true
    }

    fn may_delete(&self) -> bool {
        self.stage >= Stage::Settling
    }

    fn sync(&mut self, workload: WorkloadId) {
        match self.cluster.workloads[workload].spec.kind {
            _ if self.diagnostics.is_fatal() => {}
            Kind::Deployment => self.sync_deployment(workload),
            Kind::ReplicaSet => self.sync_lone_replica_set(workload),
            Kind::StatefulSet => self.sync_stateful_set(workload),
            Kind::DaemonSet => self.sync_daemon_set(workload),
            Kind::Job | Kind::CronJob => self.sync_job(workload),
            Kind::Pod => {}
        }
    }

    /// Makes a step of all that has happened since the last one.
    pub fn record_step(&mut self, description: StepDescription) {
        if self.stage != Stage::Installing {
            self.push_step(self.events.len(), StepKind::Described(Box::new(description)));
        }
    }

    fn push_step(&mut self, begin: usize, what: StepKind) {
        self.steps.push(Step {
            begin: begin as u32,
            end: self.events.len() as u32,
            time: self.cluster.now,
            what,
        });
    }
}
