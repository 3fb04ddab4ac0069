//! How a workload stands, in the figures that a fix's gains and costs are told in.

use crate::advice::context::{LintContext, OwnPodCounts};
use crate::advice::disruption_checks::{Disruption, DisruptionCheck};
use crate::model::{Text, keys, words};

pub struct Figures {
    pub placed: usize,
    pub pending: usize,
    /// Over all workloads.
    pub all_placed: u32,
    pub all_pending: u32,
    pub outage_key: Text,
    /// The most pods in one zone, and on one node.
    fullest: [Option<usize>; 2],
    constraints: Vec<ConstraintFigures>,
    checks: Vec<DisruptionCheck>,
}

struct ConstraintFigures {
    position: Option<usize>,
    key: Text,
    spread: OwnPodCounts,
    /// Whether it counts the workload's pods, over more than one domain.
    is_at_work: bool,
    counted: i32,
}

impl Figures {
    pub fn new(context: &LintContext, checks: Vec<DisruptionCheck>, outage_key: Text) -> Self {
        let all = context.cluster.workloads.iter().map(|(_, live)| live.counts);
        let constraints = context.constraints().map(|constraint| ConstraintFigures {
            position: constraint.position,
            key: constraint.spec.key.clone(),
            spread: context.spread(constraint),
            is_at_work: context.is_counted(constraint) && constraint.domains.len() > 1,
            counted: constraint.domain_counts.total,
        });
        Self {
            placed: context.placed.len(),
            pending: context.pending.len(),
            all_placed: all.clone().map(|counts| counts.active - counts.unplaced).sum(),
            all_pending: all.map(|counts| counts.unplaced).sum(),
            outage_key,
            fullest: [keys::ZONE, keys::HOSTNAME].map(|key| Some(context.fullest(key)?.1)),
            constraints: constraints.collect(),
            checks,
        }
    }

    /// The gains and the costs.
    pub fn compared_with(&self, was: &Self) -> (Vec<String>, Vec<String>) {
        let (mut gains, mut costs) = (Vec::new(), Vec::new());
        let mut record_step =
            |is_gain: bool, text| if is_gain { gains.push(text) } else { costs.push(text) };
        if self.placed > was.placed {
            record_step(
                true,
                match (self.pending, self.placed) {
                    (0, 1) => "The pod runs".into(),
                    (0, 2) => "Both pods run".into(),
                    (0, placed) => format!("All {placed} pods run"),
                    (pending, placed) => {
                        format!("{placed} of {} pods run, up from {}", placed + pending, was.placed)
                    }
                },
            );
        }
        for constraint in self.constraints.iter().filter(|_| self.placed == was.placed) {
            let Some(old) = was.constraints.iter().find(|old| old.position == constraint.position)
            else {
                continue;
            };
            let (level, spread) = (keys::level(&constraint.key), &constraint.spread);
            if old.key == constraint.key
                && spread.skew() != old.spread.skew()
                && old.spread.counts.len() > 1
            {
                record_step(
                    spread.skew() < old.spread.skew(),
                    format!("The {level} spread goes from {} to {spread}", old.spread),
                );
            } else if constraint.is_at_work && !old.is_at_work {
                record_step(
                    true,
                    format!("The {level} constraint now counts these pods: {spread}"),
                );
            } else if constraint.is_at_work && constraint.counted < old.counted {
                record_step(
                    true,
                    format!(
                        "The {level} constraint counts {}, not {}",
                        words::count(constraint.counted, "pod"),
                        old.counted
                    ),
                );
            }
        }
        for (level, (old, new)) in ["zone", "node"].iter().zip(was.fullest.iter().zip(self.fullest))
        {
            if let Some((old, new)) = old.zip(new).filter(|(old, new)| old != new) {
                let pods = words::count(new, "pod");
                record_step(new < old, format!("A {level} loss now takes {pods}, not {old}"));
            }
        }
        for check in &self.checks {
            let old = was.checks.iter().find(|old| old.disruption == check.disruption);
            let name = words::capitalised(&check.name);
            match (old.and_then(DisruptionCheck::problem), check.problem()) {
                (Some(old), None) if check.disruption == Disruption::Rollout => {
                    let count = check.commands.len();
                    record_step(
                        true,
                        format!("{count} rollouts in a row end within maxSkew, where one {old}"),
                    );
                }
                (Some(old), None) => record_step(true, format!("{name} no longer {old}")),
                (None, Some(new)) if old.is_some() || check.skewed.is_none() => {
                    record_step(false, format!("{name} {new}"))
                }
                _ => {}
            }
        }
        (gains, costs)
    }
}

impl DisruptionCheck {
    /// What follows its name in a sentence, if it went badly.
    pub fn problem(&self) -> Option<String> {
        match &self.skewed {
            _ if self.stuck.is_some() => Some("gets stuck".into()),
            _ if self.pending > 0 => {
                Some(format!("leaves {} Pending", words::count(self.pending, "pod")))
            }
            skewed => skewed.as_ref().map(|spread| format!("ends {spread}")),
        }
    }
}
