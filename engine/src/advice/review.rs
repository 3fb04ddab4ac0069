//! Analyses each workload of a run and tries the fixes, in slices of bounded work.

use super::finding::Finding;
use super::fixes::{Patch, Trial, TrialResult};
use super::view::{Advice, AdviceList, Fix, WorkloadName};
use super::workload_analysis::{WorkloadAnalysis, WorkloadResult};
use crate::cluster::{PodOrigin, WorkloadId};
use crate::model::{Severity, words};
use crate::simulation::Run;

/// In node visits. Past the first no disruption is checked, past the second no workload is analysed, and
/// past the third, which counts fixes alone, none is tried.
const MOST_WORK_WITH_CHECKS: usize = 100_000_000;
const MOST_WORK_ON_ANALYSES: usize = 600_000_000;
const MOST_WORK_ON_FIXES: usize = 300_000_000;
const MOST_OF_A_CODE: usize = 20;
const MOST_FIXES: usize = 4;
const MOST_NAMES: usize = 5000;
const MOST_COPIES: usize = 10;

/// Every call takes the same finished run.
#[derive(Default)]
pub struct Review {
    /// The next is last.
    unanalysed: Vec<WorkloadId>,
    analysis: Option<WorkloadAnalysis>,
    reviewed: Vec<ReviewedWorkload>,
    /// How many of `reviewed` have had all their candidate fixes tried.
    settled: usize,
    trial: Option<Trial>,
    analysis_work: usize,
    fix_work: usize,
    unchecked: usize,
    unlisted: usize,
    untried: usize,
    /// A fix's id is its place here.
    patches: Vec<Patch>,
}

/// A workload with findings, and the candidate fixes tried for it so far.
struct ReviewedWorkload {
    workload: WorkloadId,
    result: WorkloadResult,
    /// Each with the id of its patch. `None` if it could not be written or run.
    tried: Vec<Option<(TrialResult, u32)>>,
}

impl Review {
    pub fn new(run: &Run) -> Self {
        let workloads = run.cluster().workloads.iter().filter(|_| run.is_simulated());
        let mut ranked = [Vec::new(), Vec::new(), Vec::new()];
        for (id, live) in workloads.rev() {
            let has_constraints = !live.spec.template.spec.spread.is_empty();
            ranked[if live.counts.unplaced > 0 { 2 } else { has_constraints.into() }].push(id);
        }
        Self { unanalysed: ranked.concat(), ..Self::default() }
    }

    /// Does about `work` node visits. Returns true once there is no more to do.
    pub fn advance(&mut self, run: &Run, mut work: usize) -> bool {
        while work > 0 {
            let Some(cost) = self.analyse_next(run).or_else(|| self.try_next(run)) else {
                return true;
            };
            work = work.saturating_sub(cost);
        }
        false
    }

    fn analyse_next(&mut self, run: &Run) -> Option<usize> {
        let cost = match self.analysis.take() {
            Some(mut analysis) => match analysis.checks.tick(run) {
                Some(cost) => {
                    self.analysis = Some(analysis);
                    cost
                }
                None => {
                    self.keep_findings(run, analysis);
                    WorkloadAnalysis::cost(run)
                }
            },
            None if self.analysis_work > MOST_WORK_ON_ANALYSES => return None,
            None => {
                self.analysis = WorkloadAnalysis::new(run, self.unanalysed.pop()?, None);
                let is_late = self.analysis_work > MOST_WORK_WITH_CHECKS;
                self.analysis
                    .iter_mut()
                    .filter(|_| is_late)
                    .for_each(|analysis| analysis.checks.skip());
                WorkloadAnalysis::cost(run)
            }
        };
        self.analysis_work += cost;
        Some(cost)
    }

    fn keep_findings(&mut self, run: &Run, analysis: WorkloadAnalysis) {
        self.unchecked += usize::from(analysis.checks.are_cut);
        let workload = analysis.workload;
        let Some(mut result) = analysis.conclude(run) else { return };
        result.findings.retain(|new| {
            let held = self.reviewed.iter().flat_map(|reviewed| &reviewed.result.findings);
            let alike: Vec<_> = held
                .filter(|held| {
                    held.diagnostic.code == new.diagnostic.code
                        && held.diagnostic.severity == new.diagnostic.severity
                })
                .collect();
            let is_repeat = alike.iter().any(|held| {
                held.diagnostic.location == new.diagnostic.location
                    && held.related == new.related
                    && held.diagnostic.message == new.diagnostic.message
            });
            self.unlisted += usize::from(!is_repeat && alike.len() >= MOST_OF_A_CODE);
            !is_repeat && alike.len() < MOST_OF_A_CODE
        });
        if !result.findings.is_empty() {
            self.reviewed.push(ReviewedWorkload { workload, result, tried: Vec::new() });
        }
    }

