//! Analyses each workload of a run and tries the fixes, in slices of bounded work.

use std::collections::{BTreeMap, BTreeSet};

use super::fixes::{Patch, Trial};
use super::lints;
#[cfg(feature = "cli")]
use super::resilience::outage_simulation::OutageEnding;
use super::reviewed_workload::{Rank, ReviewedWorkload};
use super::trials::{Purpose, SharedTrials};
use super::view::AdviceList;
use super::waiting_jobs::WaitingJobs;
use super::workload_analysis::WorkloadAnalysis;
use crate::cluster::WorkloadId;
use crate::model::{Diagnostic, Location, Severity, Span, words};
use crate::simulation::Run;

/// In node visits. Past the first, no rollout is repeated for the sake of a note. Past the second, no
/// workload is analysed, which is a warning.
const MOST_WORK_FOR_NOTES: u64 = 50_000_000;
const MOST_WORK_ON_ANALYSES: u64 = 40_000_000_000;
/// For the fixes of each `Rank`.
const MOST_WORK_ON_FIXES: [usize; 3] = [300_000_000, 100_000_000, 30_000_000];
const MOST_NOTES_OF_A_CODE: usize = 20;

/// Every call takes the same finished run.
#[derive(Default)]
pub struct Review {
    /// They have no pods to analyse, and come first.
    waiting: WaitingJobs,
    /// The next is last.
    unanalysed: Vec<WorkloadId>,
    /// How many of those have pods that do not run. They and their fixes come before all others.
    urgent: usize,
    has_settled_urgent: bool,
    analysis: Option<WorkloadAnalysis>,
    shared: SharedTrials,
    reviewed: Vec<ReviewedWorkload>,
    /// The title and the lines of each finding so far.
    said: BTreeSet<(String, Vec<Location>)>,
    /// By the names of their codes.
    notes: BTreeMap<&'static str, usize>,
    warnings: usize,
    /// How many of `reviewed` have had all their candidate fixes tried.
    settled: usize,
    trial: Option<(Trial, Rank)>,
    analysis_work: u64,
    fix_work: [usize; 3],
    untried: usize,
    /// A fix's id is its place here.
    patches: Vec<Patch>,
}

impl Review {
    pub fn new(run: &Run) -> Self {
        let cluster = run.cluster();
        let mut ranked = [Vec::new(), Vec::new(), Vec::new()];
        for (id, live) in cluster.workloads.iter().rev().filter(|_| run.is_simulated()) {
            let is_urgent = live.counts.ready < live.counts.active + live.counts.terminating;
            let has_constraints = !live.spec.template.spec.spread.is_empty();
            ranked[if is_urgent { 2 } else { has_constraints.into() }].push(id);
        }
        let waiting = WaitingJobs::new(run);
        Self { waiting, unanalysed: ranked.concat(), urgent: ranked[2].len(), ..Self::default() }
    }

    /// Does about `work` node visits. Returns true once there is no more to do.
    pub fn advance(&mut self, run: &Run, mut work: usize) -> bool {
        while work > 0 {
            let cost = self.waiting.tick(run, &mut self.patches);
            let cost = cost.or_else(|| self.settle_urgent(run)).or_else(|| self.analyse_next(run));
            let Some(cost) = cost.or_else(|| self.try_next(run)) else { return true };
            work = work.saturating_sub(cost);
        }
        false
    }

    fn settle_urgent(&mut self, run: &Run) -> Option<usize> {
        if self.has_settled_urgent || self.urgent > 0 || self.analysis.is_some() {
            return None;
        }
        let cost = self.try_next(run);
        self.has_settled_urgent = cost.is_none();
        cost
    }

    fn analyse_next(&mut self, run: &Run) -> Option<usize> {
        let ticked = self.analysis.as_mut().map(|own| own.trials.tick(run, &mut self.shared));
        let cost = match ticked {
            Some(cost) => cost.unwrap_or_else(|| {
                self.keep_findings(run);
                WorkloadAnalysis::cost(run)
            }),
            None => {
                let purpose =
                    Purpose::Review { wants_notes: self.analysis_work < MOST_WORK_FOR_NOTES };
                self.analysis = WorkloadAnalysis::new(run, self.unanalysed.pop()?, purpose);
                self.urgent = self.urgent.saturating_sub(1);
                WorkloadAnalysis::cost(run)
            }
        };
        self.analysis_work += cost as u64;
        Some(cost)
    }

