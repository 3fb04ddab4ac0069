//! All that there is to say about one workload in one run.

use super::checks::DisruptionChecks;
use super::context::LintContext;
use super::finding::Finding;
use super::fixes::Figures;
use super::{checks, diagnosis, lints};
use crate::cluster::WorkloadId;
use crate::model::{Code, Kind, Text};
use crate::simulation::Run;

/// A lint is dropped where the diagnosis beside it has already said the same.
const SAID_BY_DIAGNOSIS: [(Code, Code); 4] = [
    (Code::MissingOnNodes, Code::MissingLabel),
    (Code::PartlyLabelled, Code::MissingLabel),
    (Code::OneDomain, Code::MinDomains),
    (Code::NoMatchLabelKeys, Code::OldRevisionCounted),
];

pub struct WorkloadAnalysis {
    pub workload: WorkloadId,
    pub checks: DisruptionChecks,
    outage_key: Text,
}

pub struct Verdict {
    pub findings: Vec<Finding>,
    pub figures: Figures,
}

impl WorkloadAnalysis {
    /// A re-run is put through the same outage as the run that it is compared with.
    pub fn new(run: &Run, workload: WorkloadId, like: Option<&Figures>) -> Option<Self> {
        let context = LintContext::new(run.cluster(), workload)?;
        let outage_key =
            like.map_or_else(|| checks::outage_key(&context), |like| like.outage_key.clone());
        Some(Self { workload, checks: DisruptionChecks::new(&context, &outage_key), outage_key })
    }

    /// What beginning or ending a study costs, in node visits.
    pub fn cost(run: &Run) -> usize {
        let cluster = run.cluster();
        20 * cluster.nodes.len() + 5 * cluster.classes.len() + 1000
    }

    /// Once its drills are played.
    pub fn conclude(self, run: &Run) -> Option<Verdict> {
        let context = LintContext::new(run.cluster(), self.workload)?;
        let mut findings = diagnosis::diagnose(run, &context);
        if context.workload.kind != Kind::DaemonSet {
            let is_said = |lint: &Finding| {
                findings.iter().any(|held| SAID_BY_DIAGNOSIS.contains(&(lint.code, held.code)))
            };
            let mut lints = lints::check(&context, &self.checks);
            lints.retain(|lint| !is_said(lint));
            findings.extend(lints);
        }
        for finding in findings.iter_mut().filter(|finding| finding.lines.is_empty()) {
            finding.lines.push(context.spec_line());
        }
        let figures = Figures::new(&context, self.checks.played, self.outage_key);
        Some(Verdict { findings, figures })
    }
}
