//! `skewlab check` on Markdown pages: each `skewlab` fence is a scenario of its own.

use std::io::{self, Write};
use std::sync::Arc;

use serde_json::json;

use super::report::judge;
use super::{
    Annotation, CheckArguments, CheckFormat, FailOn, Problem, github, json, markdown, sarif,
};
use crate::cli::diagnostics::DiagnosticPrinter;
use crate::cli::files::{Files, Page};
use crate::lesson::{Checklist, Expectation};
use crate::manifest::Locator;
use crate::model::{Code, Diagnostic, Location, Severity, Source, words};
use crate::report::text::say;
use crate::stored::fence::{FencedScenario, fences};

struct PageReport {
    files: Files,
    locator: Locator,
    diagnostics: Vec<Diagnostic<Location>>,
    figures: usize,
    results: usize,
}

/// `files` has the errors of reading the pages.
pub fn execute(
    arguments: &CheckArguments,
    pages: Vec<Page>,
    mut files: Files,
    out: &mut dyn Write,
) -> (u8, io::Result<()>) {
    let mut reports: Vec<_> =
        pages.into_iter().map(|page| PageReport::of(page, arguments, &mut files)).collect();
    let mut unread = std::mem::take(&mut files.errors);
    if !arguments.against.is_empty() || arguments.questions.are_asked() {
        let message = "--against, --odds and --capacity take one scenario, not a whole page.";
        let hint = "Choose a skewlab fence with --figure N, counted from 1.";
        unread.push(Diagnostic::error(Code::Unreadable, message).hint(hint));
    }
    let (fail_on, is_whole) = (arguments.fail_on.unwrap_or(FailOn::Error), unread.is_empty());
    let mut diagnostics = reports.iter().flat_map(|report| &report.diagnostics);
    let fails = diagnostics.any(|diagnostic| fail_on.includes(diagnostic.severity));
    reports.insert(0, PageReport::new(files, Locator::default(), unread));
    let written = match arguments.format {
        CheckFormat::Text => write_text(&reports, out),
        CheckFormat::Json => write_json(&reports, out),
        CheckFormat::Sarif => sarif::write(&annotations(&reports), is_whole, out),
        CheckFormat::Github => github::write(&annotations(&reports), out),
        CheckFormat::Markdown => markdown::write_findings(&annotations(&reports), out),
    };
    (if is_whole { fails.into() } else { 2 }, written)
}

impl PageReport {
    fn new(files: Files, locator: Locator, diagnostics: Vec<Diagnostic>) -> Self {
        let located = |each: Diagnostic| each.map_location(|span| locator.locate(span));
        let mut diagnostics: Vec<_> = diagnostics.into_iter().map(located).collect();
        diagnostics.sort_by_key(|diagnostic| diagnostic.location);
        Self { files, locator, diagnostics, figures: 0, results: 0 }
    }

    fn problems(&self) -> Vec<Problem> {
        self.diagnostics.iter().cloned().map(Problem::of_input).collect()
    }

    fn of(Page { path, text }: Page, arguments: &CheckArguments, files: &mut Files) -> Self {
        let (text, mut locator) = (Arc::new(text), Locator::default());
        locator.add(Source::Manifests, text.clone());
        let (fences, mut diagnostics, mut results) = (fences(&text), Vec::new(), 0);
        for fence in &fences {
            match fence.read() {
                Ok(fenced) => {
                    results += fenced.results.len();
                    diagnostics.extend(check_figure(&fenced, arguments, files));
                }
                Err(error) => diagnostics.push(*error),
            }
        }
        Self {
            figures: fences.len(),
            results,
            ..Self::new(Files::named(&path), locator, diagnostics)
        }
    }
}

/// No lint runs, since a figure may show a problem on purpose.
fn check_figure(
    fenced: &FencedScenario,
    arguments: &CheckArguments,
    files: &mut Files,
) -> Vec<Diagnostic> {
    let mut run = arguments.scenario.run_figure(fenced.document.scenario.clone(), files);
    let step = fenced.document.view.step.min(run.last_step());
    let (mut found, mut expects_error) = (Vec::new(), false);
    for stated in &fenced.results {
        let error = match Expectation::new(&stated.measure, &stated.value, false) {
            Err(message) => Diagnostic::error(Code::InvalidValue, message),
            // Without a run there is nothing to measure, and the error says why.
            Ok(expectation) if !run.is_simulated() && !expectation.is_about_errors() => continue,
            Ok(expectation) => {
                let (fact, worst) = expectation.check_with_domain(&run, step);
                if fact.holds {
                    expects_error |= expectation.is_about_errors();
                    continue;
                }
                let message =
                    format!("{} is {}, not {}.", stated.measure, fact.found, stated.value);
                let hint = worst.map(|it| format!("{} breaks it: {}", it.name, it.command));
                Diagnostic { hint, ..Diagnostic::error(Code::FalseExpectation, message) }
            }
        };
        found.push(error.at(stated.span));
    }
    let mut diagnostics = run.diagnostics();
    if run.is_whole() {
        // The fence's own are checked above, each at its line.
        run.scenario.expect.clone_from(&arguments.expect.expect);
        let verdicts = judge(Checklist::new(&run), &run);
        let problems = verdicts.iter().filter_map(|verdict| Problem::of_verdict(verdict, &run));
        diagnostics.extend(problems.map(|problem| problem.diagnostic));
    }
    let is_reported = |diagnostic: &Diagnostic<Location>| match diagnostic.severity {
        Severity::Error => !expects_error || diagnostic.code == Code::FalseExpectation,
        Severity::Warning => !arguments.allow.iter().any(|name| name == diagnostic.code.name()),
        Severity::Note => false,
    };
    found.extend(diagnostics.into_iter().filter(is_reported).map(|diagnostic| {
        let span = fenced.place_of(&diagnostic);
        diagnostic.map_location(|_| span).at(span)
    }));
    found
}

fn annotations(reports: &[PageReport]) -> Vec<Annotation> {
    reports.iter().flat_map(|report| Annotation::all(&report.problems(), &report.files)).collect()
}

fn count(reports: &[PageReport], severity: Severity) -> usize {
    let all = reports.iter().flat_map(|report| &report.diagnostics);
    all.filter(|diagnostic| diagnostic.severity == severity).count()
}

/// The figures, and the results that they state.
fn totals(reports: &[PageReport]) -> (usize, usize) {
    (reports.iter().map(|it| it.figures).sum(), reports.iter().map(|it| it.results).sum())
}

fn write_text(reports: &[PageReport], out: &mut dyn Write) -> io::Result<()> {
    for PageReport { files, locator, diagnostics, .. } in reports {
        DiagnosticPrinter { locator, files }.write_all(diagnostics, &mut anstream::stdout())?;
    }
    let (figures, results) = totals(reports);
    let (figures, results) =
        (words::count(figures, "figure"), words::count(results, "stated result"));
    let [errors, warnings] = [Severity::Error, Severity::Warning]
        .map(|severity| words::count(count(reports, severity), severity.name()));
    say(out, 0, &format!("{figures} with {results}: {errors}, {warnings}"))
}

fn write_json(reports: &[PageReport], out: &mut dyn Write) -> io::Result<()> {
    let entries = reports.iter().flat_map(|report| {
        report.problems().into_iter().map(|problem| json::entry(&problem, &report.files))
    });
    let (figures, results) = totals(reports);
    let report = json!({
        "diagnostics": entries.collect::<Vec<_>>(),
        "survival": [],
        "leftOut": [],
        "figures": figures,
        "results": results,
    });
    writeln!(out, "{report}")
}
