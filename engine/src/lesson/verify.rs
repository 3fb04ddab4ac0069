//! Holds what a lesson states against what the engine does.

use super::trial::{self, PageStep};
use super::view::{Fact, LessonView};
use super::{Lesson, LessonPage, challenge, measure};
use crate::simulation::{Run, Scenario};

impl Lesson {
    /// Runs every page on its own seed, and on the seeds from 1 to `seeds` for its certain expectations.
    pub fn open(self, seeds: u32) -> Result<LessonView, String> {
        let (mut pages, mut faults) = (Vec::new(), Vec::new());
        for (number, mut page) in (1..).zip(self.pages) {
            let run = trial::run(&page.view.scenario, page.view.scenario.seed)?;
            let usual = match run.commands.is_empty() {
                true => PageStep::Step(0),
                false => PageStep::BeforeCommands,
            };
            page.view.step = match page.step.step_in(&run) {
                last if last == run.last_step() => u32::MAX,
                step => step,
            };
            page.view.from = page.from.unwrap_or(usual).step_in(&run).min(page.view.step);
            let found = match &page.view.solution {
                Some(solution) => challenge_faults(&page, solution)?,
                None => expectation_faults(&page, &run, seeds)?,
            };
            faults.extend(found.iter().map(|fault| format!("Page {number}: {fault}")));
            pages.push(page.view);
        }
        Ok(LessonView {
            title: self.title,
            is_quiz: self.is_quiz,
            pages,
            to_try: self.to_try,
            faults,
        })
    }

    /// Measures a page's expectations, or its goal, on the scenario as the learner has it.
    pub fn check(&self, index: usize, scenario: &Scenario) -> Result<Vec<Fact>, String> {
        let page = self.pages.get(index).ok_or("The lesson has no such page.")?;
        if page.view.solution.is_some() {
            return challenge::judge(page, scenario);
        }
        let measure = |scenario: &Scenario, page_step: PageStep| {
            let run = trial::run(scenario, scenario.seed)?;
            let step = page_step.step_in(&run);
            Ok::<Vec<_>, String>(
                page.expectations.iter().map(|expectation| expectation.check(&run, step)).collect(),
            )
        };
        let mut facts = measure(scenario, page.step)?;
        if page.view.compare {
            let before = &self.pages[index - 1];
            for (fact, old) in facts.iter_mut().zip(measure(&before.view.scenario, before.step)?) {
                fact.before = Some(old.found);
            }
        }
        Ok(facts)
    }
}

fn expectation_faults(page: &LessonPage, own: &Run, seeds: u32) -> Result<Vec<String>, String> {
    let scenario = &page.view.scenario;
    let mut faults = Vec::new();
    if !page.expectations.iter().any(|expectation| expectation.is_about_errors()) {
        faults.extend(measure::first_error(own));
    }
    let mut standing: Vec<_> = page.expectations.iter().collect();
    for seed in trial::seeds(scenario, seeds) {
        if standing.is_empty() {
            break;
        }
        let run = trial::run(scenario, seed)?;
        standing.retain(|expectation| {
            let fact = expectation.check(&run, page.step.step_in(&run));
            if !fact.holds {
                faults.push(mismatch(&Fact { seed: Some(seed), ..fact.clone() }));
            }
            fact.holds && expectation.is_certain
        });
    }
    Ok(faults)
}

fn challenge_faults(page: &LessonPage, solution: &Scenario) -> Result<Vec<String>, String> {
    let mut faults = Vec::new();
    if challenge::judge(page, &page.view.scenario)?.iter().all(|fact| fact.holds) {
        faults.push("the goal is met before anything is changed.".into());
    }
    for fact in challenge::judge(page, solution)?.iter().filter(|fact| !fact.holds) {
        faults.push(format!("with the solution, {}", mismatch(fact)));
    }
    Ok(faults)
}

fn mismatch(Fact { label, wanted, found, seed, .. }: &Fact) -> String {
    match seed {
        _ if wanted.is_empty() => format!("{label} is broken. {found}"),
        Some(seed) => format!("{label} is {found} on seed {seed}, not {wanted}."),
        None => format!("{label} is {found}, not {wanted}."),
    }
}
