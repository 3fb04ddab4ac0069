//! How many more jobs like one fit, found by adding copies of it until one does not.

use super::Analysis;
use super::view::ResilienceSection;
use crate::advice::context::LintContext;
use crate::advice::diagnosis::pending_cause;
use crate::cluster::{Cluster, WorkloadId};
use crate::model::{Workload, words};
use crate::simulation::{Fork, Run};

const MOST_COPIES: u32 = 50;
const MOST_ADDED_PODS: u32 = 5000;

pub struct JobCapacity {
    original: Workload,
    /// It holds every copy so far, with the latest one's id.
    trying: Option<(Fork, WorkloadId)>,
    fitting: u32,
    found: Option<ResilienceSection>,
}

impl JobCapacity {
    /// `None` unless its pods run together and cannot be scaled.
    pub fn new(context: &LintContext) -> Option<Self> {
        let is_job = context.has_groups() || context.cluster.is_queued(context.id);
        (is_job && !context.workload.kind.can_scale()).then(|| Self {
            original: context.workload.clone(),
            trying: None,
            fitting: 0,
            found: None,
        })
    }

    fn add_copy(&mut self, mut fork: Fork) {
        let name = format!("{}-copy-{}", self.original.name, self.fitting + 1).into();
        let copy = fork.add_workload(Workload { name, ..self.original.clone() });
        self.trying = Some((fork, copy));
    }

    fn judge(&mut self, fork: Fork, copy: WorkloadId) {
        let (counts, pods) =
            (fork.cluster().workloads[copy].counts, self.original.total_replicas());
        let is_whole = pods > 0 && counts.active - counts.unplaced >= pods;
        self.fitting += u32::from(is_whole);
        let (name, jobs) = (&self.original.name, words::count(self.fitting, "more job"));
        self.found = Some(match is_whole {
            false => ResilienceSection::new(
                match self.fitting {
                    0 => format!("There is no room for another job like {name}"),
                    _ => format!("There is room for {jobs} like {name}"),
                },
                obstacle(fork.cluster(), copy),
            ),
            true if self.fitting == MOST_COPIES || self.fitting * pods > MOST_ADDED_PODS => {
                let headline = format!("There is room for at least {jobs} like {name}");
                ResilienceSection::new(headline, "More were not tried.")
            }
            true => return self.add_copy(fork),
        });
    }
}

fn obstacle(cluster: &Cluster, copy: WorkloadId) -> String {
    if let Some(wait) = cluster.queued_jobs_of(copy).find_map(|(_, job)| job.wait()) {
        return format!("The next waits in its queue: it {}.", wait.reason);
    }
    match LintContext::new(cluster, copy).filter(|context| !context.pending.is_empty()) {
        Some(context) => {
            format!("The next does not get all its nodes. {}", pending_cause(&context).reason)
        }
        None => "The next does not get all its pods.".into(),
    }
}

impl Analysis for JobCapacity {
    fn advance(&mut self, run: &Run, mut work: usize) -> bool {
        while self.found.is_none() && work > 0 {
            work = work.saturating_sub(Fork::cost_of_tick(run.cluster()));
            match &mut self.trying {
                None => self.add_copy(Fork::of(run)),
                Some((fork, _)) => {
                    if !fork.tick()
                        && let Some((fork, copy)) = self.trying.take()
                    {
                        self.judge(fork, copy);
                    }
                }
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
