//! `--against`: what a change makes better or worse.

use std::collections::BTreeMap;

use serde::Serialize;

use super::CheckArguments;
use super::problem::{Problem, ProblemOrigin};
use super::report::CheckReport;
use crate::advice::resilience::survival::SurvivalTable;
use crate::cli::files::Files;
use crate::cluster::WorkloadId;
use crate::model::{Code, Severity};
use crate::simulation::Run;

/// Counts of Ready pods, by workload and by what is counted.
type Figures = BTreeMap<(String, String), u32>;

#[derive(Default, Serialize)]
pub struct Changes {
    pub better: Vec<String>,
    /// Figures that got worse. New problems are reported as problems.
    pub worse: Vec<String>,
    /// Problems that both have.
    pub unchanged: usize,
}

impl Changes {
    pub fn lists(&self) -> [(&'static str, &[String]); 2] {
        [("Worse", &self.worse), ("Better", &self.better)]
    }

    fn compare(&mut self, old: &Figures, new: Figures) {
        for (key, now) in new {
            let Some(before) = old.get(&key).filter(|before| **before != now) else { continue };
            let list = if now > *before { &mut self.better } else { &mut self.worse };
            list.push(format!("{}: {} go from {before} to {now}", key.0, key.1));
        }
    }
}

/// With the same flags as the new input. `None` if the old input is empty, as for a new chart.
pub fn old_run(arguments: &CheckArguments, files: &mut Files) -> Option<Run> {
    let mut old = arguments.scenario.with_files(&arguments.against).run(files);
    arguments.expect.add_to(&mut old.scenario);
    let diagnostics = &old.input.diagnostics;
    let is_empty = diagnostics.is_fatal()
        && diagnostics.iter().all(|each| !each.is_fatal() || each.code == Code::NoPods);
    (!is_empty).then_some(old)
}

/// Leaves in the report the problems that are new or have grown, and adds the changes.
pub fn keep_changes((run, report): (&Run, &mut CheckReport), (old_run, old): (&Run, CheckReport)) {
    let (mut changes, mut unmatched) = (Changes::default(), old.problems);
    report.problems.retain(|new| {
        let alike = unmatched.iter().enumerate().filter(|(_, old)| new.is_like(old));
        let closest = alike.min_by_key(|(_, old)| old.diagnostic.message != new.diagnostic.message);
        let Some((place, _)) = closest else { return true };
        let old = unmatched.remove(place);
        // What was not examined may have got worse.
        let is_worse = gravity(new) > gravity(&old) || new.diagnostic.code == Code::IncompleteCheck;
        match gravity(new) < gravity(&old) {
            true => changes.better.push(format!("Lessened: {}", summary(&old))),
            false => changes.unchanged += usize::from(!is_worse),
        }
        is_worse
    });
    let gone = unmatched.iter().filter(|old| old.severity() != Severity::Note);
    changes.better.extend(gone.map(|old| format!("Gone: {}", summary(old))));
    changes.compare(&figures(old_run, &old.survival), figures(run, &report.survival));
    (report.survival, report.changes) = (Default::default(), Some(changes));
}

fn figures(run: &Run, survival: &SurvivalTable) -> Figures {
    let workloads = &run.cluster().workloads;
    let ready =
        workloads.iter().map(|(id, live)| (live.spec.target(), run.cluster().serving_pods(id)));
    let mut figures: Figures =
        ready.map(|(name, pods)| ((name, "Ready pods".into()), pods)).collect();
    for row in &survival.rows {
        let event = if row.is_drain { "drain" } else { "loss" };
        for own in &row.workloads {
            let what = format!("Ready pods in the worst {} {event}", row.level);
            let key = (workloads[WorkloadId(own.id)].spec.target(), what);
            let fewest = figures.entry(key).or_insert(own.at_once);
            *fewest = own.at_once.min(*fewest);
        }
    }
    figures
}

/// Compared in order: the greater is the worse.
fn gravity(problem: &Problem) -> (std::cmp::Reverse<Severity>, i64) {
    let size = match &problem.origin {
        ProblemOrigin::Input => 0,
        ProblemOrigin::Advice(advice) => advice.pending.len() as i64,
        ProblemOrigin::Expectation(verdict) => verdict.shortfall,
    };
    (std::cmp::Reverse(problem.severity()), size)
}

fn summary(Problem { diagnostic, workload, .. }: &Problem) -> String {
    let of = workload.as_ref().map_or(String::new(), |workload| format!(" of {workload}"));
    format!("{}[{}]{of}: {}", diagnostic.severity.name(), diagnostic.code, diagnostic.message)
}
