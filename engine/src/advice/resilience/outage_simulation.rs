//! Plays one loss or drain, and watches how many pods stay Ready.

use std::collections::{BTreeMap, BTreeSet};

use super::outage::is_missed;
use crate::cluster::{Cluster, Event, Table, WorkloadId};
use crate::simulation::{Fork, Run};

pub struct OutageSimulation {
    fork: Fork,
    watch: ReadinessWatch,
}

/// What is left once the cluster is quiet.
pub struct OutageEnding {
    pub cluster: Cluster,
    /// Why the command could not finish.
    pub stuck: Option<String>,
    /// The number of events that led to it.
    pub events: usize,
    pub(super) watch: ReadinessWatch,
}

pub(super) struct ReadinessWatch {
    pub only: Option<WorkloadId>,
    /// `None` for a workload that is not counted.
    pub watched: Table<WorkloadId, Option<Readiness>>,
    pub total: Readiness,
    /// The Ready groups of the counted workloads that have any.
    pub groups: BTreeMap<WorkloadId, Readiness>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Readiness {
    pub before: u32,
    pub now: u32,
    pub fewest: u32,
}

impl Readiness {
    fn of(ready: u32) -> Self {
        Self { before: ready, now: ready, fewest: ready }
    }

    fn change_to(&mut self, now: u32) {
        (self.now, self.fewest) = (now, self.fewest.min(now));
    }
}

fn ready_groups(cluster: &Cluster, id: WorkloadId) -> Option<u32> {
    cluster.group_readiness(id).map(|groups| groups.ready.len() as u32)
}

impl OutageSimulation {
    /// Counts the pods of `only`, or else of every workload that is not tied to nodes.
    pub fn new(run: &Run, command: &str, only: Option<WorkloadId>) -> Self {
        let (cluster, mut fork) = (run.cluster(), Fork::of(run));
        let (mut watched, mut ready) = (Table::default(), 0);
        let mut groups = BTreeMap::new();
        for (id, live) in cluster.workloads.iter() {
            let counts = match only {
                Some(only) => id == only,
                None => is_missed(cluster, live),
            };
            let pods = counts.then(|| cluster.serving_pods(id));
            ready += pods.unwrap_or(0);
            watched.push(pods.map(Readiness::of));
            groups.extend(pods.and(ready_groups(cluster, id)).map(|own| (id, Readiness::of(own))));
        }
        fork.begin(command);
        Self { fork, watch: ReadinessWatch { only, watched, groups, total: Readiness::of(ready) } }
    }

    /// Returns false once the cluster is quiet.
    pub fn tick(&mut self) -> bool {
        let seen = self.fork.events().len();
        let is_busy = self.fork.tick();
        let (cluster, mut seen_workloads) = (self.fork.cluster(), BTreeSet::new());
        let watch = &mut self.watch;
        for event in self.fork.events().after(seen) {
            let Event::PodChanged(pod, _) = event else { continue };
            let workload = cluster.pods[*pod].facts.workload;
            let groups = watch.groups.get_mut(&workload);
            if groups.is_some() && !seen_workloads.insert(workload) {
                continue;
            }
            if let Some(readiness) = &mut watch.watched[workload] {
                let now = cluster.serving_pods(workload);
                watch.total.change_to(watch.total.now + now - readiness.now);
                readiness.change_to(now);
            }
            if let Some(groups) = groups {
                groups.change_to(ready_groups(cluster, workload).unwrap_or(0));
            }
        }
        is_busy
    }

    pub fn end(mut self) -> OutageEnding {
        let (stuck, events) = (self.fork.stuck.take(), self.fork.events().len());
        OutageEnding { cluster: self.fork.into_cluster(), stuck, events, watch: self.watch }
    }
}
