//! One workload's findings with the candidate fixes tried so far, and the advice made of them.

use super::finding::Finding;
use super::fixes::{CandidateFix, Figures, TrialResult};
use super::view::{Advice, Fix, WorkloadName};
use super::workload_analysis::WorkloadResult;
use crate::cluster::{PodOrigin, WorkloadId};
use crate::simulation::Run;

const MOST_FIXES: usize = 5;
const MOST_NAMES: usize = 5000;
const MOST_COPIES: usize = 10;

/// The order in which findings are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Pending,
    Warning,
    Note,
}

pub struct ReviewedWorkload {
    pub workload: WorkloadId,
    /// Its findings are in the order of their ranks.
    result: WorkloadResult,
    /// Each with the id of its patch. `None` if it could not be written or run.
    tried: Vec<Option<(TrialResult, u32)>>,
}

impl Rank {
    fn of(finding: &Finding) -> Self {
        match finding.is_warning() {
            true if finding.pending.is_empty() => Self::Warning,
            true => Self::Pending,
            false => Self::Note,
        }
    }
}

impl ReviewedWorkload {
    pub fn new(workload: WorkloadId, mut result: WorkloadResult) -> Self {
        result.findings.sort_by_key(Rank::of);
        Self { workload, result, tried: Vec::new() }
    }

    pub fn figures(&self) -> &Figures {
        &self.result.figures
    }

    pub fn next_candidate(&self) -> Option<(&CandidateFix, Rank)> {
        self.candidates().get(self.tried.len()).copied()
    }

    /// The result of `next_candidate`.
    pub fn record(&mut self, tried: Option<(TrialResult, u32)>) {
        self.tried.push(tried);
    }

    /// Those of all its findings, each once, with the rank of the first that proposes it.
    fn candidates(&self) -> Vec<(&CandidateFix, Rank)> {
        let mut distinct = Vec::new();
        for finding in &self.result.findings {
            for candidate in &finding.candidates {
                if distinct.iter().all(|(held, _)| *held != candidate) {
                    distinct.push((candidate, Rank::of(finding)));
                }
            }
        }
        distinct
    }

    pub fn advice(&self, run: &Run) -> Vec<(Rank, Advice)> {
        let (findings, mut offered) = (self.result.findings.iter(), Vec::new());
        findings.map(|own| (Rank::of(own), self.advice_on(run, own, &mut offered))).collect()
    }

    fn advice_on(&self, run: &Run, finding: &Finding, offered: &mut Vec<u32>) -> Advice {
        let (cluster, locate) = (run.cluster(), |span| run.input.locator.locate(span));
        let live = &cluster.workloads[self.workload];
        let nodes = finding.nodes.iter().map(|node| cluster.node_name(*node).to_string());
        let pending = finding.pending.iter().map(|pod| cluster.pod_key(*pod));
        let pods = live.pods.iter().map(|pod| &cluster.pods[*pod].facts);
        let written = pods.filter(|pod| pod.origin == PodOrigin::Input).take(MOST_COPIES);
        let copies = written.filter_map(|pod| pod.lines.constraints.get(finding.constraint?));
        let fixes = self.fixes(finding, offered);
        let mut diagnostic = finding.diagnostic.clone().map_location(locate);
        let untried = finding.untried_hint.filter(|_| fixes.is_empty());
        diagnostic.hint = diagnostic.hint.or(untried.map(String::from));
        Advice {
            copies: copies.copied().map(locate).collect(),
            diagnostic,
            reason: finding.reason.clone(),
            workload: self.workload.0,
            subject: WorkloadName::of(&live.spec),
            related: finding.related.iter().copied().map(locate).collect(),
            nodes: nodes.take(MOST_NAMES).collect(),
            pending: pending.take(MOST_NAMES).collect(),
            step: finding.step,
            commands: finding.commands.clone(),
            seed: finding.seed,
            fixes,
        }
    }

    /// Those that help and are not `offered` under an earlier finding. A cure displaces half measures.
    fn fixes(&self, finding: &Finding, offered: &mut Vec<u32>) -> Vec<Fix> {
        let candidates = self.candidates();
        let mut helpful = Vec::new();
        for candidate in &finding.candidates {
            let place = candidates.iter().position(|(known, _)| *known == candidate);
            if let Some(Some((tried, id))) = place.and_then(|place| self.tried.get(place))
                && !offered.contains(id)
                && let Some(fix) = tried.judge(&self.result, finding, candidate, *id)
                && helpful.iter().all(|(_, held): &(bool, Fix)| held.id != fix.id)
            {
                helpful.push((tried.is_cure() || finding.pending.is_empty(), fix));
            }
        }
        let has_cure = helpful.iter().any(|(is_cure, _)| *is_cure);
        let kept = helpful.into_iter().filter(|(is_cure, _)| *is_cure || !has_cure);
        let fixes: Vec<_> = kept.map(|(_, fix)| fix).take(MOST_FIXES).collect();
        offered.extend(fixes.iter().map(|fix| fix.id));
        fixes
    }
}
