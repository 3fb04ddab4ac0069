//! Survival, odds and capacity for the run that is shown, and what Compare sets side by side.

use serde::{Deserialize, Serialize};

use super::session::ShownRun;
use super::{Refusal, Request, Session};
use crate::advice::LintContext;
use crate::advice::diff::{DiffLine, diff};
use crate::advice::resilience::Analysis;
use crate::advice::resilience::capacity;
use crate::advice::resilience::odds::Odds;
use crate::advice::resilience::skew_cost::SkewCost;
use crate::advice::resilience::summary::summary;
use crate::advice::resilience::survival::Survival;
pub use crate::advice::resilience::view::{Cell, ResilienceRow, ResilienceSection, ScenarioChange};
use crate::advice::resilience::zone_cost::ZoneCost;
use crate::cluster::WorkloadId;
use crate::simulation::Run;
use crate::view::main_workload;

/// Node visits in one slice.
const SLICE: usize = 1_000_000;
const MOST_CONSTRAINTS: usize = 3;
const CONTEXT_LINES: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Topic {
    Survival,
    Odds,
    Capacity,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResilienceReport {
    pub sections: Vec<ResilienceSection>,
    /// The simulations that are done, and all of them. Absent once the findings are whole.
    pub progress: Option<[u32; 2]>,
    /// The `WorkloadView::id` that they are about. Absent for all workloads together.
    pub workload: Option<u32>,
}

/// Does a bounded slice of the work. Ask again until the report is whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Analyse {
    pub topic: Topic,
    /// A `WorkloadView::id`. Without one, survival is of all workloads, and the rest of the main one.
    pub workload: Option<u32>,
}

impl Request for Analyse {
    type Reply = ResilienceReport;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let ShownRun { run, resilience, .. } = session.shown()?;
        let asked = (self.topic, self.workload);
        if resilience.asked.replace(asked) != Some(asked) {
            resilience.begin(run, self.topic, self.workload);
        }
        Ok(resilience.advance(run))
    }
}

/// The labels and values that Compare sets side by side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GetFigures;

impl Request for GetFigures {
    type Reply = Vec<(String, String)>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(summary(&session.shown()?.run))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DiffTexts {
    pub old: String,
    pub new: String,
}

impl Request for DiffTexts {
    type Reply = Vec<DiffLine>;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(diff(&self.old, &self.new, CONTEXT_LINES))
    }
}

#[derive(Default)]
pub(super) struct ResilienceHandler {
    asked: Option<(Topic, Option<u32>)>,
    workload: Option<u32>,
    analyses: Vec<Box<dyn Analysis>>,
}

impl ResilienceHandler {
    fn begin(&mut self, run: &Run, topic: Topic, chosen: Option<u32>) {
        let context = context(run, chosen);
        self.analyses.clear();
        self.workload = context.as_ref().map(|context| context.id.0);
        let Some(context) = context else { return };
        match topic {
            Topic::Survival => {
                self.workload = self.workload.filter(|id| chosen == Some(*id));
                self.analyses.push(Box::new(Survival::new(run, self.workload.map(WorkloadId))));
            }
            Topic::Odds => self.analyses.push(Box::new(Odds::new(run, &context))),
            Topic::Capacity => {
                self.analyses.push(capacity::of(&context));
                if let Some(zone_cost) = ZoneCost::new(&context) {
                    self.analyses.push(Box::new(zone_cost));
                }
                for constraint in context.constraints().take(MOST_CONSTRAINTS) {
                    self.analyses.push(Box::new(SkewCost::new(run, &context, constraint)));
                }
            }
        }
    }

    fn advance(&mut self, run: &Run) -> ResilienceReport {
        let is_whole = self.analyses.iter_mut().all(|analysis| analysis.advance(run, SLICE));
        let sum = |part: usize| self.analyses.iter().map(|it| it.progress()[part]).sum();
        ResilienceReport {
            sections: self.analyses.iter().flat_map(|analysis| analysis.sections(run)).collect(),
            progress: (!is_whole).then(|| [sum(0), sum(1)]),
            workload: self.workload,
        }
    }
}

/// The chosen workload or, if that has no pods, the first that has.
fn context(run: &Run, chosen: Option<u32>) -> Option<LintContext<'_>> {
    let cluster = run.cluster();
    let chosen = chosen.map(WorkloadId).filter(|id| *id < cluster.workloads.next_id());
    let all = cluster.workloads.iter().map(|(id, _)| id);
    chosen
        .into_iter()
        .chain(main_workload(run))
        .chain(all)
        .find_map(|id| LintContext::new(cluster, id))
}
