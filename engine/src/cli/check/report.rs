//! Gathers all that `check` prints about one run.

use super::against::Changes;
use super::problem::Problem;
use super::templates::Templates;
use crate::advice::Review;
use crate::advice::resilience::Analysis;
use crate::advice::resilience::survival::{Survival, SurvivalTable};
use crate::advice::resilience::view::ResilienceSection;
use crate::cluster::WorkloadId;
use crate::lesson::Checklist;
use crate::lesson::view::Verdict;
use crate::model::{Location, Severity, Source, Span};
use crate::simulation::Run;

#[derive(Default)]
pub struct CheckReport {
    /// The reader's and the run's own, then false expectations, then advice.
    pub problems: Vec<Problem>,
    /// What the limits on work left undone, in sentences.
    pub left_out: Vec<String>,
    pub verdicts: Vec<Verdict>,
    pub survival: SurvivalTable,
    pub odds: Vec<ResilienceSection>,
    pub capacity: Vec<ResilienceSection>,
    /// With `--against`. Then `problems` has only those that are new or worse.
    pub changes: Option<Changes>,
}

impl CheckReport {
    pub fn of(run: &Run, allowed: &[String]) -> Self {
        let review = run.is_whole().then(|| {
            let mut review = Review::new(run);
            while !review.advance(run, usize::MAX) {}
            review
        });
        Self::with_survival(run, review, allowed)
    }

    pub fn without_fixes(run: &Run, allowed: &[String]) -> Self {
        Self::with_survival(run, analysed(run), allowed)
    }

    /// Its problems and verdicts alone.
    pub fn of_problems(run: &Run) -> Self {
        Self::new(run, analysed(run).as_ref(), &[])
    }

    fn with_survival(run: &Run, review: Option<Review>, allowed: &[String]) -> Self {
        let mut report = Self::new(run, review.as_ref(), allowed);
        if let Some(review) = review {
            let mut survival = Survival::after(review, run);
            while !survival.advance(run, usize::MAX) {}
            report.survival = survival.table;
        }
        report
    }

    fn new(run: &Run, review: Option<&Review>, allowed: &[String]) -> Self {
        let advice = review.map(|review| review.list(run)).unwrap_or_default();
        let verdicts = if run.is_whole() { judge(Checklist::new(run), run) } else { Vec::new() };
        let mut diagnostics = run.diagnostics();
        diagnostics.retain(|diagnostic| {
            diagnostic.severity == Severity::Error
                || !advice.items.iter().any(|item| item.supersedes(diagnostic))
        });
        let mut problems: Vec<_> = diagnostics.into_iter().map(Problem::of_input).collect();
        problems.extend(verdicts.iter().filter_map(|verdict| Problem::of_verdict(verdict, run)));
        problems.extend(advice.items.into_iter().map(Problem::of_advice));
        name_sources(run, &mut problems);
        problems.retain(|problem| !is_allowed(problem, run, allowed));
        Self { problems, verdicts, left_out: advice.left_out, ..Self::default() }
    }
}

pub fn judge(mut checklist: Checklist, run: &Run) -> Vec<Verdict> {
    while !checklist.advance(run, usize::MAX) {}
    checklist.verdicts
}

/// A review without the work of trying fixes. `None` for a run that is not whole.
fn analysed(run: &Run) -> Option<Review> {
    let mut review = run.is_whole().then(|| Review::new(run))?;
    while !review.has_analysed() && !review.advance(run, 1) {}
    Some(review)
}

fn is_allowed(problem: &Problem, run: &Run, allowed: &[String]) -> bool {
    let code = problem.diagnostic.code;
    problem.severity() != Severity::Error
        && (allowed.iter().any(|name| name == code.name())
            || problem.workload_id.is_some_and(|id| run.allows(id, code)))
}

/// Gives each problem its workload and its Helm template.
fn name_sources(run: &Run, problems: &mut [Problem]) {
    let workloads = &run.cluster().workloads;
    let mut spans: Vec<_> = workloads.iter().map(|(id, live)| (live.spec.span, id)).collect();
    spans.retain(|(span, _)| !span.range().is_empty());
    spans.sort();
    let templates = Templates::find(run.input.locator.text(Source::Manifests));
    for problem in problems {
        let location = problem.diagnostic.location;
        let id = problem.workload_id.or_else(|| workload_at(location?, &spans, run));
        problem.workload_id = id;
        problem.workload = id.map(|id| workloads[id].spec.target());
        problem.template = location.and_then(|at| templates.at(at)).map(String::from);
    }
}

fn workload_at(at: Location, spans: &[(Span, WorkloadId)], run: &Run) -> Option<WorkloadId> {
    let (locator, wanted) = (&run.input.locator, (at.source, at.line, at.column));
    let begun = spans.partition_point(|(span, _)| {
        let start = locator.locate(*span);
        (start.source, start.line, start.column) <= wanted
    });
    let (span, id) = spans[..begun].last()?;
    let whole = locator.locate(*span);
    (wanted < (whole.source, whole.end_line, whole.end_column)).then_some(*id)
}