    fn keep_findings(&mut self, run: &Run) {
        let Some(analysis) = self.analysis.take() else { return };
        let workload = analysis.workload;
        let mut result = analysis.conclude(run);
        if self.analysis_work > MOST_WORK_ON_ANALYSES {
            let rest = std::mem::take(&mut self.unanalysed);
            result.findings.extend(lints::unexamined(run.cluster(), &rest));
            self.urgent = 0;
        }
        result.findings.retain(|new| {
            let spans = new.diagnostic.location.iter().chain(&new.related);
            let lines = spans.map(|span| run.input.locator.locate(*span)).collect();
            if !self.said.insert((new.diagnostic.message.clone(), lines)) {
                return false;
            }
            let count = match new.is_warning() {
                true => &mut self.warnings,
                false => self.notes.entry(new.diagnostic.code.name()).or_default(),
            };
            *count += 1;
            new.is_warning() || *count <= MOST_NOTES_OF_A_CODE
        });
        if !result.findings.is_empty() {
            self.reviewed.push(ReviewedWorkload::new(workload, result));
        }
    }

    fn try_next(&mut self, run: &Run) -> Option<usize> {
        let reviewed = self.reviewed.get_mut(self.settled)?;
        let Some((trial, rank)) = &mut self.trial else { return Some(self.begin_trial(run)) };
        let rank = *rank;
        let cost = trial.tick(run, reviewed.figures()).unwrap_or_else(|| {
            let tried = self.trial.take().and_then(|(trial, _)| trial.conclude(run));
            reviewed.record(tried.map(|(tried, patch)| {
                self.patches.push(patch);
                (tried, self.patches.len() as u32 - 1)
            }));
            WorkloadAnalysis::cost(run)
        });
        self.fix_work[rank as usize] = self.fix_work[rank as usize].saturating_add(cost);
        Some(cost)
    }

    fn begin_trial(&mut self, run: &Run) -> usize {
        let reviewed = &mut self.reviewed[self.settled];
        let Some((candidate, rank)) = reviewed.next_candidate() else {
            self.settled += 1;
            return 1;
        };
        let spent = &mut self.fix_work[rank as usize];
        if spent.saturating_add(Trial::cost(run)) > MOST_WORK_ON_FIXES[rank as usize] {
            self.untried += 1;
            reviewed.record(None);
            return 1;
        }
        self.trial = Trial::new(run, reviewed.workload, candidate).map(|trial| (trial, rank));
        if self.trial.is_none() {
            reviewed.record(None);
        }
        *spent += Trial::cost_of_reading(run);
        Trial::cost_of_reading(run)
    }

    /// The losses and drains that it has played, by their commands. Each watched all workloads.
    #[cfg(feature = "cli")]
    pub(super) fn into_endings(self) -> BTreeMap<String, OutageEnding> {
        self.shared.outages.endings
    }

    pub fn patch(&self, fix: u32) -> Option<&Patch> {
        self.patches.get(fix as usize)
    }

    /// Whether only fixes are still to come.
    pub fn has_analysed(&self) -> bool {
        self.analysis.is_none() && self.unanalysed.is_empty()
    }

    /// It grows whenever the list has something new that is worth showing before it is whole.
    pub fn news(&self) -> usize {
        let has_fixes = self.has_settled_urgent && self.warnings > 0;
        self.waiting.news()
            + self.warnings
            + usize::from(has_fixes)
            + usize::from(self.has_analysed())
    }

    /// The advice so far: Pending pods, then other warnings, then notes. A fix is listed only once
    /// nothing can come above it, so that its button never moves.
    pub fn list(&self, run: &Run) -> AdviceList {
        let is_whole = self.has_analysed() && self.settled == self.reviewed.len();
        let mut ranked = [self.waiting.advice(), Vec::new(), Vec::new()];
        for (rank, mut advice) in self.reviewed.iter().flat_map(|reviewed| reviewed.advice(run)) {
            if !(is_whole || rank == Rank::Pending && self.has_settled_urgent) {
                advice.fixes.clear();
            }
            ranked[rank as usize].push(advice);
        }
        let items: Vec<_> = ranked.into_iter().flatten().collect();
        let own = run.own_diagnostics().iter().filter(|own| own.severity != Severity::Note);
        let locate =
            |own: &Diagnostic<Span>| own.clone().map_location(|at| run.input.locator.locate(at));
        let of_run = own.map(locate).filter(|own| !items.iter().any(|item| item.supersedes(own)));
        AdviceList { of_run: of_run.collect(), items, left_out: self.left_out(), is_whole }
    }

    fn left_out(&self) -> Vec<String> {
        let unlisted = self.notes.values().map(|count| count.saturating_sub(MOST_NOTES_OF_A_CODE));
        let omissions = [
            (self.untried + self.waiting.skipped, "possible change", "Not tried"),
            (unlisted.sum(), "further note", "Not shown"),
        ];
        let sentence = |(count, noun, what): &(usize, &str, &str)| {
            format!("{what}, as the input is large: {}.", words::count(count, noun))
        };
        omissions.iter().filter(|(count, ..)| *count > 0).map(sentence).collect()
    }
}
