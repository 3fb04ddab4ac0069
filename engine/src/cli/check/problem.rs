//! One thing that `check` reports, whether the reader, advice or an expectation found it.

use crate::advice::view::Advice;
use crate::cluster::WorkloadId;
use crate::lesson::view::{Verdict, VerdictState};
use crate::model::{Code, Diagnostic, Location, Severity, Span, words};
use crate::simulation::Run;

pub struct Problem {
    pub diagnostic: Diagnostic<Location>,
    pub origin: ProblemOrigin,
    pub workload_id: Option<WorkloadId>,
    /// As a command names it: `deployment/web -n shop`.
    pub workload: Option<String>,
    /// The Helm template that its lines were rendered from.
    pub template: Option<String>,
    /// It does not show on a cluster with more room and with all that the pods ask for.
    pub rests_on_stand_in: bool,
    pub link: Option<String>,
}

pub enum ProblemOrigin {
    /// The reader or the run.
    Input,
    Advice(Box<Advice>),
    Expectation(Box<Verdict>),
}

impl Problem {
    pub fn of_input(diagnostic: Diagnostic<Location>) -> Self {
        Self {
            diagnostic,
            origin: ProblemOrigin::Input,
            workload_id: None,
            workload: None,
            template: None,
            rests_on_stand_in: false,
            link: None,
        }
    }

    pub fn of_advice(advice: Advice) -> Self {
        let plain = Self::of_input(advice.diagnostic.clone());
        let workload_id = Some(WorkloadId(advice.workload));
        Self { workload_id, origin: ProblemOrigin::Advice(advice.into()), ..plain }
    }

    /// `None` if the expectation holds.
    pub fn of_verdict(verdict: &Verdict, run: &Run) -> Option<Self> {
        let Verdict { statement, remark, .. } = verdict;
        let said = |rest: &str| format!("The expectation \"{statement}\" {rest}");
        let diagnostic = match verdict.state {
            VerdictState::Holds => return None,
            VerdictState::False => Diagnostic::error(
                Code::FalseExpectation,
                said(&format!("is false: it is {remark}.")),
            ),
            VerdictState::Invalid => {
                Diagnostic::error(Code::InvalidValue, said(&format!("cannot be checked. {remark}")))
            }
            VerdictState::Unfinished => Diagnostic::warning(
                Code::IncompleteCheck,
                said("was not checked to the end, since the input is large."),
            ),
        };
        let workload_id = verdict.workload.map(WorkloadId);
        let start = workload_id.map(|id| run.cluster().workloads[id].spec.span);
        let start = start.filter(|span| !span.range().is_empty()).map(|span| first_line(span, run));
        let location = verdict.location.or(start);
        let plain = Self::of_input(Diagnostic {
            location,
            ..diagnostic.map_location(|span| run.input.locator.locate(span))
        });
        Some(Self {
            workload_id,
            origin: ProblemOrigin::Expectation(verdict.clone().into()),
            ..plain
        })
    }

    pub fn severity(&self) -> Severity {
        self.diagnostic.severity
    }

    pub fn advice(&self) -> Option<&Advice> {
        if let ProblemOrigin::Advice(advice) = &self.origin { Some(advice) } else { None }
    }

    /// Whether both are about the same thing, in runs of different inputs or on different clusters.
    /// A message about a workload may name pods, or a domain that a tie chose, so it is not compared.
    pub fn is_like(&self, other: &Self) -> bool {
        let (own, others) = (&self.diagnostic, &other.diagnostic);
        let words = |text| str::split(text, char::is_numeric).filter(|part| !part.is_empty());
        (own.code, &self.workload) == (others.code, &other.workload)
            && match (&self.origin, &other.origin) {
                (ProblemOrigin::Expectation(one), ProblemOrigin::Expectation(two)) => {
                    one.statement == two.statement
                }
                _ if self.workload.is_none() => words(&own.message).eq(words(&others.message)),
                _ => own.path == others.path,
            }
    }

    /// Added to the scenario's commands, they show it.
    pub fn commands(&self) -> &[String] {
        match &self.origin {
            ProblemOrigin::Input => &[],
            ProblemOrigin::Advice(advice) => &advice.commands,
            ProblemOrigin::Expectation(verdict) => verdict.command.as_slice(),
        }
    }

    /// The seed on which it shows, if that is not the scenario's own.
    pub fn seed(&self) -> Option<u64> {
        self.advice()?.seed
    }

    /// The command line that shows it, if the run itself does not.
    pub fn replay(&self) -> Option<String> {
        let commands =
            self.commands().iter().map(|command| format!(" --then {}", words::shell_word(command)));
        let seed = self.seed().map(|seed| format!(" --seed {seed}"));
        let options: String = seed.into_iter().chain(commands).collect();
        (!options.is_empty()).then(|| format!("skewlab run FILE...{options}"))
    }
}

fn first_line(span: Span, run: &Run) -> Location {
    let locator = &run.input.locator;
    let text = locator.text(span.source).get(span.range()).unwrap_or_default();
    let length = text.find('\n').unwrap_or(text.len());
    locator.locate(Span { end: span.start + length as u32, ..span })
}

/// "0 errors, 1 warning, 2 notes".
pub fn totals(severities: impl Iterator<Item = Severity> + Clone) -> String {
    let count = |severity: Severity| {
        words::count(severities.clone().filter(|each| *each == severity).count(), severity.name())
    };
    [Severity::Error, Severity::Warning, Severity::Note].map(count).join(", ")
}
