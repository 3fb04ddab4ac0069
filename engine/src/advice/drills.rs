//! What happens to one workload in a drain, an outage and a rollout.

use super::concern::Concern;
use super::diagnosis::pending_cause;
use super::resilience::outage;
use super::subject::Subject;
use crate::cluster::WorkloadId;
use crate::model::{Gather, Kind, Strategy, Text, keys};
use crate::simulation::{Branch, Run};

/// Chance decides whether a rollout skews, so it is repeated until one does.
pub const ROLLOUTS: usize = 6;
/// The estimated node visits that one drill may take.
const MOST_WORK: usize = 20_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Exercise {
    Drain,
    Loss,
    Rollout,
}

#[derive(Clone)]
pub struct Drill {
    pub exercise: Exercise,
    /// "a drain of gpu-a1".
    pub name: String,
    /// Once played: those that were needed.
    pub commands: Vec<String>,
    pub pending: usize,
    /// If a hard rule keeps those pods Pending: the position of the constraint, if it is one, and why.
    pub blame: Option<(Option<usize>, String)>,
    pub stuck: Option<String>,
    /// The spread that a rollout broke: "3-2-1 by zone".
    pub skewed: Option<String>,
}

#[derive(Default)]
pub struct Drills {
    pub played: Vec<Drill>,
    /// Whether some were too large to play.
    pub are_cut: bool,
    workload: WorkloadId,
    /// The constraints that a rollout is judged by: those that hold now, and of them the hard ones.
    watched: Vec<Option<usize>>,
    waiting: Vec<Drill>,
    /// With how many of its commands have begun.
    playing: Option<(Drill, Branch, usize)>,
}

/// The key whose fullest domain is lost in the outage: the widest that the workload spreads over.
pub fn outage_key(subject: &Subject) -> Text {
    let spreading = subject.rules().filter(|rule| rule.domains.len() > 1);
    let widest = spreading.min_by_key(|rule| (!rule.constraint.hard, rule.domains.len()));
    widest.map_or(keys::HOSTNAME.into(), |rule| rule.constraint.key.clone())
}

impl Drills {
    /// A workload that has Pending pods already, or that nothing replaces, gets none.
    pub fn new(subject: &Subject, outage_key: &str) -> Self {
        let (cluster, workload) = (subject.cluster, subject.workload);
        let mut drills = Self { workload: subject.id, ..Self::default() };
        let has_rules = subject.rules().next().is_some() || subject.lines.pod_affinity.is_some();
        if !has_rules || !workload.kind.can_scale() || !subject.pending.is_empty() {
            return drills;
        }
        let fullest = |key| {
            let (name, _) = subject.fullest(key)?;
            let all = outage::domains(cluster, key);
            (all.len() > 1).then(|| all.into_iter().find(|domain| domain.name == *name))?
        };
        let rolls = workload.kind == Kind::Deployment
            && workload.update.strategy == Strategy::RollingUpdate
            && !workload.update.paused;
        if rolls {
            let cost = (8 * subject.size()).saturating_mul(Branch::cost_of_tick(cluster));
            let commands = vec![format!("rollout restart {}", workload.target()); ROLLOUTS];
            drills.add(
                Exercise::Rollout,
                "a rollout".into(),
                commands,
                cost.saturating_mul(ROLLOUTS),
            );
        }
        if let Some(domain) = fullest(outage_key) {
            let name = format!("the loss of {}", domain.name);
            drills.add(Exercise::Loss, name, vec![domain.loss_command()], domain.cost(cluster));
        }
        if let Some(node) = fullest(keys::HOSTNAME) {
            let name = format!("a drain of {}", node.name);
            drills.add(
                Exercise::Drain,
                name,
                vec![node.drain_command(cluster)],
                node.cost(cluster),
            );
        }
        let is_any_hard = subject.rules().any(|rule| rule.constraint.hard);
        let holding = subject.rules().filter(|rule| {
            rule.constraint.hard == is_any_hard
                && subject.spread(rule).skew() <= rule.constraint.max_skew
        });
        drills.watched = holding.map(|rule| rule.position).gather();
        drills
    }

    fn add(&mut self, exercise: Exercise, name: String, commands: Vec<String>, cost: usize) {
        self.are_cut |= cost > MOST_WORK;
        if cost <= MOST_WORK {
            let (pending, blame, stuck, skewed) = Default::default();
            self.waiting.push(Drill { exercise, name, commands, pending, blame, stuck, skewed });
        }
    }

    pub fn skip(&mut self) {
        self.are_cut |= !std::mem::take(&mut self.waiting).is_empty();
    }

    pub fn of(&self, exercise: Exercise) -> Option<&Drill> {
        self.played.iter().find(|drill| drill.exercise == exercise)
    }

    /// Does the next thing and returns its cost in node visits, or `None` when all are played.
    pub fn tick(&mut self, run: &Run) -> Option<usize> {
        let cluster = &run.plane.cluster;
        let Some((drill, branch, begun)) = &mut self.playing else {
            let (drill, mut branch) = (self.waiting.pop()?, Branch::of(run));
            branch.begin(&drill.commands[0]);
            self.playing = Some((drill, branch, 1));
            return Some(Branch::cost_of_copy(cluster));
        };
        if branch.tick() {
            return Some(Branch::cost_of_tick(cluster));
        }
        if let Some(subject) = Subject::new(&branch.plane.cluster, self.workload) {
            drill.observe(&subject, &self.watched);
        }
        drill.stuck = branch.stuck.take();
        let has_shown = drill.stuck.is_some() || drill.skewed.is_some() || drill.pending > 0;
        match drill.commands.get(*begun).filter(|_| !has_shown) {
            Some(next) => {
                branch.begin(next);
                *begun += 1;
            }
            None => {
                drill.commands.truncate(*begun);
                self.played.extend(self.playing.take().map(|(drill, ..)| drill));
            }
        }
        Some(Branch::cost_of_copy(cluster))
    }
}

impl Drill {
    /// A warning on the hard rule that kept pods Pending, if one did.
    pub fn blamed(&self, subject: &Subject, code: &'static str, title: String) -> Option<Concern> {
        let (position, reason) = self.blame.clone()?;
        let concern = Concern::warning(code, title, reason).shown_by(self.commands.clone());
        Some(match subject.rules().find(|rule| rule.position == position) {
            Some(rule) => concern.on(subject, rule),
            None => concern.at(subject.lines.pod_affinity),
        })
    }

    fn observe(&mut self, subject: &Subject, watched: &[Option<usize>]) {
        self.pending = subject.pending.len();
        if self.pending > 0 {
            let cause = pending_cause(subject);
            let is_by_rule = cause.rule.is_some() || cause.code == "pod-affinity";
            self.blame = is_by_rule.then_some((cause.rule, cause.reason));
        } else if self.exercise == Exercise::Rollout {
            let mut rules = subject.rules().filter(|rule| watched.contains(&rule.position));
            self.skewed = rules.find_map(|rule| {
                let spread = subject.spread(rule);
                (spread.skew() > rule.constraint.max_skew)
                    .then(|| format!("{spread} by {}", rule.level()))
            });
        }
    }
}
