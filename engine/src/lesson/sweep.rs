//! Loses or drains each domain of a key in turn, and keeps each expectation's worst result.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::expectation::Expectation;
use super::measure::{Moment, PodChoice, label_key};
use crate::advice::resilience::outage::{self, FailureDomain};
use crate::cluster::{Cluster, PodClassId, WorkloadId};
use crate::simulation::{Fork, Run};

/// The ending `after losing any KEY` or `after draining any KEY`.
#[derive(Clone, PartialEq)]
pub struct AnyDomain {
    pub is_drain: bool,
    /// As written: `zone`, `node` or a label key.
    pub level: String,
}

impl AnyDomain {
    /// The label without its ending, and the ending.
    pub fn split_off(label: &str) -> (&str, Option<Self>) {
        let found = [(" after losing any ", false), (" after draining any ", true)]
            .into_iter()
            .find_map(|(words, is_drain)| {
                let (rest, level) = label.rsplit_once(words)?;
                (!level.contains(' ')).then(|| (rest, Some(Self { is_drain, level: level.into() })))
            });
        found.unwrap_or((label, None))
    }

    pub fn verb(&self) -> &'static str {
        if self.is_drain { "draining" } else { "losing" }
    }
}

/// The domain whose loss or drain comes closest to breaking an expectation, or breaks it most.
pub struct WorstDomain {
    pub name: String,
    pub command: String,
    pub found: String,
}

/// Every call takes the same finished run. Each domain is played once, for all the expectations.
pub struct Sweep {
    is_drain: bool,
    pub watches: Vec<Watch>,
    /// The next is last.
    waiting: Vec<FailureDomain>,
    playing: Option<Playing>,
}

pub struct Watch {
    pub expectation: Expectation,
    pub worst: Option<WorstDomain>,
    /// Those of its pods, in the run and then in the fork.
    classes: Vec<PodClassId>,
    /// The workloads among them whose pods work in groups.
    grouped: BTreeSet<WorkloadId>,
    fewest_running: u32,
}

struct Playing {
    fork: Fork,
    name: String,
    command: String,
    /// How many pod classes the watches have seen.
    known_classes: usize,
}

impl Sweep {
    pub fn new(run: &Run, ending: &AnyDomain, expectations: Vec<Expectation>) -> Self {
        let cluster = run.cluster();
        let watch = |expectation: Expectation| Watch {
            classes: classes_from(0, cluster, &expectation.pods).collect(),
            grouped: classes_from(0, cluster, &expectation.pods)
                .map(|class| cluster.classes[class].class.workload)
                .filter(|id| cluster.workloads[*id].spec.kind.has_groups())
                .collect(),
            expectation,
            worst: None,
            fewest_running: 0,
        };
        let mut waiting = outage::domains(cluster, label_key(&ending.level));
        // The fullest is the likeliest to break one, should the work be cut short.
        waiting.sort_by_cached_key(|domain| Reverse(domain.pods(cluster).count()));
        waiting.reverse();
        let watches = expectations.into_iter().map(watch).collect();
        Self { is_drain: ending.is_drain, watches, waiting, playing: None }
    }

    pub fn is_over(&self) -> bool {
        self.playing.is_none() && self.waiting.is_empty()
    }

    /// Does the next thing and returns its cost in node visits, or `None` when all is played.
    pub fn tick(&mut self, run: &Run) -> Option<usize> {
        let cluster = run.cluster();
        let Some(mut playing) = self.playing.take() else {
            let domain = self.waiting.pop()?;
            self.begin(run, domain);
            return Some(Fork::cost_of_copy(cluster) + self.watches.len() * cluster.classes.len());
        };
        let is_busy = playing.fork.tick();
        let now = playing.fork.cluster();
        for watch in &mut self.watches {
            watch.classes.extend(classes_from(playing.known_classes, now, &watch.expectation.pods));
            watch.fewest_running = watch.fewest_running.min(watch.running(now));
        }
        playing.known_classes = now.classes.len();
        match is_busy {
            true => self.playing = Some(playing),
            false => self.watches.iter_mut().for_each(|watch| watch.judge(run, &playing)),
        }
        Some(Fork::cost_of_tick(cluster) + self.watches.len())
    }

    fn begin(&mut self, run: &Run, domain: FailureDomain) {
        let (cluster, mut fork) = (run.cluster(), Fork::of(run));
        for watch in &mut self.watches {
            watch.classes.retain(|class| *class < cluster.classes.next_id());
            watch.fewest_running = watch.running(cluster);
        }
        let command =
            if self.is_drain { domain.drain_command(cluster) } else { domain.loss_command() };
        fork.begin(&command);
        let known_classes = cluster.classes.len();
        self.playing = Some(Playing { fork, name: domain.name, command, known_classes });
    }
}

impl Watch {
    fn running(&self, cluster: &Cluster) -> u32 {
        let ready: u32 = self.classes.iter().map(|id| cluster.classes[*id].counts.ready).sum();
        ready.saturating_sub(self.expectation.pods.idle(cluster, self.grouped.iter().copied()))
    }

    fn judge(&mut self, run: &Run, Playing { fork, name, command, .. }: &Playing) {
        let is_stuck = fork.stuck.is_some();
        let moment = Moment::AfterOutage { fewest_running: self.fewest_running, is_stuck };
        let found = self.expectation.measure(run, fork.cluster(), moment);
        let shortfall = |found: &str| self.expectation.shortfall(found);
        if self.worst.as_ref().is_none_or(|worst| shortfall(&found) > shortfall(&worst.found)) {
            self.worst = Some(WorstDomain { name: name.clone(), command: command.clone(), found });
        }
    }
}

fn classes_from(
    first: usize,
    cluster: &Cluster,
    pods: &PodChoice,
) -> impl Iterator<Item = PodClassId> {
    let ids = (first..cluster.classes.len()).map(|index| PodClassId(index as u32));
    ids.filter(move |id| pods.includes(&cluster.classes[*id].class))
}
