//! `skewlab check`.

mod against;
mod annotation;
mod github;
mod json;
mod links;
mod markdown;
mod pages;
mod problem;
mod questions;
mod report;
mod sarif;
mod stand_in;
mod templates;
mod text;

use std::io::{self, Write};
use std::mem::ManuallyDrop;

use clap::{Args, ValueEnum};

use super::files::Files;
use super::scenario::{ExpectArguments, SimulationArguments};
use crate::model::Severity;
use crate::simulation::Run;
use annotation::Annotation;
use problem::Problem;
use questions::QuestionArguments;
use report::CheckReport;

#[derive(Args)]
pub struct CheckArguments {
    #[command(flatten)]
    scenario: SimulationArguments,
    #[command(flatten)]
    expect: ExpectArguments,
    #[arg(long, value_enum, default_value = "text")]
    format: CheckFormat,
    /// Leaves out the warnings and notes with this code. Can be repeated, or list codes with commas
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<String>,
    /// The least severity that makes it exit 1 [default: warning, or error for Markdown pages]
    #[arg(long, value_enum, value_name = "SEVERITY")]
    fail_on: Option<FailOn>,
    /// Reports only what is better or worse than with this file or directory. Can be repeated
    #[arg(long, value_name = "OLD")]
    against: Vec<String>,
    /// Where the playground is served. With it, findings have a link that replays them
    #[arg(long, value_name = "URL")]
    base: Option<String>,
    #[command(flatten)]
    questions: QuestionArguments,
}

#[derive(Clone, Copy, ValueEnum)]
enum CheckFormat {
    Text,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A summary for a pull request
    Markdown,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Note,
    Never,
}

impl FailOn {
    fn includes(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity <= Severity::Error,
            Self::Warning => severity <= Severity::Warning,
            Self::Note => true,
            Self::Never => false,
        }
    }
}

pub fn execute(arguments: &CheckArguments, out: &mut dyn Write) -> (u8, io::Result<()>) {
    let mut files = Files::default();
    if let Some(found) = arguments.scenario.pages(&mut files) {
        return pages::execute(arguments, found, files, out);
    }
    // Freeing a large run piece by piece would only delay the exit.
    let mut run = ManuallyDrop::new(arguments.scenario.run(&mut files));
    arguments.expect.add_to(&mut run.scenario);
    let mut report = CheckReport::of(&run, &arguments.allow);
    if !run.is_whole() {
        return (2, write(arguments.format, &run, &report, &files, out));
    }
    if !arguments.against.is_empty() {
        let mut old_files = Files::default();
        let Some(old) = against::old_run(arguments, &mut old_files) else {
            return finish(arguments, &run, report, &files, out);
        };
        let mut old_report = CheckReport::without_fixes(&old, &arguments.allow);
        if !old.is_whole() {
            old_report.left_out.push("These are about the input of --against.".into());
            return (2, write(arguments.format, &old, &old_report, &old_files, out));
        }
        against::keep_changes((&run, &mut report), (&old, old_report));
    }
    finish(arguments, &run, report, &files, out)
}

/// Adds what the flags ask for to the report of a whole run, and writes it.
fn finish(
    arguments: &CheckArguments,
    run: &Run,
    mut report: CheckReport,
    files: &Files,
    out: &mut dyn Write,
) -> (u8, io::Result<()>) {
    stand_in::mark(run, &mut report.problems);
    if let Some(base) = &arguments.base {
        links::add(run, base, &mut report.problems);
    }
    let is_answered = arguments.questions.answer(run, &mut report);
    let fail_on = arguments.fail_on.unwrap_or(FailOn::Warning);
    let fails = report.problems.iter().any(|problem| fail_on.includes(problem.severity()));
    (if is_answered { fails.into() } else { 2 }, write(arguments.format, run, &report, files, out))
}

fn write(
    format: CheckFormat,
    run: &Run,
    report: &CheckReport,
    files: &Files,
    out: &mut dyn Write,
) -> io::Result<()> {
    let annotations = || Annotation::all(&report.problems, files);
    match format {
        CheckFormat::Text => text::write(run, report, files, out),
        CheckFormat::Json => json::write(report, files, out),
        CheckFormat::Sarif => sarif::write(&annotations(), run.is_whole(), out),
        CheckFormat::Github => github::write(&annotations(), out),
        CheckFormat::Markdown => {
            markdown::write_findings(&annotations(), out)?;
            markdown::write_results(run, report, out)
        }
    }
}
