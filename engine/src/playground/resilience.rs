//! Survival, odds and capacity for the run that is shown, and what Compare sets side by side.

use serde::{Deserialize, Serialize};

use crate::advice::LintContext;
use crate::advice::diff::{DiffLine, diff};
use crate::advice::resilience::Analysis;
use crate::advice::resilience::capacity::Capacity;
use crate::advice::resilience::odds::Odds;
use crate::advice::resilience::skew_cost::SkewCost;
use crate::advice::resilience::summary::summary;
use crate::advice::resilience::survival::Survival;
pub use crate::advice::resilience::view::{Cell, ResilienceRow, ResilienceSection, ScenarioChange};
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Does a bounded slice of the work. Ask again until the findings are whole. Without a
    /// `WorkloadView::id` it is about the run's main workload.
    Inquire(Topic, Option<u32>),
    Summary,
    /// An old text and a new one.
    Diff(String, String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Report(ResilienceReport),
    /// Labels and values.
    Summary(Vec<(String, String)>),
    Diff(Vec<DiffLine>),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ResilienceReport {
    pub sections: Vec<ResilienceSection>,
    /// The simulations that are done, and all of them. Absent once the findings are whole.
    pub progress: Option<[u32; 2]>,
    /// The `WorkloadView::id` that they are about.
    pub workload: Option<u32>,
}

#[derive(Default)]
pub(super) struct Handler {
    asked: Option<(Topic, Option<u32>)>,
    workload: Option<u32>,
    inquiries: Vec<Box<dyn Analysis>>,
}

impl Handler {
    pub(super) fn answer(&mut self, run: &Run, question: Question) -> Answer {
        match question {
            Question::Inquire(topic, workload) => {
                if self.asked.replace((topic, workload)) != Some((topic, workload)) {
                    self.begin(run, topic, subject(run, workload));
                }
                Answer::Report(self.advance(run))
            }
            Question::Summary => Answer::Summary(summary(run, subject(run, None).as_ref())),
            Question::Diff(old, new) => Answer::Diff(diff(&old, &new, CONTEXT_LINES)),
        }
    }

    fn begin(&mut self, run: &Run, topic: Topic, subject: Option<LintContext>) {
        self.inquiries.clear();
        self.workload = subject.as_ref().map(|subject| subject.id.0);
        let Some(subject) = subject else { return };
        match topic {
            Topic::Survival => self.inquiries.push(Box::new(Survival::new(run))),
            Topic::Odds => self.inquiries.push(Box::new(Odds::new(run, &subject))),
            Topic::Capacity => {
                self.inquiries.push(Box::new(Capacity::new(&subject)));
                for constraint in subject.constraints().take(MOST_CONSTRAINTS) {
                    self.inquiries.push(Box::new(SkewCost::new(run, &subject, constraint)));
                }
            }
        }
    }

    fn advance(&mut self, run: &Run) -> ResilienceReport {
        let is_whole = self.inquiries.iter_mut().all(|inquiry| inquiry.advance(run, SLICE));
        let sum = |part: usize| self.inquiries.iter().map(|it| it.progress()[part]).sum();
        ResilienceReport {
            sections: self.inquiries.iter().flat_map(|inquiry| inquiry.sections(run)).collect(),
            progress: (!is_whole).then(|| [sum(0), sum(1)]),
            workload: self.workload,
        }
    }
}

/// The chosen workload or, if that has no pods, the first that has.
fn subject(run: &Run, chosen: Option<u32>) -> Option<LintContext<'_>> {
    let cluster = run.cluster();
    let chosen = chosen.map(WorkloadId).filter(|id| *id < cluster.workloads.next_id());
    let all = cluster.workloads.iter().map(|(id, _)| id);
    chosen
        .into_iter()
        .chain(main_workload(run))
        .chain(all)
        .find_map(|id| LintContext::new(cluster, id))
}
