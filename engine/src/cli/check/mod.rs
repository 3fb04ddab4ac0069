//! `skewlab check`.

mod json;
mod pages;
mod text;

use std::io::{self, Write};

use clap::{Args, ValueEnum};

use super::files::Files;
use super::scenario::SimulationArguments;
use crate::advice::Review;
use crate::advice::resilience::Analysis;
use crate::advice::resilience::survival::{Survival, SurvivalTable};
use crate::advice::view::AdviceList;
use crate::model::{Code, Diagnostic, Location, Severity};
use crate::simulation::Run;

#[derive(Args)]
pub struct CheckArguments {
    #[command(flatten)]
    scenario: SimulationArguments,
    #[arg(long, value_enum, default_value = "text")]
    format: CheckFormat,
    /// Leaves out the warnings and notes with this code. Can be repeated, or list codes with commas
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum CheckFormat {
    Text,
    Json,
}

/// All that `check` prints.
struct CheckReport {
    /// The reader's and the run's own.
    diagnostics: Vec<Diagnostic<Location>>,
    advice: AdviceList,
    survival: SurvivalTable,
}

pub fn execute(arguments: &CheckArguments, out: &mut dyn Write) -> (u8, io::Result<()>) {
    let mut files = Files::default();
    if let Some(found) = arguments.scenario.pages(&mut files) {
        return pages::execute(arguments, found, files, out);
    }
    // Freeing a large run piece by piece would only delay the exit.
    let run = std::mem::ManuallyDrop::new(arguments.scenario.run(&mut files));
    let report = CheckReport::of(&run, &arguments.allow);
    let written = match arguments.format {
        CheckFormat::Text => text::write(&run, &report, &files, out),
        CheckFormat::Json => json::write(&report, &files, out),
    };
    let is_clean = report.severities().all(|severity| severity == Severity::Note);
    (if run.is_whole() { u8::from(!is_clean) } else { 2 }, written)
}

impl CheckReport {
    fn of(run: &Run, allowed: &[String]) -> Self {
        let is_allowed = |code: Code| allowed.iter().any(|name| name == code.name());
        let (mut advice, mut table) = <(AdviceList, SurvivalTable)>::default();
        if run.is_whole() {
            let (mut review, mut survival) = (Review::new(run), Survival::new(run, None));
            while !review.advance(run, usize::MAX) {}
            while !survival.advance(run, usize::MAX) {}
            (advice, table) = (review.list(run), survival.table);
        }
        let mut diagnostics = run.diagnostics();
        diagnostics.retain(|diagnostic| {
            let is_said = advice.items.iter().any(|item| item.supersedes(diagnostic));
            diagnostic.severity == Severity::Error || !is_said && !is_allowed(diagnostic.code)
        });
        advice.items.retain(|item| !is_allowed(item.diagnostic.code));
        Self { diagnostics, advice, survival: table }
    }

    fn severities(&self) -> impl Iterator<Item = Severity> {
        let of_input = self.diagnostics.iter().map(|diagnostic| diagnostic.severity);
        of_input.chain(self.advice.items.iter().map(|item| item.diagnostic.severity))
    }
}
