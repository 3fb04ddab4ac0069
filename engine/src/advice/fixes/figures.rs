//! How a workload stands, in the figures that a fix's gains and costs are told in.

use crate::advice::drills::{Drill, Exercise};
use crate::advice::subject::{Spread, Subject};
use crate::model::{Gather, Text, keys, words};

pub struct Figures {
    pub placed: usize,
    pub pending: usize,
    /// Over all workloads.
    pub all_placed: u32,
    pub all_pending: u32,
    pub outage_key: Text,
    /// The most pods in one zone, and on one node.
    fullest: [Option<usize>; 2],
    rules: Vec<RuleFigures>,
    drills: Vec<Drill>,
}

struct RuleFigures {
    position: Option<usize>,
    key: Text,
    spread: Spread,
    /// Whether it counts the workload's pods, over more than one domain.
    is_at_work: bool,
    counted: i32,
}

impl Figures {
    pub fn new(subject: &Subject, drills: Vec<Drill>, outage_key: Text) -> Self {
        let all = subject.cluster.workloads.iter().map(|(_, live)| live.counts);
        let rules = subject.rules().map(|rule| RuleFigures {
            position: rule.position,
            key: rule.constraint.key.clone(),
            spread: subject.spread(rule),
            is_at_work: subject.is_counted(rule) && rule.domains.len() > 1,
            counted: rule.tally.total,
        });
        Self {
            placed: subject.placed.len(),
            pending: subject.pending.len(),
            all_placed: all.clone().map(|counts| counts.active - counts.unplaced).sum(),
            all_pending: all.map(|counts| counts.unplaced).sum(),
            outage_key,
            fullest: [keys::ZONE, keys::HOSTNAME].map(|key| Some(subject.fullest(key)?.1)),
            rules: rules.gather(),
            drills,
        }
    }

    /// The gains and the costs.
    pub fn compared_with(&self, was: &Self) -> (Vec<String>, Vec<String>) {
        let (mut gains, mut costs) = (Vec::new(), Vec::new());
        let mut tell =
            |is_gain: bool, text| if is_gain { gains.push(text) } else { costs.push(text) };
        if self.placed > was.placed {
            tell(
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
        for rule in self.rules.iter().filter(|_| self.placed == was.placed) {
            let Some(old) = was.rules.iter().find(|old| old.position == rule.position) else {
                continue;
            };
            let (level, spread) = (keys::level(&rule.key), &rule.spread);
            if old.key == rule.key
                && spread.skew() != old.spread.skew()
                && old.spread.counts.len() > 1
            {
                tell(
                    spread.skew() < old.spread.skew(),
                    format!("The {level} spread goes from {} to {spread}", old.spread),
                );
            } else if rule.is_at_work && !old.is_at_work {
                tell(true, format!("The {level} rule now counts these pods: {spread}"));
            } else if rule.is_at_work && rule.counted < old.counted {
                tell(
                    true,
                    format!(
                        "The {level} rule counts {}, not {}",
                        words::count(rule.counted, "pod"),
                        old.counted
                    ),
                );
            }
        }
        for (level, (old, new)) in ["zone", "node"].iter().zip(was.fullest.iter().zip(self.fullest))
        {
            if let Some((old, new)) = old.zip(new).filter(|(old, new)| old != new) {
                let pods = words::count(new, "pod");
                tell(new < old, format!("A {level} loss now takes {pods}, not {old}"));
            }
        }
        for drill in &self.drills {
            let old = was.drills.iter().find(|old| old.exercise == drill.exercise);
            let name = words::capitalised(&drill.name);
            match (old.and_then(Drill::trouble), drill.trouble()) {
                (Some(old), None) if drill.exercise == Exercise::Rollout => {
                    let count = drill.commands.len();
                    tell(
                        true,
                        format!("{count} rollouts in a row end within maxSkew, where one {old}"),
                    );
                }
                (Some(old), None) => tell(true, format!("{name} no longer {old}")),
                (None, Some(new)) if old.is_some() || drill.skewed.is_none() => {
                    tell(false, format!("{name} {new}"))
                }
                _ => {}
            }
        }
        (gains, costs)
    }
}

impl Drill {
    /// What follows its name in a sentence, if it went badly.
    pub fn trouble(&self) -> Option<String> {
        match &self.skewed {
            _ if self.stuck.is_some() => Some("gets stuck".into()),
            _ if self.pending > 0 => {
                Some(format!("leaves {} Pending", words::count(self.pending, "pod")))
            }
            skewed => skewed.as_ref().map(|spread| format!("ends {spread}")),
        }
    }
}
