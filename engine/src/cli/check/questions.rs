//! Odds and capacity, which `check` works out only when asked.

use clap::{ArgGroup, Args};

use super::problem::Problem;
use super::report::CheckReport;
use crate::advice::LintContext;
use crate::advice::resilience::Analysis;
use crate::advice::resilience::capacity;
use crate::advice::resilience::odds::Odds;
use crate::advice::resilience::view::ResilienceSection;
use crate::model::{Code, Diagnostic, Provenance, Workload, words};
use crate::simulation::Run;

const MOST_WORKLOADS: usize = 10;

#[derive(Args)]
#[command(next_help_heading = "Further questions")]
#[command(group = ArgGroup::new("question").multiple(true))]
pub struct QuestionArguments {
    /// Runs the scenario with up to 200 seeds, and counts each way in which it ends
    #[arg(long, group = "question")]
    odds: bool,
    /// Finds the most replicas that fit, and what stops the next one
    #[arg(long, group = "question")]
    capacity: bool,
    /// Limits both to this workload: NAME or NAMESPACE/NAME. Can be repeated
    #[arg(long, value_name = "NAME", requires = "question")]
    workload: Vec<String>,
}

impl QuestionArguments {
    pub fn are_asked(&self) -> bool {
        self.odds || self.capacity
    }

    /// Returns false, after adding an error, if `--workload` names none that has pods.
    pub fn answer(&self, run: &Run, report: &mut CheckReport) -> bool {
        if !self.are_asked() {
            return true;
        }
        let cluster = run.cluster();
        let chosen = cluster.workloads.iter().filter(|(_, live)| self.includes(&live.spec));
        let contexts: Vec<_> = chosen.filter_map(|(id, _)| LintContext::new(cluster, id)).collect();
        let is_unknown = |name: &&String| !contexts.iter().any(|it| is_named(it.workload, name));
        if let Some(name) = self.workload.iter().find(is_unknown) {
            let message = format!("--workload {name}: no workload of that name has pods.");
            let error = Diagnostic::error(Code::InvalidValue, message);
            let error = error.map_location(|span| run.input.locator.locate(span));
            report.problems.insert(0, Problem::of_input(error));
            return false;
        }
        for context in contexts.iter().take(MOST_WORKLOADS) {
            if self.odds {
                report.odds.extend(sections(&mut Odds::new(run, context), run));
            }
            if self.capacity {
                report.capacity.extend(sections(&mut *capacity::of(context), run));
            }
        }
        if contexts.len() > MOST_WORKLOADS {
            let rest = words::count(contexts.len() - MOST_WORKLOADS, "more workload");
            report
                .left_out
                .push(format!("No odds or capacity for {rest}. Name one with --workload."));
        }
        true
    }

    fn includes(&self, workload: &Workload) -> bool {
        match self.workload.is_empty() {
            true => workload.provenance != Provenance::Hook,
            false => self.workload.iter().any(|name| is_named(workload, name)),
        }
    }
}

fn is_named(workload: &Workload, name: &str) -> bool {
    workload.name == name || name.split_once('/') == Some((&workload.namespace, &workload.name))
}

fn sections(analysis: &mut dyn Analysis, run: &Run) -> Vec<ResilienceSection> {
    while !analysis.advance(run, usize::MAX) {}
    analysis.sections(run)
}
