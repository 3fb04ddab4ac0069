//! Links that replay problems in the playground.

use super::problem::{Problem, ProblemOrigin};
use crate::cli::link::address;
use crate::simulation::Run;
use crate::stored::{Document, link, privacy};

const MOST_LINKS: usize = 20;

/// The gravest problems get one. Like any link, it holds only what bears on the run.
pub fn add(run: &Run, base: &str, problems: &mut [Problem]) {
    let Ok(scenario) = privacy::essential_scenario(run.whole_scenario()) else { return };
    let mut linked: Vec<_> = problems.iter_mut().collect();
    linked.retain(|problem| {
        !matches!(problem.origin, ProblemOrigin::Input) || problem.workload_id.is_some()
    });
    linked.sort_by_key(|problem| problem.severity());
    for problem in linked.into_iter().take(MOST_LINKS) {
        let mut document = Document::new(scenario.clone());
        document.scenario.commands.extend_from_slice(problem.commands());
        document.scenario.seed = problem.seed().unwrap_or(scenario.seed);
        if let Some(advice) = problem.advice().filter(|advice| advice.commands.is_empty()) {
            document.view.step = advice.step.unwrap_or(document.view.step);
        }
        // If one is too long, so are the others.
        let Some(fragment) = link::pack(&document.write()) else { return };
        problem.link = Some(address(base, &fragment));
    }
}
