//! How a workload stands, in the figures that a fix's gains and costs are told in.

use crate::advice::context::{LintContext, OwnPodCounts};
use crate::advice::diagnosis::{stuck_drain, stuck_rollout};
use crate::advice::disruption_checks::DisruptionCheck;
use crate::advice::resilience::outage;
use crate::advice::trials::Growth;
use crate::cluster::PodId;
use crate::model::{Text, TopologySpreadConstraint};
use crate::simulation::Run;

pub struct Figures {
    /// Pods that have a node and can start there.
    pub running: usize,
    pub pending: usize,
    /// Over all workloads.
    pub all_placed: usize,
    pub all_pending: usize,
    pub is_rollout_stuck: bool,
    pub(super) is_drain_stuck: bool,
    /// Its current revision is not its newest.
    pub(super) is_rolled_back: bool,
    /// For each key, the most of `unit` that the loss of one domain takes.
    pub(super) fullest: Vec<(Text, usize)>,
    /// "pod" or "group".
    pub(super) unit: &'static str,
    pub(super) constraints: Vec<ConstraintFigures>,
    pub checks: Vec<DisruptionCheck>,
    pub(super) growth: Option<Growth>,
}

pub(super) struct ConstraintFigures {
    pub position: Option<usize>,
    pub spec: TopologySpreadConstraint,
    pub spread: OwnPodCounts,
    /// Whether it counts the workload's pods, over more than one domain.
    pub is_at_work: bool,
    pub lacks_domains: bool,
}

impl Figures {
    pub fn new(
        run: &Run,
        context: &LintContext,
        checks: Vec<DisruptionCheck>,
        growth: Option<Growth>,
    ) -> Self {
        let (cluster, live) = (context.cluster, &context.cluster.workloads[context.id]);
        let all = cluster.workloads.iter().map(|(_, live)| live.counts);
        let constraints = context.constraints().map(|constraint| ConstraintFigures {
            position: constraint.position,
            spec: constraint.spec.clone(),
            spread: context.spread(constraint),
            is_at_work: context.is_counted(constraint) && constraint.domains.len() > 1,
            lacks_domains: constraint.lacks_domains(),
        });
        let has_groups = context.has_groups();
        let fullest = outage::levels_of(context.class()).into_iter().filter_map(|key| {
            let (_, pods) =
                if has_groups { context.most_groups(&key) } else { context.fullest(&key) }?;
            Some((key, pods))
        });
        let can_start = |pod: &&PodId| cluster.multi_attach(**pod).is_none();
        Self {
            running: context.placed.iter().filter(can_start).count(),
            pending: context.pending.len(),
            all_placed: all.clone().map(|counts| (counts.active - counts.unplaced) as usize).sum(),
            all_pending: all.map(|counts| counts.unplaced as usize).sum(),
            is_rollout_stuck: stuck_rollout::is_stuck(run, context),
            is_drain_stuck: stuck_drain::diagnose(run, context).is_some(),
            is_rolled_back: live.current != live.revisions.last().copied(),
            fullest: fullest.collect(),
            unit: if has_groups { "group" } else { "pod" },
            constraints: constraints.collect(),
            checks,
            growth,
        }
    }

    /// Whether `minDomains` keeps pods Pending.
    pub fn waits_for_domain(&self) -> bool {
        self.pending > 0 && self.constraints.iter().any(|constraint| constraint.lacks_domains)
    }
}
