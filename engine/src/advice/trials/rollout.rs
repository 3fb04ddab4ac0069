//! Restarts one workload: several times in a row on the scenario's seed, then once on each other seed.

use super::seeds::{self, OtherSeeds};
use crate::advice::context::LintContext;
use crate::advice::disruption_checks::{Disruption, DisruptionCheck, Frequency};
use crate::advice::fixes::candidates;
use crate::cluster::{Cluster, PodId, WorkloadId};
use crate::model::{Provenance, Strategy};
use crate::simulation::{Fork, Run};

/// Chance decides whether a rollout skews, so it is repeated until one does.
pub const IN_A_ROW: usize = 6;

/// How often a rollout is tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    Once,
    /// In a row if a constraint counts old and new pods together, and otherwise once.
    UntilSkewed,
    InARow,
    /// In a row, and then on other seeds.
    OtherSeeds,
}

pub struct RolloutTrial {
    workload: WorkloadId,
    command: String,
    /// The most rollouts on the scenario's own seed, and the number of seeds.
    in_a_row: usize,
    seeds: usize,
    /// The constraints that a rollout is judged by: those that hold now, and of them the hard ones.
    watched: Vec<Option<usize>>,
    /// The seed's number, and how many rollouts have begun on it.
    seed: usize,
    begun: usize,
    playing: Option<Fork>,
    frequency: Frequency,
    check: DisruptionCheck,
}

/// Whether the workload can roll, and is in no state that would stop any rollout.
pub fn can_begin(context: &LintContext) -> bool {
    let (cluster, workload) = (context.cluster, context.workload);
    let is_impaired = |pod: &PodId| {
        let node = cluster.pods[*pod].status.node;
        cluster.multi_attach(*pod).is_some()
            || node.is_some_and(|node| !cluster.nodes[node].is_running())
    };
    let passes_terminating =
        context.can_surge() && workload.update.strategy == Strategy::RollingUpdate;
    workload.kind.can_roll()
        && workload.provenance == Provenance::Manifest
        && workload.update.strategy != Strategy::OnDelete
        && !workload.update.paused
        && cluster.workloads[context.id].failure.is_none()
        && !(cluster.is_rolling(context.id) && cluster.rollout_wait(context.id).is_some())
        && !context.placed.iter().any(is_impaired)
        && (passes_terminating || cluster.workloads[context.id].counts.terminating == 0)
}

/// Of one rollout, in node visits. Each pod takes about eight ticks.
pub fn cost(context: &LintContext) -> usize {
    (8 * context.size()).saturating_mul(cost_of_tick(context.cluster, context.id))
}

/// A controller looks at all of its pods.
fn cost_of_tick(cluster: &Cluster, workload: WorkloadId) -> usize {
    Fork::cost_of_tick(cluster) + cluster.workloads[workload].counts.present as usize
}

impl RolloutTrial {
    pub fn new(context: &LintContext, depth: Depth) -> Self {
        let is_any_hard = context.constraints().any(|constraint| constraint.spec.hard);
        let holding = context.constraints().filter(|constraint| {
            context.can_surge()
                && constraint.spec.hard == is_any_hard
                && context.spread(constraint).skew() <= constraint.spec.max_skew
        });
        let holding: Vec<_> = holding.collect();
        let counts_old =
            holding.iter().any(|own| !candidates::names(own, context.workload.revision_key));
        let is_repeated = depth != Depth::Once && (depth != Depth::UntilSkewed || counts_old);
        let command = format!("rollout restart {}", context.workload.target());
        Self {
            workload: context.id,
            check: DisruptionCheck::new(Disruption::Rollout, "a rollout".into(), command.clone()),
            command,
            in_a_row: if is_repeated { IN_A_ROW } else { 1 },
            seeds: if depth == Depth::OtherSeeds { seeds::COUNT } else { 1 },
            watched: holding.iter().map(|constraint| constraint.position).collect(),
            seed: 0,
            begun: 0,
            playing: None,
            frequency: Frequency::default(),
        }
    }

    /// Does the next thing and returns its cost in node visits, or `None` when all are played.
    pub fn tick(&mut self, run: &Run, others: &mut OtherSeeds) -> Option<usize> {
        let cluster = run.cluster();
        if self.playing.as_mut().is_some_and(Fork::tick) {
            return Some(cost_of_tick(cluster, self.workload));
        }
        match self.playing.take() {
            Some(fork) => self.conclude(run, fork),
            None if self.seed == self.seeds => return None,
            None if self.seed == 0 => self.begin(Fork::of(run)),
            None => match others.prepare(run, self.seed) {
                Some(cost) => return Some(cost),
                None => self.begin(others.fork(run, self.seed)),
            },
        }
        Some(Fork::cost_of_copy(cluster))
    }

    /// A seed on which the workload has Pending pods already says nothing about its rollout.
    fn begin(&mut self, mut fork: Fork) {
        let workloads = &fork.cluster().workloads;
        if self.workload >= workloads.next_id() || workloads[self.workload].counts.unplaced > 0 {
            return self.next_seed();
        }
        fork.begin(&self.command);
        // The command itself was refused.
        if fork.stuck.is_some() {
            return self.next_seed();
        }
        self.begun += 1;
        self.playing = Some(fork);
    }

    fn next_seed(&mut self) {
        (self.seed, self.begun) = (self.seed + 1, 0);
    }

    fn conclude(&mut self, run: &Run, mut fork: Fork) {
        let stuck = fork.stuck.take();
        if self.begun == 1 {
            self.frequency.seeds += 1;
            self.frequency.stuck += u32::from(stuck.is_some());
        }
        if self.seed == 0 || stuck.is_some() && self.check.stuck.is_none() {
            self.observe(run, &mut fork, stuck);
        }
        match self.seed == 0 && self.begun < self.in_a_row && self.check.problem().is_none() {
            true => self.begin(fork),
            false => self.next_seed(),
        }
    }

    fn observe(&mut self, run: &Run, ending: &mut Fork, stuck: Option<String>) {
        let check = &mut self.check;
        check.commands = vec![self.command.clone(); self.begun];
        check.seed = (self.seed > 0 && seeds::can_replay(run)).then(|| seeds::nth(run, self.seed));
        (check.stuck, check.skewed) = (stuck, None);
        let has_pending = ending.cluster().workloads[self.workload].counts.unplaced > 0;
        let may_skew = !self.watched.is_empty() && check.stuck.is_none();
        let context =
            (has_pending || may_skew).then(|| LintContext::of_fork(ending, self.workload));
        let Some(context) = context.flatten() else { return };
        check.observe_pending(&context);
        let mut watched = context.constraints().filter(|own| self.watched.contains(&own.position));
        let skewed = watched.find_map(|constraint| {
            let spread = context.spread(constraint);
            (spread.skew() > constraint.spec.max_skew)
                .then(|| format!("{spread} by {}", constraint.level()))
        });
        check.skewed = skewed.filter(|_| may_skew);
    }

    pub fn into_check(self) -> DisruptionCheck {
        DisruptionCheck {
            frequency: Some(self.frequency).filter(|own| own.seeds > 1),
            ..self.check
        }
    }
}
