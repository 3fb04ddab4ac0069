//! Runs the scenario again with a candidate fix in its text, and analyses the result.

use super::{CandidateFix, Figures, Patch, pod_names};
use crate::advice::diff::DiffLine;
use crate::advice::finding::Finding;
use crate::advice::trials::{Purpose, SharedTrials};
use crate::advice::view::Fix;
use crate::advice::workload_analysis::{WorkloadAnalysis, WorkloadResult};
use crate::cluster::WorkloadId;
use crate::kubectl;
use crate::model::{Code, Severity, Source};
use crate::simulation::{Fork, Run};

/// Reading a byte of YAML takes about as long as this many node visits.
const VISITS_A_BYTE: usize = 8;
/// A pod that a later command makes gets its name only once the earlier commands work.
const MOST_RENAMINGS: usize = 8;

pub struct Trial {
    workload: WorkloadId,
    patch: Patch,
    renamings: usize,
    rerun: Run,
    shared: SharedTrials,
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

fn start_patched(run: &Run, patch: &Patch) -> Run {
    let mut scenario = run.whole_scenario();
    patch.apply(run, &mut scenario);
    kubectl::start_run(scenario)
}

impl Trial {
    pub fn new(run: &Run, workload: WorkloadId, candidate: &CandidateFix) -> Option<Self> {
        let patch = Patch::new(run, workload, candidate)?;
        let (rerun, shared) = (start_patched(run, &patch), SharedTrials::default());
        Some(Self { workload, patch, renamings: 0, rerun, shared, analysis: None })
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
    pub fn tick(&mut self, run: &Run, before: &Figures) -> Option<usize> {
        if let Some(analysis) = &mut self.analysis {
            return analysis.trials.tick(&self.rerun, &mut self.shared);
        }
        if !self.rerun.advance(0) {
            return Some(Fork::cost_of_tick(self.rerun.cluster()));
        }
        if !self.rerun.is_simulated() || self.workload >= self.rerun.cluster().workloads.next_id() {
            return None;
        }
        if errors(&self.rerun) > errors(run) {
            return self.rename_pods(run);
        }
        let purpose = Purpose::Comparison(&before.checks);
        self.analysis = Some(WorkloadAnalysis::new(&self.rerun, self.workload, purpose)?);
        Some(WorkloadAnalysis::cost(&self.rerun))
    }

    /// Begins again, if commands name pods that the change has given other names.
    fn rename_pods(&mut self, run: &Run) -> Option<usize> {
        let renamed = pod_names::renamed(run, &self.rerun);
        if renamed == self.patch.renamed || self.renamings == MOST_RENAMINGS {
            return None;
        }
        (self.patch.renamed, self.renamings) = (renamed, self.renamings + 1);
        self.rerun = start_patched(run, &self.patch);
        Some(Self::cost_of_reading(run))
    }

    /// `None` if the changed text was refused.
    pub fn conclude(self, run: &Run) -> Option<(TrialResult, Patch)> {
        let (result, patch) = (self.analysis?.conclude(&self.rerun), self.patch);
        let (source, diff, commands) = (patch.source(), patch.diff(run), patch.kubectl_lines());
        Some((TrialResult { source, diff, commands, result }, patch))
    }
}

impl TrialResult {
    pub fn is_cure(&self) -> bool {
        self.result.figures.pending == 0 && !self.result.figures.is_rollout_stuck
    }

    /// The fix, if it helps and has a measured gain in what the finding is about.
    pub fn judge(
        &self,
        before: &WorkloadResult,
        finding: &Finding,
        candidate: &CandidateFix,
        id: u32,
    ) -> Option<Fix> {
        let effects = self.result.figures.compared_with(&before.figures);
        let (gains, mut costs) = (effects.gains_for(finding), effects.costs);
        if gains.is_empty() || !self.helps(&before.figures, finding) {
            return None;
        }
        let is_new_warning = |after: &&Finding| {
            let code = after.diagnostic.code;
            after.is_warning()
                && after.pending.is_empty()
                && ![Code::PendingInDump, Code::IncompleteCheck].contains(&code)
                && !before
                    .findings
                    .iter()
                    .any(|held| held.diagnostic.code == code && held.is_warning())
        };
        let warnings = self.result.findings.iter().filter(is_new_warning);
        costs.extend(
            warnings.map(|after| format!("A warning follows: {}", after.diagnostic.message)),
        );
        costs.extend((!candidate.caveat.is_empty()).then(|| candidate.caveat.into()));
        let (title, diff, commands) =
            (candidate.title.clone(), self.diff.clone(), self.commands.clone());
        Some(Fix { id, title, gains, costs, source: self.source, diff, commands })
    }

    /// It ends a stuck rollout, places Pending pods, or ends the finding. Pods that are to wait for a
    /// new domain are the only ones that it may leave Pending anew.
    fn helps(&self, was: &Figures, finding: &Finding) -> bool {
        let is = &self.result.figures;
        let remains = |after: &Finding| {
            after.diagnostic.code == finding.diagnostic.code
                && after.constraint == finding.constraint
                && after.diagnostic.severity <= finding.diagnostic.severity
        };
        let has_ended = !self.result.findings.iter().any(remains);
        let spares_others = is.all_pending - is.pending <= was.all_pending - was.pending;
        match finding.pending.is_empty() {
            false if was.is_rollout_stuck => self.is_cure() && spares_others,
            false => is.running > was.running && is.all_placed > was.all_placed,
            true if finding.diagnostic.code == Code::OneDomain && is.waits_for_domain() => {
                spares_others
            }
            true => has_ended && is.all_pending <= was.all_pending,
        }
    }
}
