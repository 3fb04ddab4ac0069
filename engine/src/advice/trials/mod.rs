//! Plays the drains, outages and rollouts that lints read, a bounded piece at a time.

mod growth;
mod outages;
mod rollout;
mod seeds;
mod slack;

pub use growth::Growth;

use super::context::LintContext;
use super::disruption_checks::{Disruption, DisruptionCheck, DisruptionChecks};
use crate::cluster::WorkloadId;
use crate::simulation::Run;
use growth::GrowthTrial;
use outages::PlayedOutages;
use rollout::{Depth, RolloutTrial};
use seeds::OtherSeeds;

/// In estimated node visits. A larger rollout is not played, and that is a warning.
const MOST_WORK_OF_A_ROLLOUT: usize = 500_000_000;
/// What can only lead to a note, or to a cost of a fix, is played if it takes no more than these.
const MOST_WORK_FOR_A_NOTE: usize = 20_000_000;
const MOST_WORK_FOR_A_COST: usize = 2_000_000;

/// The simulations that all workloads of one run share.
#[derive(Default)]
pub struct SharedTrials {
    pub outages: PlayedOutages,
    seeds: OtherSeeds,
}

#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Without `wants_notes`, a rollout is not repeated only to see whether it skews.
    Review { wants_notes: bool },
    /// A re-run with a fix, which meets the same disruptions as the run that it is compared with.
    Comparison(&'a [DisruptionCheck]),
}

pub struct WorkloadTrials {
    workload: WorkloadId,
    /// The next is last.
    outages: Vec<DisruptionCheck>,
    rollout: Option<RolloutTrial>,
    pub growth: Option<GrowthTrial>,
    pub checks: DisruptionChecks,
}

impl WorkloadTrials {
    /// A workload that has Pending pods already gets none.
    pub fn new(context: &LintContext, purpose: Purpose) -> Self {
        let (outages, rollout, checks) = Default::default();
        let mut trials = Self { workload: context.id, outages, rollout, growth: None, checks };
        if context.pending.is_empty() && !context.placed.is_empty() {
            trials.plan_outages(context, purpose);
            trials.plan_rollout(context, purpose);
            trials.growth = GrowthTrial::new(context);
        }
        trials
    }

    fn plan_outages(&mut self, context: &LintContext, purpose: Purpose) {
        let planned = outages::worth_playing(context);
        self.outages = match purpose {
            Purpose::Review { .. } => planned.into_iter().map(|(check, _)| check).collect(),
            Purpose::Comparison(before) => {
                let failed = before.iter().filter(|check| {
                    check.disruption != Disruption::Rollout && check.problem().is_some()
                });
                let mut all: Vec<_> = failed.cloned().collect();
                for (check, cost) in planned {
                    if cost <= MOST_WORK_FOR_A_COST
                        && all.iter().all(|held| held.name != check.name)
                    {
                        all.push(check);
                    }
                }
                all
            }
        };
        self.outages.reverse();
    }

    fn plan_rollout(&mut self, context: &LintContext, purpose: Purpose) {
        if !rollout::can_begin(context) {
            return;
        }
        let cost = rollout::cost(context);
        let is_cheap = cost.saturating_mul(rollout::IN_A_ROW) <= MOST_WORK_FOR_A_NOTE;
        let depth = match purpose {
            Purpose::Review { .. } if cost > MOST_WORK_OF_A_ROLLOUT => {
                self.checks.is_rollout_cut = true;
                return;
            }
            Purpose::Review { .. } if slack::is_tight(context) => Depth::OtherSeeds,
            Purpose::Review { wants_notes } if wants_notes && is_cheap => Depth::UntilSkewed,
            Purpose::Review { .. } => Depth::Once,
            Purpose::Comparison(before) => {
                match before.iter().find(|check| check.disruption == Disruption::Rollout) {
                    Some(old) if old.stuck.is_some() => Depth::OtherSeeds,
                    Some(old) if old.skewed.is_some() => Depth::InARow,
                    _ if cost <= MOST_WORK_FOR_A_COST => Depth::Once,
                    _ => return,
                }
            }
        };
        // Its size alone decides, so that other workloads cannot change what is found.
        let is_too_large = cost.saturating_mul(seeds::COUNT) > MOST_WORK_OF_A_ROLLOUT;
        let is_cut = depth == Depth::OtherSeeds && is_too_large;
        self.checks.is_rollout_cut = is_cut;
        self.rollout = Some(RolloutTrial::new(context, if is_cut { Depth::Once } else { depth }));
    }

    /// Does the next thing and returns its cost in node visits, or `None` when all are played.
    pub fn tick(&mut self, run: &Run, shared: &mut SharedTrials) -> Option<usize> {
        if let Some(cost) = self.growth.as_mut().and_then(|growth| growth.tick(run)) {
            return Some(cost);
        }
        if let Some(check) = self.outages.last_mut() {
            if let Some(cost) = shared.outages.tick(run, &check.commands[0]) {
                return Some(cost);
            }
            let cost = shared.outages.read(check, self.workload);
            self.checks.played.extend(self.outages.pop());
            return Some(cost);
        }
        self.rollout.as_mut()?.tick(run, &mut shared.seeds).or_else(|| {
            self.checks.played.extend(self.rollout.take().map(RolloutTrial::into_check));
            None
        })
    }
}
