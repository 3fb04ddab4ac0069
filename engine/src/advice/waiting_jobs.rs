//! Names each job that Kueue leaves waiting, and tries the nodes and moves that may let it in.

use std::collections::VecDeque;

use super::fixes::{CandidateFix, Patch, Trial, waiting_job};
use super::view::{Advice, Fix, WorkloadName};
use crate::cluster::{Cluster, JobKey, LiveWorkload, QueuedJob, Wait, WaitCause, WorkloadId};
use crate::controllers::{ActionKind, Step, StepKind};
use crate::kubectl;
use crate::model::{Code, Diagnostic, Span, TopologyRequest, words};
use crate::simulation::{Ending, Fork, Run};

const MOST_LISTED: usize = 50;
const MOST_WITH_FIXES: usize = 4;
/// In node visits.
const MOST_WORK: usize = 300_000_000;

/// Every call takes the same finished run.
#[derive(Default)]
pub struct WaitingJobs {
    items: Vec<(JobKey, Advice)>,
    untried: VecDeque<Cure>,
    /// The first candidate of the first cure, under way.
    trial: Option<(Patch, Run)>,
    work: usize,
    /// The candidates that the limit on work left out.
    pub skipped: usize,
}

/// Ways to do the same for one item, of which the first that works is offered.
struct Cure {
    item: usize,
    candidates: VecDeque<CandidateFix>,
}

impl WaitingJobs {
    pub fn new(run: &Run) -> Self {
        let (cluster, mut jobs) = (run.cluster(), Self::default());
        for (key, job) in cluster.waiting_jobs().into_iter().take(MOST_LISTED) {
            let Some(wait) = job.wait().filter(|_| run.is_simulated()) else { continue };
            let item = jobs.items.len();
            jobs.items.push((key, advice(run, key, job, wait)));
            if let Some(shortfall) =
                wait.shortfall.as_ref().filter(|_| jobs.untried.len() < 2 * MOST_WITH_FIXES)
            {
                let all = [
                    waiting_job::moved_pods(cluster, shortfall),
                    waiting_job::added_nodes(cluster, shortfall),
                ];
                jobs.untried
                    .extend(all.map(|candidates| Cure { item, candidates: candidates.into() }));
            }
        }
        jobs
    }

    /// Does the next thing and returns its cost, or `None` once all is tried. A fix's id is its
    /// place in `patches`.
    pub fn tick(&mut self, run: &Run, patches: &mut Vec<Patch>) -> Option<usize> {
        let cure = self.untried.front_mut()?;
        let (key, advice) = &mut self.items[cure.item];
        let Some(candidate) = cure.candidates.front() else {
            self.untried.pop_front();
            return Some(1);
        };
        if self.trial.as_mut().is_some_and(|(_, rerun)| !rerun.advance(0)) {
            return Some(Fork::cost_of_tick(run.cluster()));
        }
        if let Some((patch, rerun)) = self.trial.take() {
            if lets_in(run, &rerun, *key) {
                advice.fixes.push(fix(run, *key, candidate, &patch, patches.len() as u32));
                patches.push(patch);
                cure.candidates.clear();
            }
            cure.candidates.pop_front();
            return Some(Fork::cost_of_tick(run.cluster()));
        }
        self.work = self.work.saturating_add(Trial::cost(run));
        self.skipped += usize::from(self.work > MOST_WORK);
        let patch = (self.work <= MOST_WORK).then(|| Patch::new(run, key.workload, candidate));
        match patch.flatten() {
            Some(patch) => {
                let mut scenario = run.whole_scenario();
                patch.apply(run, &mut scenario);
                self.trial = Some((patch, kubectl::start_run(scenario)));
            }
            None => drop(cure.candidates.pop_front()),
        }
        Some(Trial::cost_of_reading(run))
    }

    /// It grows when the items first have something to show, and again when their fixes are tried.
    pub fn news(&self) -> usize {
        if self.items.is_empty() { 0 } else { 1 + usize::from(self.untried.is_empty()) }
    }

