//! Runs the scenario again with a candidate fix in its text, and analyses the result.

use super::{CandidateFix, Figures, Patch};
use crate::advice::diff::DiffLine;
use crate::advice::finding::Finding;
use crate::advice::view::Fix;
use crate::advice::workload_analysis::{WorkloadAnalysis, WorkloadResult};
use crate::cluster::WorkloadId;
use crate::kubectl;
use crate::model::{Severity, Source};
use crate::simulation::{Fork, Run};

/// Reading a byte of YAML takes about as long as this many node visits.
const VISITS_A_BYTE: usize = 8;

pub struct Trial {
    workload: WorkloadId,
    patch: Patch,
    diff: Vec<DiffLine>,
    /// How many errors the text had before.
    errors: usize,
    rerun: Run,
    analysis: Option<WorkloadAnalysis>,
}

pub struct TrialResult {
    source: Source,
    diff: Vec<DiffLine>,
    commands: Vec<String>,
    result: WorkloadResult,
}

fn errors(run: &Run) -> usize {
    run.diagnostics().iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count()
}

impl Trial {
    pub fn new(run: &Run, workload: WorkloadId, candidate: &CandidateFix) -> Option<Self> {
        let (patch, mut scenario) = (Patch::new(run, workload, candidate)?, run.whole_scenario());
        patch.apply(run, &mut scenario);
        let (diff, errors, rerun) = (patch.diff(run), errors(run), kubectl::start_run(scenario));
        Some(Self { workload, patch, diff, errors, rerun, analysis: None })
    }

    /// What `new` costs, in node visits.
    pub fn cost_of_reading(run: &Run) -> usize {
        let length = |source| run.input.locator.text(source).len();
        (2 * length(Source::Manifests) + length(Source::Nodes)).saturating_mul(VISITS_A_BYTE)
    }

    /// An estimate of a whole trial.
    pub fn cost(run: &Run) -> usize {
        let steps = run.steps().len().saturating_mul(Fork::cost_of_tick(run.cluster()));
        steps.saturating_add(Self::cost_of_reading(run))
    }

    /// Does the next thing and returns its cost, or `None` once only `conclude` is left.
    pub fn tick(&mut self, before: &Figures) -> Option<usize> {
        if let Some(analysis) = &mut self.analysis {
            return analysis.checks.tick(&self.rerun);
        }
        if !self.rerun.advance(0) {
            return Some(Fork::cost_of_tick(self.rerun.cluster()));
        }
        let is_sound = self.rerun.is_simulated()
            && errors(&self.rerun) <= self.errors
            && self.workload < self.rerun.cluster().workloads.next_id();
        self.analysis = Some(
            is_sound.then(|| WorkloadAnalysis::new(&self.rerun, self.workload, Some(before)))??,
        );
        Some(WorkloadAnalysis::cost(&self.rerun))
    }

    /// `None` if the changed text was refused.
    pub fn conclude(self) -> Option<(TrialResult, Patch)> {
        let result = self.analysis?.conclude(&self.rerun)?;
        Some((
            TrialResult {
                source: self.patch.source(),
                commands: self.patch.kubectl_lines(),
                diff: self.diff,
                result,
            },
            self.patch,
        ))
    }
}

impl TrialResult {
    pub fn pending(&self) -> usize {
        self.result.figures.pending
    }

    /// The fix, if it helps: it places Pending pods, or ends the finding with a gain that was measured.
    pub fn judge(
        &self,
        before: &WorkloadResult,
        finding: &Finding,
        candidate: &CandidateFix,
        id: u32,
    ) -> Option<Fix> {
        let (was, is) = (&before.figures, &self.result.figures);
        let (gains, mut costs) = is.compared_with(was);
        let remains = |after: &Finding| {
            after.diagnostic.code == finding.diagnostic.code
                && after.constraint == finding.constraint
                && after.diagnostic.severity <= finding.diagnostic.severity
        };
        let helps = match finding.pending.is_empty() {
            true => is.all_pending <= was.all_pending && !self.result.findings.iter().any(remains),
            false => is.placed > was.placed && is.all_placed > was.all_placed,
        };
        if !helps || gains.is_empty() {
            return None;
        }
        let is_new_warning = |after: &&Finding| {
            after.diagnostic.severity == Severity::Warning
                && after.pending.is_empty()
                && before.findings.iter().all(|held| held.diagnostic.code != after.diagnostic.code)
        };
        let warnings = self.result.findings.iter().filter(is_new_warning);
        costs.extend(
            warnings.map(|after| format!("A warning follows: {}", after.diagnostic.message)),
        );
        costs.extend((!candidate.caveat.is_empty()).then(|| candidate.caveat.into()));
        let (title, diff) = (candidate.title.clone(), self.diff.clone());
        Some(Fix {
            id,
            title,
            gains,
            costs,
            source: self.source,
            diff,
            commands: self.commands.clone(),
        })
    }
}
