//! The most replicas that fit, found by scaling up until one does not.

use super::Inquiry;
use super::view::{Replay, Section};
use crate::advice::diagnosis::pending_cause;
use crate::advice::subject::Subject;
use crate::cluster::WorkloadId;
use crate::manifest::limits;
use crate::model::words;
use crate::simulation::{Branch, Run};

/// In node visits.
const MOST_WORK: usize = 1_500_000_000;

pub struct Capacity {
    workload: WorkloadId,
    /// The largest count that is known to fit.
    fitting: usize,
    /// Each count is tried from the run's end, as the offered command would be.
    trying: Option<Branch>,
    spent: usize,
    found: Option<Section>,
}

impl Capacity {
    pub fn new(subject: &Subject) -> Self {
        let (name, kind) = (subject.name(), subject.workload.kind);
        let found = match () {
            _ if !subject.pending.is_empty() => Some(full(subject, None)),
            _ if !kind.can_scale() => Some(Section::telling(
                format!("{name} has no replicas to raise"),
                "Capacity is found by scaling a Deployment, a ReplicaSet or a StatefulSet.",
            )),
            _ => None,
        };
        Self { workload: subject.id, fitting: subject.placed.len(), trying: None, spent: 0, found }
    }

    fn begin(&mut self, run: &Run) {
        let cluster = &run.plane.cluster;
        let live = &cluster.workloads[self.workload];
        let replicas = 2 * self.fitting.max(live.spec.replicas as usize).max(4);
        let cost = (3 * replicas).saturating_mul(Branch::cost_of_tick(cluster));
        if self.spent.saturating_add(cost) > MOST_WORK
            || cluster.pods.len() + replicas > limits::PODS
        {
            return self.give_up(run, "More are too many to simulate here.");
        }
        let mut branch = Branch::of(run);
        branch.begin(&scale(&live.spec.target(), replicas));
        self.trying = Some(branch);
    }

    fn conclude(&mut self, run: &Run, branch: &Branch) {
        match Subject::new(&branch.plane.cluster, self.workload) {
            Some(subject) if !subject.pending.is_empty() => {
                let one_more = scale(&subject.workload.target(), subject.placed.len() + 1);
                self.found = Some(full(&subject, Some(one_more)));
            }
            Some(subject) if subject.placed.len() > self.fitting => {
                self.fitting = subject.placed.len();
            }
            _ => self.give_up(run, "Its controller makes no more pods in this state."),
        }
    }

    fn give_up(&mut self, run: &Run, why: &str) {
        let name = &run.plane.cluster.workloads[self.workload].spec.name;
        let replicas = words::count(self.fitting, "replica");
        self.found =
            Some(Section::telling(format!("There is room for at least {replicas} of {name}"), why));
    }
}

fn scale(target: &str, replicas: usize) -> String {
    format!("scale {target} --replicas={replicas}")
}

/// `subject` has a Pending pod.
fn full(subject: &Subject, one_more: Option<String>) -> Section {
    let (cause, placed) = (pending_cause(subject), subject.placed.len());
    let headline =
        format!("There is room for {} of {}", words::count(placed, "replica"), subject.name());
    Section {
        offer: one_more.map(|line| (format!("Scale to {}", placed + 1), Replay::Command(line))),
        ..Section::telling(
            headline,
            format!("The next is Pending: {}. {}", cause.title, cause.reason),
        )
    }
}

impl Inquiry for Capacity {
    fn advance(&mut self, run: &Run, work: usize) -> bool {
        let (cluster, until) = (&run.plane.cluster, self.spent.saturating_add(work));
        while self.found.is_none() && self.spent < until {
            let Some(branch) = &mut self.trying else {
                self.begin(run);
                self.spent += Branch::cost_of_copy(cluster);
                continue;
            };
            self.spent += Branch::cost_of_tick(cluster);
            if !branch.tick()
                && let Some(branch) = self.trying.take()
            {
                self.conclude(run, &branch);
            }
        }
        self.found.is_some()
    }

    fn progress(&self) -> [u32; 2] {
        [self.found.is_some().into(), 1]
    }

    fn sections(&self, _: &Run) -> Vec<Section> {
        Vec::from_iter(self.found.clone())
    }
}
