//! What controllers share: the cluster, its history, the clock, and what the API server does.

mod admission;
mod claims;
mod classes;
mod eviction;
mod fleet;
mod kueue;
mod nodes;
mod pods;
mod revisions;
mod timers;
mod watches;

pub use admission::spec_key;
pub use eviction::EvictionRefusal;
pub use fleet::{Boot, Deadline, NewNode, Removal};
pub use pods::generated_name;
pub use timers::{DueTimer, Timer};

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::gang::GangQueue;
use super::kueue::AssumedTopologies;
use super::queue::SchedulingQueue;
use super::replica_set::ActivePods;
use super::{Notification, Step, StepDescription, StepKind};
use crate::cluster::{Cluster, ClusterChange, Event, EventLog, PodId, WorkloadId};
use crate::model::{Diagnostics, Text};
use crate::scheduler::Scheduler;

#[derive(Default)]
pub struct Context {
    /// Changed only by `emit`.
    pub cluster: Cluster,
    pub(super) scheduler: Scheduler,
    pub(super) queue: SchedulingQueue,
    pub(super) gangs: GangQueue,
    pub(super) assumed_topologies: AssumedTopologies,
    pub(super) events: EventLog,
    pub(super) steps: Vec<Step>,
    pub(super) diagnostics: Diagnostics,
    pub(super) phase: RunPhase,
    pub(super) seed: u64,
    /// The workloads whose controllers have something to look at.
    pub(super) dirty: BTreeSet<WorkloadId>,
    /// What the controllers have yet to hear.
    pub(super) notifications: VecDeque<Notification>,
    pub(super) timers: timers::Timers,
    /// The place in the list of the controller at work, which owns the timers that are set.
    pub(super) running: usize,
    /// Why the command under way cannot finish.
    pub(super) stuck: Option<String>,
    /// A workload whose new pods are part of one step, with that step's number.
    pub(super) open_step: Option<(WorkloadId, usize)>,
    /// The pods that were deleted because their job was suspended.
    suspended_pods: BTreeSet<PodId>,
    /// Node names by pin name.
    pins: BTreeMap<String, Text>,
    registry: pods::PodRegistry,
    classes: classes::ClassRegistry,
    watches: watches::PodWatches,
    /// Of the workloads that have scaled down.
    pub(super) active_pods: BTreeMap<WorkloadId, ActivePods>,
    pub(super) fleet: fleet::FleetState,
    pub(super) admission: admission::AdmissionState,
    /// The pods with the condition DisruptionTarget, of the Jobs that ask for it.
    disruption_targets: BTreeSet<PodId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum RunPhase {
    /// The input is being put in place, which makes no steps.
    #[default]
    Installing,
    /// Nothing is deleted until every pod of the start has been tried.
    FirstAttempts,
    Settling,
    Commands,
}

impl Context {
    pub(super) fn new(seed: u64, pins: BTreeMap<String, Text>) -> Self {
        Self { seed, pins, ..Self::default() }
    }

    /// Names every field, so that a new one does not compile until it is copied or left out here.
    pub(super) fn fork(&self) -> Self {
        Self {
            cluster: self.cluster.clone(),
            scheduler: self.scheduler.fork(&self.cluster),
            queue: self.queue.fork(),
            gangs: self.gangs.clone(),
            assumed_topologies: AssumedTopologies::default(),
            events: EventLog::default(),
            steps: Vec::new(),
            diagnostics: Diagnostics::default(),
            phase: self.phase,
            seed: self.seed,
            dirty: self.dirty.clone(),
            notifications: VecDeque::new(),
            timers: self.timers.clone(),
            running: 0,
            stuck: None,
            open_step: None,
            suspended_pods: self.suspended_pods.clone(),
            pins: BTreeMap::new(),
            registry: self.registry.clone(),
            classes: self.classes.clone(),
            watches: self.watches.clone(),
            active_pods: BTreeMap::new(),
            fleet: self.fleet.clone(),
            admission: self.admission.clone(),
            disruption_targets: self.disruption_targets.clone(),
        }
    }

    pub fn emit(&mut self, event: Event) {
        self.cluster.apply(&event, &mut |change| {
            self.scheduler.notice(change);
            self.queue.notice(change);
            self.gangs.wake();
            if matches!(change, ClusterChange::Topology) {
                self.assumed_topologies = AssumedTopologies::default();
            }
        });
        self.classes.note(&event);
        self.watches.note(&self.cluster, &event);
        self.review_refusals(&event);
        self.events.push(event);
    }

    pub(super) fn notify(&mut self, notification: Notification) {
        self.notifications.push_back(notification);
    }

    pub fn wait(&mut self, ms: i64) {
        self.set_clock(self.cluster.now + ms);
    }

    pub(super) fn set_clock(&mut self, now: i64) {
        if now > self.cluster.now {
            self.emit(Event::Clock(now));
        }
    }

    /// Sets a timer of the controller at work. `subject` is the number in an id.
    pub(super) fn after(&mut self, delay_ms: i64, timer: Timer, subject: u32) {
        self.timers.add(self.cluster.now.saturating_add(delay_ms), self.running, timer, subject);
    }

    pub(super) fn may_delete(&self) -> bool {
        self.phase >= RunPhase::Settling
    }

    /// Makes a step of all that has happened since the last one.
    pub fn record_step(&mut self, description: StepDescription) {
        if self.phase != RunPhase::Installing {
            self.push_step(self.events.len(), StepKind::Described(Box::new(description)));
        }
    }

    pub(super) fn push_step(&mut self, begin: usize, what: StepKind) {
        if self.join_open_step(&what) {
            return;
        }
        self.steps.push(Step {
            begin: begin as u32,
            end: self.events.len() as u32,
            time: self.cluster.now,
            what,
        });
    }

    /// Adds to what kubectl prints at the latest step.
    pub(super) fn add_output(&mut self, lines: Vec<String>) {
        if let Some(Step { what: StepKind::Described(description), .. }) = self.steps.last_mut() {
            description.output.extend(lines);
        }
    }
}
