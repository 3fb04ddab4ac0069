//! Runs the scenario again with a remedy in its text, and studies the result.

use super::{Figures, Patch, Remedy};
use crate::advice::concern::Concern;
use crate::advice::diff::DiffLine;
use crate::advice::study::{Study, Verdict};
use crate::advice::view::Fix;
use crate::cluster::WorkloadId;
use crate::manifest::Severity;
use crate::model::Source;
use crate::simulation::{Branch, Run};

/// Reading a byte of YAML takes about as long as this many node visits.
const VISITS_A_BYTE: usize = 8;

pub struct Trial {
    workload: WorkloadId,
    patch: Patch,
    diff: Vec<DiffLine>,
    /// How many errors the text had before.
    errors: usize,
    rerun: Run,
    study: Option<Study>,
}

pub struct Tried {
    source: Source,
    diff: Vec<DiffLine>,
    verdict: Verdict,
}

fn errors(run: &Run) -> usize {
    run.diagnostics().iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count()
}

impl Trial {
    pub fn new(run: &Run, workload: WorkloadId, remedy: &Remedy) -> Option<Self> {
        let (patch, mut scenario) = (Patch::new(run, workload, remedy)?, run.whole_scenario());
        patch.apply(run, &mut scenario);
        let (diff, errors, rerun) = (patch.diff(run), errors(run), Run::start(scenario));
        Some(Self { workload, patch, diff, errors, rerun, study: None })
    }

    /// What `new` costs, in node visits.
    pub fn cost_of_reading(run: &Run) -> usize {
        let length = |source| run.input.locator.text(source).len();
        (2 * length(Source::Manifests) + length(Source::Nodes)).saturating_mul(VISITS_A_BYTE)
    }

    /// An estimate of a whole trial.
    pub fn cost(run: &Run) -> usize {
        let steps = run.plane.steps.len().saturating_mul(Branch::cost_of_tick(&run.plane.cluster));
        steps.saturating_add(Self::cost_of_reading(run))
    }

    /// Does the next thing and returns its cost, or `None` once only `conclude` is left.
    pub fn tick(&mut self, before: &Figures) -> Option<usize> {
        if let Some(study) = &mut self.study {
            return study.drills.tick(&self.rerun);
        }
        if !self.rerun.advance(0) {
            return Some(Branch::cost_of_tick(&self.rerun.plane.cluster));
        }
        let is_sound = self.rerun.is_simulated()
            && errors(&self.rerun) <= self.errors
            && self.workload < self.rerun.plane.cluster.workloads.next_id();
        self.study = Some(is_sound.then(|| Study::new(&self.rerun, self.workload, Some(before)))??);
        Some(Study::cost(&self.rerun))
    }

    /// `None` if the changed text was refused.
    pub fn conclude(self) -> Option<(Tried, Patch)> {
        let verdict = self.study?.conclude(&self.rerun)?;
        Some((Tried { source: self.patch.source, diff: self.diff, verdict }, self.patch))
    }
}

impl Tried {
    pub fn pending(&self) -> usize {
        self.verdict.figures.pending
    }

    /// The fix, if it helps: it places Pending pods, or ends the concern with a gain that was measured.
    pub fn judge(
        &self,
        before: &Verdict,
        concern: &Concern,
        remedy: &Remedy,
        id: u32,
    ) -> Option<Fix> {
        let (was, is) = (&before.figures, &self.verdict.figures);
        let (gains, mut costs) = is.compared_with(was);
        let remains = |after: &Concern| {
            after.code == concern.code
                && after.rule == concern.rule
                && after.severity <= concern.severity
        };
        let helps = match concern.pending.is_empty() {
            true => is.all_pending <= was.all_pending && !self.verdict.concerns.iter().any(remains),
            false => is.placed > was.placed && is.all_placed > was.all_placed,
        };
        if !helps || gains.is_empty() {
            return None;
        }
        let is_new_warning = |after: &&Concern| {
            after.severity == Severity::Warning
                && after.pending.is_empty()
                && before.concerns.iter().all(|held| held.code != after.code)
        };
        let warnings = self.verdict.concerns.iter().filter(is_new_warning);
        costs.extend(warnings.map(|after| format!("A warning follows: {}", after.title)));
        costs.extend((!remedy.caveat.is_empty()).then(|| remedy.caveat.into()));
        let (title, diff) = (remedy.title.clone(), self.diff.clone());
        Some(Fix { id, title, gains, costs, source: self.source, diff })
    }
}