    fn try_next(&mut self, run: &Run) -> Option<usize> {
        let reviewed = self.reviewed.get_mut(self.settled)?;
        let cost = match &mut self.trial {
            Some(trial) => trial.tick(&reviewed.result.figures).unwrap_or_else(|| {
                let tried = self.trial.take().and_then(Trial::conclude);
                reviewed.tried.push(tried.map(|(tried, patch)| {
                    self.patches.push(patch);
                    (tried, self.patches.len() as u32 - 1)
                }));
                WorkloadAnalysis::cost(run)
            }),
            None => {
                let Some(candidate) =
                    reviewed.result.candidates().get(reviewed.tried.len()).copied()
                else {
                    self.settled += 1;
                    return Some(1);
                };
                let is_affordable =
                    self.fix_work.saturating_add(Trial::cost(run)) <= MOST_WORK_ON_FIXES;
                self.untried += usize::from(!is_affordable);
                self.trial =
                    is_affordable.then(|| Trial::new(run, reviewed.workload, candidate)).flatten();
                if self.trial.is_none() {
                    reviewed.tried.push(None);
                }
                if is_affordable { Trial::cost_of_reading(run) } else { 1 }
            }
        };
        self.fix_work += cost;
        Some(cost)
    }

    pub fn patch(&self, fix: u32) -> Option<&Patch> {
        self.patches.get(fix as usize)
    }

    /// Whether every workload that will be analysed has been, so that only fixes are still to come.
    pub fn has_analysed(&self) -> bool {
        self.analysis.is_none()
            && (self.unanalysed.is_empty() || self.analysis_work > MOST_WORK_ON_ANALYSES)
    }

    /// The advice so far: Pending pods, then other warnings, then notes. Fixes come only with the
    /// whole list, so that no button moves or changes under the pointer.
    pub fn list(&self, run: &Run) -> AdviceList {
        let is_whole = self.has_analysed() && self.settled == self.reviewed.len();
        let mut ranked = [Vec::new(), Vec::new(), Vec::new()];
        for reviewed in &self.reviewed {
            let mut offered = Vec::new();
            for finding in &reviewed.result.findings {
                let rank = match finding.diagnostic.severity {
                    Severity::Note => 2,
                    _ => finding.pending.is_empty().into(),
                };
                let fixes = is_whole.then(|| reviewed.fixes(finding, &mut offered));
                ranked[rank].push(reviewed.advice(run, finding, fixes.unwrap_or_default()));
            }
        }
        let omissions = [
            (self.unanalysed.len(), "workload", "Not examined"),
            (self.unchecked, "workload", "Not tested with every drain, outage and rollout"),
            (self.untried, "possible change", "Not tried"),
            (self.unlisted, "further message", "Not shown"),
        ];
        let omitted = omissions.iter().filter(|(count, ..)| *count > 0);
        let sentence = |(count, noun, what): &(usize, &str, &str)| {
            format!("{what}, as the input is large: {}.", words::count(count, noun))
        };
        AdviceList {
            items: ranked.into_iter().flatten().collect(),
            left_out: omitted.map(sentence).collect(),
            is_whole,
        }
    }
}

impl WorkloadResult {
    /// Those of all its findings, each once.
    fn candidates(&self) -> Vec<&super::fixes::CandidateFix> {
        let mut distinct = Vec::new();
        for candidate in self.findings.iter().flat_map(|finding| &finding.candidates) {
            if !distinct.contains(&candidate) {
                distinct.push(candidate);
            }
        }
        distinct
    }
}

impl ReviewedWorkload {
    fn advice(&self, run: &Run, finding: &Finding, fixes: Vec<Fix>) -> Advice {
        let cluster = run.cluster();
        let nodes = finding.nodes.iter().map(|node| cluster.node_name(*node).to_string());
        let pending = finding.pending.iter().map(|pod| cluster.pod_key(*pod));
        let pods =
            cluster.workloads[self.workload].pods.iter().map(|pod| &cluster.pods[*pod].facts);
        let written = pods.filter(|pod| pod.origin == PodOrigin::Input).take(MOST_COPIES);
        let copies = written.filter_map(|pod| pod.lines.constraints.get(finding.constraint?));
        let locate = |span| run.input.locator.locate(span);
        Advice {
            copies: copies.copied().map(locate).collect(),
            diagnostic: finding.diagnostic.clone().map_location(locate),
            reason: finding.reason.clone(),
            workload: self.workload.0,
            subject: WorkloadName::of(&cluster.workloads[self.workload].spec),
            seed: finding.seed,
            related: finding.related.iter().copied().map(locate).collect(),
            nodes: nodes.take(MOST_NAMES).collect(),
            pending: pending.take(MOST_NAMES).collect(),
            step: finding.step,
            commands: finding.commands.clone(),
            fixes,
        }
    }

    /// Those that help and are not `offered` under an earlier finding. A cure displaces half measures.
    fn fixes(&self, finding: &Finding, offered: &mut Vec<u32>) -> Vec<Fix> {
        let candidates = self.result.candidates();
        let mut helpful = Vec::new();
        for candidate in &finding.candidates {
            let place = candidates.iter().position(|known| *known == candidate);
            if let Some(Some((tried, id))) = place.and_then(|place| self.tried.get(place))
                && !offered.contains(id)
                && let Some(fix) = tried.judge(&self.result, finding, candidate, *id)
            {
                helpful.push((tried.pending(), fix));
            }
        }
        let has_cure = helpful.iter().any(|(pending, _)| *pending == 0);
        let kept = helpful.into_iter().filter(|(pending, _)| *pending == 0 || !has_cure);
        let fixes: Vec<_> = kept.map(|(_, fix)| fix).take(MOST_FIXES).collect();
        offered.extend(fixes.iter().map(|fix| fix.id));
        fixes
    }
}
