//! How often a scenario ends which way, over many seeds.

use super::ending::{Distribution, main_key};
use super::view::{Cell, ResilienceRow, ResilienceSection, ScenarioChange};
use super::{Analysis, advance_rerun};
use crate::advice::context::LintContext;
use crate::advice::fixes::Trial;
use crate::advice::workload_analysis::WorkloadAnalysis;
use crate::cluster::WorkloadId;
use crate::kubectl;
use crate::model::{Text, keys, words};
use crate::simulation::{Ending, Run, Scenario};

const MOST_SEEDS: usize = 200;
/// Fewer runs than this say nothing of a frequency.
const FEWEST_SEEDS: usize = 10;
/// In estimated node visits.
const MOST_WORK: usize = 2_000_000_000;

pub struct Odds {
    workload: WorkloadId,
    key: Text,
    /// Of the hard constraint on that key.
    max_skew: Option<u32>,
    seeds: u32,
    done: u32,
    rerun: Option<Run>,
    /// The most frequent first.
    outcomes: Vec<OutcomeTally>,
}

struct OutcomeTally {
    spread: String,
    pending: usize,
    problem: Option<OutcomeProblem>,
    runs: u32,
    first_seed: u32,
}

#[derive(Clone, Copy, PartialEq)]
enum OutcomeProblem {
    Stuck,
    Pending,
    Gap,
    Skew,
}

impl Odds {
    pub fn new(run: &Run, context: &LintContext) -> Self {
        let key = main_key(context);
        let constraint = context
            .constraints()
            .find(|constraint| constraint.spec.hard && constraint.spec.key == key);
        let affordable = MOST_WORK / (Trial::cost(run).saturating_add(WorkloadAnalysis::cost(run)));
        Self {
            workload: context.id,
            max_skew: constraint.map(|constraint| constraint.spec.max_skew as u32),
            key,
            seeds: if affordable < FEWEST_SEEDS { 0 } else { affordable.min(MOST_SEEDS) as u32 },
            done: 0,
            rerun: None,
            outcomes: Vec::new(),
        }
    }

    fn count(&mut self, rerun: &Run) {
        self.done += 1;
        let cluster = rerun.cluster();
        let is_known = self.workload < cluster.workloads.next_id();
        let context = is_known.then(|| LintContext::new(cluster, self.workload)).flatten();
        let spread = context.as_ref().map(|context| Distribution::of(context, &self.key));
        let pending = context.map_or(0, |context| context.pending.len());
        let problem = match &spread {
            _ if rerun.commands.iter().any(|it| matches!(it.ending, Ending::Stuck(_))) => {
                Some(OutcomeProblem::Stuck)
            }
            _ if pending > 0 => Some(OutcomeProblem::Pending),
            Some(spread) if spread.has_gap() => Some(OutcomeProblem::Gap),
            Some(spread) if self.max_skew.is_some_and(|most| spread.skew() > most) => {
                Some(OutcomeProblem::Skew)
            }
            _ => None,
        };
        let spread = spread.map_or("none".into(), |spread| spread.to_string());
        let is_same = |held: &OutcomeTally| {
            held.spread == spread && (held.pending, held.problem) == (pending, problem)
        };
        let mut outcome = match self.outcomes.iter().position(is_same) {
            Some(place) => self.outcomes.remove(place),
            None => OutcomeTally { spread, pending, problem, runs: 0, first_seed: self.done },
        };
        outcome.runs += 1;
        let place = self.outcomes.partition_point(|held| held.runs >= outcome.runs);
        self.outcomes.insert(place, outcome);
    }

    /// What one run does, and what many do.
    fn wording(&self, problem: OutcomeProblem) -> [String; 2] {
        let (one, many, rest) = match problem {
            OutcomeProblem::Stuck => ("gets", "get", "stuck".into()),
            OutcomeProblem::Pending => ("leaves", "leave", "pods Pending".into()),
            OutcomeProblem::Gap => {
                ("leaves", "leave", format!("a {} empty", keys::level(&self.key)))
            }
            OutcomeProblem::Skew => ("ends", "end", "above maxSkew".into()),
        };
        [one, many].map(|verb| format!("{verb} {rest}"))
    }

