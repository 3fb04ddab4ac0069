//! What a fix gains and costs, from the figures before and after it.

use super::Figures;
use crate::advice::disruption_checks::{Disruption, DisruptionCheck};
use crate::advice::finding::Finding;
use crate::advice::resilience::outage::level_name;
use crate::model::{Text, keys, words};

#[derive(Default)]
pub struct Effects {
    gains: Vec<(Topic, String)>,
    pub costs: Vec<String>,
}

/// What a gain is about.
#[derive(PartialEq)]
enum Topic {
    /// How the run itself ends.
    Run,
    /// The domains of this key.
    Domains(Text),
    /// The drain, loss or rollout that this command begins.
    Command(String),
}

impl Effects {
    /// Those about the run, and about the finding's own command or else its own domains.
    pub fn gains_for(&self, finding: &Finding) -> Vec<String> {
        let command = finding.commands.first().cloned().map(Topic::Command);
        let command = command.filter(|own| self.gains.iter().any(|(topic, _)| topic == own));
        let own = command.or(finding.key.clone().map(Topic::Domains));
        let kept = self
            .gains
            .iter()
            .filter(|(topic, _)| *topic == Topic::Run || Some(topic) == own.as_ref());
        kept.map(|(_, text)| text.clone()).collect()
    }

    fn gain(&mut self, topic: Topic, text: impl Into<String>) {
        self.gains.push((topic, text.into()));
    }

    fn compare_runs(&mut self, was: &Figures, is: &Figures) {
        let finishes = was.is_rollout_stuck && !is.is_rollout_stuck;
        if finishes {
            let ending = if is.is_rolled_back { "is no longer stuck" } else { "finishes" };
            self.gain(Topic::Run, format!("The rollout {ending}"));
        }
        let (running, all) = (is.running, is.running + is.pending);
        if running > was.running || finishes && is.pending == 0 {
            let text = match (is.pending, running) {
                (0, 1) => "The pod runs".into(),
                (0, 2) => "Both pods run".into(),
                (0, _) => format!("All {running} pods run"),
                _ => format!("{running} of {all} pods run, up from {}", was.running),
            };
            self.gain(Topic::Run, text);
        } else if running < was.running {
            self.costs.push(format!(
                "Only {running} of {all} pods {}",
                words::agree(running, "runs", "run")
            ));
        }
        if was.is_drain_stuck && !is.is_drain_stuck {
            self.gain(Topic::Run, "The drain finishes");
        }
    }

    fn compare_constraints(&mut self, was: &Figures, is: &Figures) {
        for new in &is.constraints {
            let Some(old) = was.constraints.iter().find(|old| old.position == new.position) else {
                continue;
            };
            let (level, topic) = (keys::level(&new.spec.key), Topic::Domains(old.spec.key.clone()));
            let is_comparable = is.running == was.running
                && old.spec.key == new.spec.key
                && old.spread.counts.len() > 1;
            if new.lacks_domains && !old.lacks_domains && is.pending > 0 {
                let text =
                    format!("Pods wait for another {level}, which makes an autoscaler add one");
                self.gain(topic, text);
            } else if is_comparable && new.spread.skew() != old.spread.skew() {
                let text = format!("The {level} spread goes from {} to {}", old.spread, new.spread);
                match new.spread.skew() < old.spread.skew() {
                    true => self.gain(topic, text),
                    false => self.costs.push(text),
                }
            } else if new.is_at_work && !old.is_at_work {
                let text = match new.spec.hard {
                    true => format!("New pods keep the {level} skew within {}", new.spec.max_skew),
                    false => format!("New pods prefer the emptiest {level}"),
                };
                self.gain(topic, text);
            }
        }
    }

    /// A cost is told only for zones and nodes, since other levels mostly repeat it.
    fn compare_losses(&mut self, was: &Figures, is: &Figures) {
        for (key, new) in is.fullest.iter().rev().filter(|_| is.running >= was.running) {
            let Some((_, old)) = was.fullest.iter().find(|(own, _)| own == key) else { continue };
            let (level, pods) = (level_name(key), words::count(new, is.unit));
            let text = format!("A {level} loss now takes {pods}, not {old}");
            if new < old {
                self.gain(Topic::Domains(key.clone()), text);
            } else if new > old && [keys::ZONE, keys::HOSTNAME].contains(&key.as_str()) {
                self.costs.push(text);
            }
        }
    }

    fn compare_growth(&mut self, was: &Figures, is: &Figures) {
        let Some((old, new)) = was.growth.as_ref().zip(is.growth.as_ref()) else { return };
        let text =
            format!("{} of the {} replicas can run, not {}", new.running, new.max, old.running);
        if new.running > old.running {
            self.gain(Topic::Command(new.command.clone()), text);
        } else if new.running < old.running {
            self.costs.push(text);
        }
    }

    fn compare_check(&mut self, old: Option<&DisruptionCheck>, new: &DisruptionCheck) {
        let (name, topic) =
            (words::capitalised(&new.name), Topic::Command(new.commands[0].clone()));
        let is_rollout = new.disruption == Disruption::Rollout;
        let is_freed = old.is_some_and(|old| old.stuck.is_some()) && new.stuck.is_none();
        let old_problem = old.and_then(DisruptionCheck::problem);
        match (&old_problem, new.problem()) {
            _ if is_freed => {
                let seeds = new.frequency.map(|own| format!(" on all {} seeds", own.seeds));
                self.gain(topic, format!("{name} finishes{}", seeds.unwrap_or_default()));
            }
            (Some(old), None) if is_rollout => {
                let count = new.commands.len();
                self.gain(
                    topic,
                    format!("{count} rollouts in a row end within maxSkew, where one {old}"),
                );
            }
            (Some(old), None) => self.gain(topic, format!("{name} no longer {old}")),
            _ => {}
        }
        // Whether one rollout skews is chance, so it is a cost only beside one that did not.
        let is_new = is_freed || old_problem.is_none() && (old.is_some() || new.skewed.is_none());
        self.costs.extend(new.problem().filter(|_| is_new).map(|new| format!("{name} {new}")));
    }
}

impl Figures {
    pub fn compared_with(&self, was: &Self) -> Effects {
        let mut effects = Effects::default();
        effects.compare_runs(was, self);
        effects.compare_constraints(was, self);
        effects.compare_losses(was, self);
        effects.compare_growth(was, self);
        // A stuck rollout leaves no state to compare a drain or a loss with.
        for new in self.checks.iter().filter(|_| !was.is_rollout_stuck) {
            let old = was.checks.iter().find(|old| old.name == new.name);
            // A problem that the old run had in another domain is not the fix's doing.
            let had_one =
                |old: &DisruptionCheck| old.disruption == new.disruption && old.problem().is_some();
            if old.is_some() || !was.checks.iter().any(had_one) {
                effects.compare_check(old, new);
            }
        }
        effects
    }
}
