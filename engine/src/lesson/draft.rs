//! A lesson file for a teacher to start from.

use super::claim::Claim;
use super::read::FORMAT;
use super::{Lesson, trial};
use crate::manifest::Tree;
use crate::model::Span;
use crate::simulation::Scenario;
use crate::stored;

const SEEDS: u32 = 20;

/// One page that states what the scenario gives, with what varies by seed set apart.
pub fn draft(scenario: &Scenario) -> Result<String, String> {
    let mut runs = Vec::new();
    for seed in trial::seeds(scenario, SEEDS) {
        runs.push(trial::run(scenario, seed)?);
    }
    let (mut certain, mut lucky) = (String::new(), String::new());
    for label in ["pods per zone", "running", "pending"] {
        let claim = Claim::new(label, "?", true)?;
        let found: Vec<_> =
            runs.iter().map(|run| claim.check(run, run.last_step()).found).collect();
        let list = if found.iter().all(|it| *it == found[0]) { &mut certain } else { &mut lucky };
        *list += &format!("    {label}: {}\n", found[0]);
    }
    let section = |key, list: String| match list.is_empty() {
        true => list,
        false => format!("  {key}:\n{list}"),
    };
    let scenario = Tree::map([("scenario", stored::scenario_tree(scenario))], Span::default());
    let text = format!(
        "lesson: {FORMAT}
title: My lesson
{}pages:
- title: The first page
  text: Say what to look at.
  result: Say what happened, and why.
{}{}try: Give the learner something to change.
",
        stored::write(&scenario),
        section("expect", certain),
        section("expectThisSeed", lucky),
    );
    Lesson::read(&text).map_err(|diagnostic| diagnostic.message)?;
    Ok(text)
}
