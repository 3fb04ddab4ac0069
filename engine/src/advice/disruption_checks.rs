//! What happens to one workload in a drain, an outage and a rollout.

use super::context::LintContext;
use super::diagnosis::pending_cause;
use super::finding::Finding;
use super::resilience::outage;
use crate::cluster::WorkloadId;
use crate::model::{Code, Strategy, Text, keys};
use crate::simulation::{Fork, Run};

/// Chance decides whether a rollout skews, so it is repeated until one does.
pub const ROLLOUTS: usize = 6;
/// The estimated node visits that one check may take.
const MOST_WORK: usize = 20_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Disruption {
    Drain,
    Loss,
    Rollout,
}

#[derive(Clone)]
pub struct DisruptionCheck {
    pub disruption: Disruption,
    /// "a drain of gpu-a1".
    pub name: String,
    /// Once played: those that were needed.
    pub commands: Vec<String>,
    pub pending: usize,
    /// If a hard constraint keeps those pods Pending: the position of the constraint, if it is one, and why.
    pub blame: Option<(Option<usize>, String)>,
    pub stuck: Option<String>,
    /// The spread that a rollout broke: "3-2-1 by zone".
    pub skewed: Option<String>,
}

#[derive(Default)]
pub struct DisruptionChecks {
    pub played: Vec<DisruptionCheck>,
    /// Whether some were too large to play.
    pub are_cut: bool,
    workload: WorkloadId,
    /// The constraints that a rollout is judged by: those that hold now, and of them the hard ones.
    watched: Vec<Option<usize>>,
    waiting: Vec<DisruptionCheck>,
    /// With how many of its commands have begun.
    playing: Option<(DisruptionCheck, Fork, usize)>,
}

/// The key whose fullest domain is lost in the outage: the widest that the workload spreads over.
pub fn outage_key(context: &LintContext) -> Text {
    let spreading = context.constraints().filter(|constraint| constraint.domains.len() > 1);
    let widest =
        spreading.min_by_key(|constraint| (!constraint.spec.hard, constraint.domains.len()));
    widest.map_or(keys::HOSTNAME.into(), |constraint| constraint.spec.key.clone())
}

impl DisruptionChecks {
    /// A workload that has Pending pods already, or that nothing replaces, gets none.
    pub fn new(context: &LintContext, outage_key: &str) -> Self {
        let (cluster, workload) = (context.cluster, context.workload);
        let mut checks = Self { workload: context.id, ..Self::default() };
        let has_constraints =
            context.constraints().next().is_some() || context.lines.pod_affinity.is_some();
        if !has_constraints || !workload.kind.can_scale() || !context.pending.is_empty() {
            return checks;
        }
        let fullest = |key| {
            let (name, _) = context.fullest(key)?;
            let all = outage::domains(cluster, key);
            (all.len() > 1).then(|| all.into_iter().find(|domain| domain.name == *name))?
        };
        let rolls = context.can_surge()
            && workload.update.strategy == Strategy::RollingUpdate
            && !workload.update.paused;
        if rolls {
            let cost = (8 * context.size()).saturating_mul(Fork::cost_of_tick(cluster));
            let commands = vec![format!("rollout restart {}", workload.target()); ROLLOUTS];
            checks.add(
                Disruption::Rollout,
                "a rollout".into(),
                commands,
                cost.saturating_mul(ROLLOUTS),
            );
        }
        if let Some(domain) = fullest(outage_key) {
            let name = format!("the loss of {}", domain.name);
            checks.add(Disruption::Loss, name, vec![domain.loss_command()], domain.cost(cluster));
        }
        if let Some(node) = fullest(keys::HOSTNAME) {
            let name = format!("a drain of {}", node.name);
            checks.add(
                Disruption::Drain,
                name,
                vec![node.drain_command(cluster)],
                node.cost(cluster),
            );
        }
        let is_any_hard = context.constraints().any(|constraint| constraint.spec.hard);
        let holding = context.constraints().filter(|constraint| {
            constraint.spec.hard == is_any_hard
                && context.spread(constraint).skew() <= constraint.spec.max_skew
        });
        checks.watched = holding.map(|constraint| constraint.position).collect();
        checks
    }

    fn add(&mut self, disruption: Disruption, name: String, commands: Vec<String>, cost: usize) {
        self.are_cut |= cost > MOST_WORK;
        if cost <= MOST_WORK {
            let (pending, blame, stuck, skewed) = Default::default();
            self.waiting.push(DisruptionCheck {
                disruption,
                name,
                commands,
                pending,
                blame,
                stuck,
                skewed,
            });
        }
    }

    pub fn skip(&mut self) {
        self.are_cut |= !std::mem::take(&mut self.waiting).is_empty();
    }

    pub fn of(&self, disruption: Disruption) -> Option<&DisruptionCheck> {
        self.played.iter().find(|check| check.disruption == disruption)
    }

    /// Does the next thing and returns its cost in node visits, or `None` when all are played.
    pub fn tick(&mut self, run: &Run) -> Option<usize> {
        let cluster = run.cluster();
        let Some((check, fork, begun)) = &mut self.playing else {
            let (check, mut fork) = (self.waiting.pop()?, Fork::of(run));
            fork.begin(&check.commands[0]);
            self.playing = Some((check, fork, 1));
            return Some(Fork::cost_of_copy(cluster));
        };
        if fork.tick() {
            return Some(Fork::cost_of_tick(cluster));
        }
        if let Some(context) = LintContext::new(fork.cluster(), self.workload) {
            check.observe(&context, &self.watched);
        }
        check.stuck = fork.stuck.take();
        let has_shown = check.stuck.is_some() || check.skewed.is_some() || check.pending > 0;
        match check.commands.get(*begun).filter(|_| !has_shown) {
            Some(next) => {
                fork.begin(next);
                *begun += 1;
            }
            None => {
                check.commands.truncate(*begun);
                self.played.extend(self.playing.take().map(|(check, ..)| check));
            }
        }
        Some(Fork::cost_of_copy(cluster))
    }
}

impl DisruptionCheck {
    /// A warning on the hard constraint that kept pods Pending, if one did.
    pub fn blamed(&self, context: &LintContext, code: Code, title: String) -> Option<Finding> {
        let (position, reason) = self.blame.clone()?;
        let finding = Finding::warning(code, title, reason).shown_by(self.commands.clone());
        Some(match context.constraints().find(|constraint| constraint.position == position) {
            Some(constraint) => finding.on(context, constraint),
            None => finding.at(context.lines.pod_affinity),
        })
    }

    fn observe(&mut self, context: &LintContext, watched: &[Option<usize>]) {
        self.pending = context.pending.len();
        if self.pending > 0 {
            let cause = pending_cause(context);
            let is_by_constraint =
                cause.constraint.is_some() || cause.diagnostic.code == Code::PodAffinity;
            self.blame = is_by_constraint.then_some((cause.constraint, cause.reason));
        } else if self.disruption == Disruption::Rollout {
            let mut constraints =
                context.constraints().filter(|constraint| watched.contains(&constraint.position));
            self.skewed = constraints.find_map(|constraint| {
                let spread = context.spread(constraint);
                (spread.skew() > constraint.spec.max_skew)
                    .then(|| format!("{spread} by {}", constraint.level()))
            });
        }
    }
}
