//! All that there is to say about one workload in one run.

use super::context::{ExplainedPod, LintContext};
use super::finding::Finding;
use super::fixes::Figures;
use super::trials::{Purpose, WorkloadTrials};
use super::{diagnosis, lints};
use crate::cluster::WorkloadId;
use crate::model::Code;
use crate::simulation::Run;

/// The first is dropped where a warning with the second code has already said the same.
const SAID_BY_ANOTHER: &[(Code, Code)] = &[
    (Code::MissingOnNodes, Code::MissingLabel),
    (Code::PartlyLabelled, Code::MissingLabel),
    (Code::OneDomain, Code::MinDomains),
    (Code::NoMatchLabelKeys, Code::OldRevisionCounted),
    (Code::AllInOneDomain, Code::OneDomain),
    (Code::AllInOneDomain, Code::QuorumAtRisk),
    (Code::AllInOneDomain, Code::MultiAttach),
    (Code::BlocksRollout, Code::MultiAttach),
    (Code::BlocksDrain, Code::MultiAttach),
    (Code::BlocksDrain, Code::BudgetNeverAllows),
];

pub struct WorkloadAnalysis {
    pub workload: WorkloadId,
    pub trials: WorkloadTrials,
    explained: ExplainedPod,
}

pub struct WorkloadResult {
    pub findings: Vec<Finding>,
    pub figures: Figures,
}

impl WorkloadAnalysis {
    /// `None` for a workload without pods.
    pub fn new(run: &Run, workload: WorkloadId, purpose: Purpose) -> Option<Self> {
        let context = LintContext::of_run(run, workload)?;
        let trials = WorkloadTrials::new(&context, purpose);
        Some(Self { workload, trials, explained: context.set_aside() })
    }

    /// What beginning or ending an analysis costs, in node visits.
    pub fn cost(run: &Run) -> usize {
        let cluster = run.cluster();
        20 * cluster.nodes.len() + 5 * cluster.classes.len() + 1000
    }

    /// Call it once the trials are done.
    pub fn conclude(self, run: &Run) -> WorkloadResult {
        let context = LintContext::resume(run.cluster(), self.explained);
        let mut findings = diagnosis::diagnose(run, &context);
        findings.extend(lints::check(&context, &self.trials.checks));
        let (growth, of_growth) = self.trials.growth.and_then(|trial| trial.result).unzip();
        findings.extend(of_growth);
        let warnings = findings.iter().filter(|finding| finding.is_warning());
        let said: Vec<_> = warnings.map(|finding| finding.diagnostic.code).collect();
        findings.retain(|own| {
            said.iter().all(|other| !SAID_BY_ANOTHER.contains(&(own.diagnostic.code, *other)))
        });
        for finding in &mut findings {
            finding.diagnostic.location.get_or_insert(context.spec_line());
        }
        let figures = Figures::new(run, &context, self.trials.checks.played, growth);
        WorkloadResult { findings, figures }
    }
}