    fn headline(&self, run: &Run) -> String {
        let noun = if ends_in_rollout(run) { "rollouts" } else { "runs" };
        let troubles = [
            OutcomeProblem::Stuck,
            OutcomeProblem::Pending,
            OutcomeProblem::Gap,
            OutcomeProblem::Skew,
        ];
        let mut clauses = Vec::new();
        for problem in troubles {
            let alike = self.outcomes.iter().filter(|it| it.problem == Some(problem));
            let runs: u32 = alike.map(|it| it.runs).sum();
            let whole = if clauses.is_empty() {
                format!(" of {} {noun}", self.done)
            } else {
                " more".into()
            };
            let what = &self.wording(problem)[usize::from(runs != 1)];
            clauses.extend((runs > 0).then(|| format!("{runs}{whole} {what}")));
        }
        match &self.outcomes[..] {
            _ if !clauses.is_empty() => clauses.join(", and "),
            [only] => format!("All {} {noun} end {}", self.done, only.spread),
            all => format!("{} {noun} end in {} ways", self.done, all.len()),
        }
    }

    fn row(&self, outcome: &OutcomeTally) -> ResilienceRow {
        let [remark, _] = outcome.problem.map(|it| self.wording(it)).unwrap_or_default();
        ResilienceRow {
            name: outcome.spread.clone(),
            remark: words::capitalised(&remark),
            share: Some(100 * outcome.runs / self.done),
            cells: vec![
                Cell::new(outcome.runs, outcome.problem.is_some()),
                Cell::new(outcome.pending, outcome.pending > 0),
            ],
            replay: Some(ScenarioChange::Seed(outcome.first_seed.into())),
        }
    }
}

impl Analysis for Odds {
    fn advance(&mut self, run: &Run, mut work: usize) -> bool {
        while work > 0 && self.done < self.seeds {
            let mut rerun = self.rerun.take().unwrap_or_else(|| {
                work = work.saturating_sub(Trial::cost_of_reading(run));
                kubectl::start_run(Scenario {
                    seed: u64::from(self.done) + 1,
                    ..run.whole_scenario()
                })
            });
            match advance_rerun(&mut rerun, &mut work) {
                true => self.count(&rerun),
                false => self.rerun = Some(rerun),
            }
        }
        self.done == self.seeds
    }

    fn progress(&self) -> [u32; 2] {
        [self.done, self.seeds]
    }

    fn sections(&self, run: &Run) -> Vec<ResilienceSection> {
        if self.seeds == 0 {
            let why = format!("Even {FEWEST_SEEDS} runs of it would take too long here.");
            let section = ResilienceSection::new("This scenario is too large for odds", why);
            return vec![section.about(run.cluster(), Some(self.workload))];
        }
        if self.done == 0 {
            return Vec::new();
        }
        let workload = &run.cluster().workloads[self.workload].spec;
        let explanation = format!(
            "A simulated frequency: the whole scenario, run with seeds 1 to {}. The seed breaks \
            ties and picks each pod's start time.",
            self.seeds
        );
        let timing = run.scenario.timing;
        let [fastest, slowest, stop] =
            [timing.start_min_ms, timing.start_max_ms, timing.stop_ms].map(words::seconds);
        let timing = format!(
            "Pods start in {fastest} to {slowest} s and stop in {stop} s. Other timings give other odds."
        );
        let rollout = ScenarioChange::Command(format!("rollout restart {}", workload.target()));
        let by = format!("Pods by {}, fullest first", keys::level(&self.key));
        vec![ResilienceSection {
            rows: self.outcomes.iter().map(|outcome| self.row(outcome)).collect(),
            notes: vec![timing],
            offer: (workload.kind.can_roll() && !ends_in_rollout(run))
                .then(|| ("Add a rollout".into(), rollout)),
            ..ResilienceSection::new(self.headline(run), explanation)
                .about(run.cluster(), Some(self.workload))
                .with_head(&[&by, "Runs", "Pending"])
        }]
    }
}

fn ends_in_rollout(run: &Run) -> bool {
    let changes = run.scenario.commands.iter().zip(&run.commands).rfind(|(_, it)| !it.is_query);
    changes.is_some_and(|(text, _)| {
        text.split_whitespace().take(2).any(|word| ["rollout", "set"].contains(&word))
    })
}
