//! All that there is to say about one workload in one run.

use super::context::LintContext;
use super::disruption_checks::DisruptionChecks;
use super::finding::Finding;
use super::fixes::Figures;
use super::{diagnosis, disruption_checks, lints};
use crate::cluster::WorkloadId;
use crate::model::{Code, Text};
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

pub struct WorkloadResult {
    pub findings: Vec<Finding>,
    pub figures: Figures,
}

impl WorkloadAnalysis {
    /// A re-run is put through the same outage as the run that it is compared with.
    pub fn new(run: &Run, workload: WorkloadId, like: Option<&Figures>) -> Option<Self> {
        let context = LintContext::new(run.cluster(), workload)?;
        let outage_key = like.map_or_else(
            || disruption_checks::outage_key(&context),
            |like| like.outage_key.clone(),
        );
        Some(Self { workload, checks: DisruptionChecks::new(&context, &outage_key), outage_key })
    }

    /// What beginning or ending an analysis costs, in node visits.
    pub fn cost(run: &Run) -> usize {
        let cluster = run.cluster();
        20 * cluster.nodes.len() + 5 * cluster.classes.len() + 1000
    }

    /// Call it once the disruption checks are done.
    pub fn conclude(self, run: &Run) -> Option<WorkloadResult> {
        let context = LintContext::new(run.cluster(), self.workload)?;
        let mut findings = diagnosis::diagnose(run, &context);
        if !context.workload.kind.is_one_per_node() {
            let is_said = |lint: &Finding| {
                findings.iter().any(|held| {
                    SAID_BY_DIAGNOSIS.contains(&(lint.diagnostic.code, held.diagnostic.code))
                })
            };
            let mut lints = lints::check(&context, &self.checks);
            lints.retain(|lint| !is_said(lint));
            findings.extend(lints);
        }
        for finding in findings.iter_mut().filter(|finding| finding.diagnostic.location.is_none()) {
            finding.diagnostic.location = Some(context.spec_line());
        }
        let figures = Figures::new(&context, self.checks.played, self.outage_key);
        Some(WorkloadResult { findings, figures })
    }
}
