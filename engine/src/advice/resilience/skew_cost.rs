//! What another maxSkew would cost and save: nodes used against the worst loss.

use super::ending::{Distribution, main_key};
use super::view::{Cell, ResilienceRow, ResilienceSection};
use super::zone_cost::{has_prices, price_notes};
use super::{Analysis, advance_rerun};
use crate::advice::context::LintContext;
use crate::advice::fixes::{CandidateFix, Patch, Trial, candidates};
use crate::cluster::WorkloadId;
use crate::kubectl;
use crate::model::{Text, keys};
use crate::scheduler::SpreadConstraint;
use crate::simulation::Run;

const LADDER: [i32; 7] = [1, 2, 3, 5, 10, 30, 100];
/// In estimated node visits.
const MOST_WORK: usize = 1_000_000_000;

/// For one constraint of a workload.
pub struct SkewCost {
    workload: WorkloadId,
    key: Text,
    /// The key whose fullest domain is the worst loss.
    loss_key: Text,
    /// The next is last. The written value needs no change.
    waiting: Vec<(i32, Option<CandidateFix>)>,
    rerun: Option<Run>,
    rows: Vec<ResilienceRow>,
    is_cut: bool,
    has_prices: bool,
}

impl SkewCost {
    pub fn new(run: &Run, context: &LintContext, constraint: &SpreadConstraint) -> Self {
        let written = constraint.spec.max_skew;
        // From the number of pods on, a larger maxSkew rejects nothing more.
        let useful = LADDER.partition_point(|value| (*value as usize) < context.size()) + 1;
        let mut values: Vec<_> = LADDER.into_iter().take(useful).collect();
        let is_cut = Trial::cost(run).saturating_mul(values.len()) > MOST_WORK;
        values.retain(|value| *value != written && !is_cut);
        values.insert(values.partition_point(|value| *value < written), written);
        let waiting =
            values.iter().rev().map(|value| (*value, candidates::set_max_skew(constraint, *value)));
        Self {
            workload: context.id,
            key: constraint.spec.key.clone(),
            loss_key: main_key(context),
            waiting: waiting.collect(),
            rerun: None,
            rows: Vec::new(),
            is_cut,
            has_prices: has_prices(run.cluster()),
        }
    }

    fn start(&self, run: &Run, candidate: &CandidateFix) -> Option<Run> {
        let mut scenario = run.whole_scenario();
        Patch::new(run, self.workload, candidate)?.apply(run, &mut scenario);
        Some(kubectl::start_run(scenario))
    }

    /// Takes the next value off the list, with the run that had it, if there could be one.
    fn record(&mut self, run: Option<&Run>) -> Option<()> {
        let (max_skew, candidate) = self.waiting.pop()?;
        let context =
            LintContext::new(run.filter(|it| it.is_simulated())?.cluster(), self.workload)?;
        let by = |key| Distribution::of(&context, key);
        self.rows.push(ResilienceRow {
            name: max_skew.to_string(),
            remark: if candidate.is_none() { "As written" } else { "" }.into(),
            cells: [
                Cell::new(by(&self.key), false),
                Cell::new(by(keys::HOSTNAME).domains_used(), false),
                Cell::new(
                    format!("{} of {}", by(&self.loss_key).most(), context.placed.len()),
                    false,
                ),
                Cell::new(context.pending.len(), !context.pending.is_empty()),
            ]
            .into_iter()
            .chain(self.has_prices.then(|| Cell::new(context.cluster.cost(), false)))
            .collect(),
            ..ResilienceRow::default()
        });
        Some(())
    }
}

impl Analysis for SkewCost {
    fn advance(&mut self, run: &Run, mut work: usize) -> bool {
        while let Some((_, candidate)) = self.waiting.last().filter(|_| work > 0) {
            let Some(candidate) = candidate else {
                self.record(Some(run));
                continue;
            };
            let mut rerun = self.rerun.take().or_else(|| {
                work = work.saturating_sub(Trial::cost_of_reading(run));
                self.start(run, candidate)
            });
            match rerun.as_mut().is_none_or(|rerun| advance_rerun(rerun, &mut work)) {
                true => _ = self.record(rerun.as_ref()),
                false => self.rerun = rerun,
            }
        }
        self.waiting.is_empty()
    }

    fn progress(&self) -> [u32; 2] {
        [self.rows.len(), self.rows.len() + self.waiting.len()].map(|count| count as u32)
    }

    fn sections(&self, run: &Run) -> Vec<ResilienceSection> {
        let level = keys::level(&self.key);
        let [by, loss] =
            [format!("Pods by {level}"), format!("Worst {} loss", keys::level(&self.loss_key))];
        let is_flat =
            self.rows.len() > 1 && self.rows.iter().all(|row| row.cells == self.rows[0].cells);
        let note = match () {
            _ if self.is_cut => Some("Other values are left out, as the input is large."),
            _ if is_flat && self.waiting.is_empty() => Some(
                "Its value changes nothing here. maxSkew only permits a skew: the scores decide whether there is one.",
            ),
            _ => None,
        };
        let section = ResilienceSection::new(
            format!("The {level} constraint with another maxSkew"),
            "Each row is the whole scenario, run again with that value.",
        );
        let mut head = vec!["maxSkew", &by, "Nodes used", &loss, "Pending"];
        let mut notes = Vec::from_iter(note.map(String::from));
        if self.has_prices {
            head.push("Cost");
            notes.extend(price_notes(run.cluster()));
        }
        vec![ResilienceSection {
            rows: self.rows.clone(),
            notes,
            ..section.about(run.cluster(), Some(self.workload)).with_head(&head)
        }]
    }
}
