//! Judges the expectations of a scenario and of its workloads, in slices of bounded work.

use super::expectation::Expectation;
use super::sweep::{AnyDomain, Sweep, Watch};
use super::view::{Verdict, VerdictState};
use crate::cluster::WorkloadId;
use crate::model::{CheckAnnotations, Span};
use crate::simulation::Run;

/// In node visits. An expectation that needs more is left unfinished.
const MOST_WORK: usize = 2_000_000_000;
const MOST_EXPECTATIONS: usize = 5000;

/// An expectation as it was written.
struct Statement {
    /// `measure: value`
    text: String,
    /// Without a selector of its own, it is about this workload's pods.
    workload: Option<WorkloadId>,
    /// In an annotation. Otherwise it is one of the scenario's own.
    span: Option<Span>,
}

/// Every call takes the same finished run.
#[derive(Default)]
pub struct Checklist {
    /// In the order of the statements.
    pub verdicts: Vec<Verdict>,
    /// Those that are still to be judged, each with the place of its verdict. The next is last.
    plain: Vec<(usize, Expectation)>,
    swept: Vec<(AnyDomain, Vec<(usize, Expectation)>)>,
    sweeping: Option<(Sweep, Vec<usize>)>,
    spent: usize,
}

impl Checklist {
    /// Of the scenario's own expectations, then those in annotations.
    pub fn new(run: &Run) -> Self {
        let own = run.scenario.expect.iter();
        let own = own.map(|text| Statement { text: text.clone(), workload: None, span: None });
        let annotations = run.input.reading.check_annotations.iter();
        let all = own.chain(annotations.flat_map(|each| statements_in(run, each)));
        let mut checklist = Self::default();
        // The first one past the limit is refused, and that stands for the rest.
        all.take(MOST_EXPECTATIONS + 1).for_each(|statement| checklist.add(run, statement));
        checklist
    }

    fn add(&mut self, run: &Run, Statement { text, workload, span }: Statement) {
        let place = self.verdicts.len();
        let mut verdict = Verdict {
            location: span.map(|span| run.input.locator.locate(span)),
            workload: workload.map(|id| id.0),
            owner: workload.map(|id| run.cluster().workloads[id].spec.name.to_string()),
            sentence: text.clone(),
            statement: text,
            ..Verdict::default()
        };
        let parsed = match place {
            MOST_EXPECTATIONS.. => Err(format!("The limit is {MOST_EXPECTATIONS} expectations.")),
            _ => Expectation::parse(&verdict.statement),
        };
        match parsed.and_then(|expectation| expectation.bound_to(run, workload)) {
            Err(reason) => (verdict.state, verdict.remark) = (VerdictState::Invalid, reason),
            Ok(expectation) => {
                verdict.sentence = expectation.sentence().into();
                let chosen = expectation.pods.first_workload(run.cluster());
                verdict.workload = verdict.workload.or(chosen.map(|id| id.0));
                self.queue(place, expectation);
            }
        }
        self.verdicts.push(verdict);
    }

    fn queue(&mut self, place: usize, expectation: Expectation) {
        let Some(ending) = expectation.any_domain.clone() else {
            return self.plain.push((place, expectation));
        };
        match self.swept.iter_mut().find(|(known, _)| *known == ending) {
            Some((_, members)) => members.push((place, expectation)),
            None => self.swept.push((ending, vec![(place, expectation)])),
        }
    }

    /// Does about `work` node visits. Returns true once there is no more to do.
    pub fn advance(&mut self, run: &Run, work: usize) -> bool {
        let until = self.spent.saturating_add(work);
        while self.spent < until {
            let cost = if self.spent < MOST_WORK { self.tick(run) } else { None };
            let Some(cost) = cost else {
                self.end_sweep();
                return true;
            };
            self.spent += cost;
        }
        false
    }

    fn tick(&mut self, run: &Run) -> Option<usize> {
        if let Some((place, expectation)) = self.plain.pop() {
            let found = expectation.check(run, run.last_step()).found;
            self.verdicts[place].record(&expectation, found);
            return Some(expectation.cost(run));
        }
        if let Some(cost) = self.sweeping.as_mut().and_then(|(sweep, _)| sweep.tick(run)) {
            return Some(cost);
        }
        self.end_sweep();
        let (ending, members) = self.swept.pop()?;
        let cost = members.len() * run.cluster().classes.len();
        let (places, expectations) = members.into_iter().unzip();
        self.sweeping = Some((Sweep::new(run, &ending, expectations), places));
        Some(cost + 1)
    }

    /// One domain is enough to break an expectation, but it holds only after all have been played.
    fn end_sweep(&mut self) {
        let Some((sweep, places)) = self.sweeping.take() else { return };
        let is_over = sweep.is_over();
        for (Watch { expectation, worst, .. }, place) in sweep.watches.into_iter().zip(places) {
            let Some((worst, ending)) = worst.zip(expectation.any_domain.as_ref()) else {
                continue;
            };
            if is_over || expectation.shortfall(&worst.found) > 0 {
                let verdict = &mut self.verdicts[place];
                verdict.record(&expectation, worst.found);
                verdict.remark += &format!(" after {} {}", ending.verb(), worst.name);
                verdict.domain = Some(worst.name);
                verdict.command = Some(worst.command);
            }
        }
    }
}

impl Verdict {
    fn record(&mut self, expectation: &Expectation, found: String) {
        self.shortfall = expectation.shortfall(&found);
        self.state = if self.shortfall > 0 { VerdictState::False } else { VerdictState::Holds };
        self.remark.clone_from(&found);
        self.found = Some(found);
    }
}

/// Each at its own line, if it stands in the text as it is.
fn statements_in(run: &Run, annotations: &CheckAnnotations) -> Vec<Statement> {
    let mut workloads = run.cluster().workloads.iter();
    let workload = workloads.find(|(_, live)| annotations.are_of(&live.spec)).map(|(id, _)| id);
    let whole = annotations.expect_span;
    let written = run.input.locator.text(whole.source).get(whole.range()).unwrap_or_default();
    let statement = |text: &str| {
        let start = written.find(text).map(|offset| whole.start as usize + offset);
        let span = start.map_or(whole, |start| Span::new(whole.source, start..start + text.len()));
        Statement { text: text.into(), workload, span: Some(span) }
    };
    let statements = annotations.expectations().take(MOST_EXPECTATIONS + 1).map(statement);
    statements.filter(|_| workload.is_some()).collect()
}