    /// Without fixes until all are tried, so that no button moves.
    pub fn advice(&self) -> Vec<Advice> {
        let shown = |(_, advice): &(JobKey, Advice)| match self.untried.is_empty() {
            true => advice.clone(),
            false => Advice { fixes: Vec::new(), ..advice.clone() },
        };
        self.items.iter().map(shown).collect()
    }
}

/// Whether the job is admitted, and no other job or pod pays for it.
fn lets_in(run: &Run, rerun: &Run, key: JobKey) -> bool {
    let (before, after) = (run.cluster(), rerun.cluster());
    let is_admitted =
        |key: &JobKey| after.queued_jobs.get(key).is_some_and(|job| job.admission().is_some());
    let mut admitted = before.queued_jobs.iter().filter(|(_, job)| job.admission().is_some());
    let keeps_its_pods = |(id, live): (WorkloadId, &LiveWorkload)| {
        id < after.workloads.next_id() && after.workloads[id].counts.ready >= live.counts.ready
    };
    let refused = |run: &Run| {
        run.commands.iter().filter(|own| matches!(own.ending, Ending::Failed(_))).count()
    };
    rerun.is_simulated()
        && is_admitted(&key)
        && admitted.all(|(key, _)| is_admitted(key))
        && before.workloads.iter().all(keeps_its_pods)
        && pending_pods(after) <= pending_pods(before)
        && refused(rerun) <= refused(run)
}

fn pending_pods(cluster: &Cluster) -> usize {
    let unplaced = cluster.present_pods().filter(|(_, pod)| pod.status.awaits_node());
    unplaced.filter(|(id, _)| !cluster.is_held_by_kueue(*id)).count()
}

fn fix(run: &Run, key: JobKey, candidate: &CandidateFix, patch: &Patch, id: u32) -> Fix {
    let job = &run.cluster().queued_jobs[&key];
    Fix {
        id,
        title: candidate.title.clone(),
        gains: vec![format!(
            "Kueue admits {}, with its {}",
            job.name,
            words::count(job.pod_count(), "pod")
        )],
        costs: vec![candidate.caveat.into()],
        source: patch.source(),
        diff: patch.diff(run),
        commands: patch.kubectl_lines(),
    }
}

fn advice(run: &Run, key: JobKey, job: &QueuedJob, wait: &Wait) -> Advice {
    let (cluster, workload) = (run.cluster(), &run.cluster().workloads[key.workload].spec);
    let title = format!("{} waits in the queue {}", job.name, job.local_queue);
    let spec = workload.template.lines.spec;
    let warning = Diagnostic {
        hint: hint(wait).map(String::from),
        ..Diagnostic::warning(Code::JobWaits, title)
    };
    let warning = warning.at(Span { end: spec.end.min(spec.start + "spec".len() as u32), ..spec });
    let is_its_step = |step: &Step| matches!(&step.what, StepKind::Described(own) if own.kind == ActionKind::Queue && own.workload == Some(key.workload));
    let usable = wait.shortfall.iter().flat_map(|shortfall| &shortfall.usable);
    Advice {
        diagnostic: warning.map_location(|span| run.input.locator.locate(span)),
        reason: format!("It {}. {}", wait.reason, wait.cause.explanation()),
        workload: key.workload.0,
        subject: WorkloadName::of(workload),
        related: Vec::new(),
        copies: Vec::new(),
        nodes: usable.map(|(node, _)| cluster.node_name(*node).to_string()).collect(),
        pending: Vec::new(),
        step: run.steps().iter().rposition(is_its_step).map(|index| index as u32 + 1),
        commands: Vec::new(),
        seed: None,
        fixes: Vec::new(),
    }
}

fn hint(wait: &Wait) -> Option<&'static str> {
    let request = wait.shortfall.as_ref().and_then(|own| own.set.spec.topology_request.as_ref());
    match (wait.cause, request) {
        (WaitCause::Quota, _) => {
            Some("Raise the nominalQuota, or end a job of the same ClusterQueue.")
        }
        (WaitCause::Order, _) => {
            Some("Under BestEffortFIFO a job that fits passes one that does not.")
        }
        (WaitCause::Fragmentation, Some(TopologyRequest::Required(_))) => {
            Some("A preferred topology lets its pods spread out, on slower links.")
        }
        _ => None,
    }
}
