//! A lesson file for a teacher to start from.

use super::expectation::Expectation;
use super::file::{FORMAT, LessonFile, StoredExpectations, StoredPage};
use super::{Lesson, trial};
use crate::simulation::Scenario;
use crate::stored::{self, StoredScenario, WholeNumber, privacy};

const SEEDS: u32 = 20;

/// One page that states what the scenario gives, with what varies by seed set apart.
pub fn draft(scenario: &Scenario) -> Result<String, String> {
    let essential = privacy::essential_scenario(scenario.clone());
    let scenario = &essential.map_err(|diagnostic| diagnostic.message)?;
    let mut runs = Vec::new();
    for seed in trial::seeds(scenario, SEEDS) {
        runs.push(trial::run(scenario, seed)?);
    }
    let (mut certain, mut lucky) = (StoredExpectations::new(), StoredExpectations::new());
    for label in ["pods per zone", "running", "pending"] {
        let expectation = Expectation::new(label, "?", true)?;
        let found: Vec<_> =
            runs.iter().map(|run| expectation.check(run, run.last_step()).found).collect();
        let list = if found.iter().all(|it| *it == found[0]) { &mut certain } else { &mut lucky };
        list.insert(label.into(), Some(found[0].clone()));
    }
    let page = StoredPage {
        title: Some("The first page".into()),
        text: Some("Say what to look at.".into()),
        result: Some("Say what happened, and why.".into()),
        expect: (!certain.is_empty()).then_some(certain),
        expect_this_seed: (!lucky.is_empty()).then_some(lucky),
        ..StoredPage::default()
    };
    let text = stored::write(&LessonFile {
        lesson: WholeNumber(FORMAT),
        title: Some("My lesson".into()),
        quiz: None,
        scenario: Some(StoredScenario::new(scenario)),
        pages: Some(vec![page]),
        to_try: Some("Give the learner something to change.".into()),
    });
    Lesson::read(&text).map_err(|diagnostic| diagnostic.message)?;
    Ok(text)
}
