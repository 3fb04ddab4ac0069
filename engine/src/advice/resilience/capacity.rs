//! The most replicas that fit, found by scaling up until one does not.

use super::Analysis;
use super::job_capacity::JobCapacity;
use super::view::{ResilienceSection, ScenarioChange};
use crate::advice::context::LintContext;
use crate::advice::diagnosis::pending_cause;
use crate::cluster::{Cluster, WorkloadId};
use crate::manifest::limits;
use crate::model::words;
use crate::simulation::{Fork, Run};

/// In node visits.
const MOST_WORK: usize = 1_500_000_000;
/// A pool without limits never fills, so the search ends once it has grown by this many nodes.
const MOST_LAUNCHES: usize = 30;

/// How much more of a workload fits: replicas, groups or whole jobs.
pub fn of(context: &LintContext) -> Box<dyn Analysis> {
    match JobCapacity::new(context) {
        Some(jobs) => Box::new(jobs),
        None => Box::new(Capacity::new(context)),
    }
}

struct Capacity {
    workload: WorkloadId,
    /// The largest count that is known to fit.
    fitting: usize,
    /// Each count is tried from the run's end, as the offered command would be.
    trying: Option<Fork>,
    spent: usize,
    found: Option<ResilienceSection>,
}

impl Capacity {
    fn new(context: &LintContext) -> Self {
        let (name, kind, fitting) =
            (context.name(), context.workload.kind, placed_replicas(context));
        let found = match () {
            _ if !context.pending.is_empty() => Some(full(context, None)),
            _ if !kind.can_scale() => Some(ResilienceSection::new(
                format!("{name} has no replicas to raise"),
                "Capacity is found by scaling a Deployment, a ReplicaSet, a StatefulSet or a LeaderWorkerSet.",
            )),
            _ => None,
        };
        Self { workload: context.id, fitting, trying: None, spent: 0, found }
    }

    fn begin(&mut self, run: &Run) {
        let cluster = run.cluster();
        let live = &cluster.workloads[self.workload];
        let replicas = 2 * self.fitting.max(live.spec.replicas as usize).max(4);
        let pods = replicas.saturating_mul(live.spec.pods_per_replica() as usize);
        let cost = pods.saturating_mul(3).saturating_mul(Fork::cost_of_tick(cluster));
        if self.spent.saturating_add(cost) > MOST_WORK
            || cluster.pods.len().saturating_add(pods) > limits::PODS
        {
            return self.give_up(run, "More are too many to simulate here.");
        }
        let mut fork = Fork::of(run);
        fork.begin(&scale(&live.spec.target(), replicas));
        self.trying = Some(fork);
    }

    fn conclude(&mut self, run: &Run, fork: &Fork) {
        match LintContext::new(fork.cluster(), self.workload) {
            Some(context) if !context.pending.is_empty() => {
                let placed = placed_replicas(&context);
                let mut section =
                    full(&context, Some(scale(&context.workload.target(), placed + 1)));
                if context.has_groups() {
                    let now = run.cluster().workloads[self.workload].spec.replicas as usize;
                    section.headline += &match placed.saturating_sub(now) {
                        0 => ", and no more".into(),
                        more => format!(", {more} more than now"),
                    };
                }
                self.found = Some(section);
            }
            Some(context) if placed_replicas(&context) > self.fitting => {
                self.fitting = placed_replicas(&context);
                let launched = |cluster: &Cluster| cluster.fleet.launched.len();
                if launched(fork.cluster()) - launched(run.cluster()) >= MOST_LAUNCHES {
                    let why = "The autoscaler launched nodes for all of them, and met no limit. More were not tried.";
                    self.give_up(run, why);
                }
            }
            Some(context)
                if context
                    .cluster
                    .referenced
                    .replica_autoscalers
                    .of(context.workload)
                    .is_some() =>
            {
                self.give_up(run, "Its autoscaler takes a higher count back.")
            }
            _ => self.give_up(run, "Its controller makes no more pods in this state."),
        }
    }

    fn give_up(&mut self, run: &Run, why: &str) {
        let workload = &run.cluster().workloads[self.workload].spec;
        let unit = if workload.pods_per_replica() > 1 { "group" } else { "replica" };
        let (name, replicas) = (&workload.name, words::count(self.fitting, unit));
        self.found = Some(ResilienceSection::new(
            format!("There is room for at least {replicas} of {name}"),
            why,
        ));
    }
}

/// Whole groups, where the pods work in groups.
fn placed_replicas(context: &LintContext) -> usize {
    if context.has_groups() { context.placed_groups().len() } else { context.placed.len() }
}

fn scale(target: &str, replicas: usize) -> String {
    format!("scale {target} --replicas={replicas}")
}

/// `context` has a Pending pod.
fn full(context: &LintContext, one_more: Option<String>) -> ResilienceSection {
    let (cause, placed) = (pending_cause(context), placed_replicas(context));
    let unit = if context.has_groups() { "group" } else { "replica" };
    let headline =
        format!("There is room for {} of {}", words::count(placed, unit), context.name());
    ResilienceSection {
        offer: one_more
            .map(|line| (format!("Scale to {}", placed + 1), ScenarioChange::Command(line))),
        ..ResilienceSection::new(
            headline,
            format!("The next is Pending: {}. {}", cause.diagnostic.message, cause.reason),
        )
    }
}

impl Analysis for Capacity {
    fn advance(&mut self, run: &Run, work: usize) -> bool {
        let (cluster, until) = (run.cluster(), self.spent.saturating_add(work));
        while self.found.is_none() && self.spent < until {
            let Some(fork) = &mut self.trying else {
                self.begin(run);
                self.spent += Fork::cost_of_copy(cluster);
                continue;
            };
            self.spent += Fork::cost_of_tick(cluster);
            if !fork.tick()
                && let Some(fork) = self.trying.take()
            {
                self.conclude(run, &fork);
            }
        }
        self.found.is_some()
    }

    fn progress(&self) -> [u32; 2] {
        [self.found.is_some().into(), 1]
    }

    fn sections(&self, _: &Run) -> Vec<ResilienceSection> {
        Vec::from_iter(self.found.clone())
    }
}
