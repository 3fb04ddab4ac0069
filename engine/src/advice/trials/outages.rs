//! Each loss and each drain is played once, and every workload reads its own result from the ending.

use std::collections::BTreeMap;

use super::slack;
use crate::advice::context::{LintContext, domain_of};
use crate::advice::disruption_checks::{Disruption, DisruptionCheck, outage_key};
use crate::advice::resilience::outage::{self, FailureDomain};
use crate::advice::resilience::outage_simulation::{OutageEnding, OutageSimulation};
use crate::cluster::{NodeId, PodId, WorkloadId};
use crate::model::{PodTerm, TermRole, keys};
use crate::simulation::{Fork, Run};

/// The endings that are kept add up to this cost of copying, which stands for their memory.
const MOST_KEPT: usize = 2_000_000;
const FEWEST_KEPT: usize = 6;

#[derive(Default)]
pub struct PlayedOutages {
    /// By their commands.
    pub endings: BTreeMap<String, OutageEnding>,
    playing: Option<OutageSimulation>,
}

/// The checks that can show something of this workload, each with its estimated cost.
pub fn worth_playing(context: &LintContext) -> Vec<(DisruptionCheck, usize)> {
    let cluster = context.cluster;
    let is_required = |term: &PodTerm| !matches!(term.role, TermRole::Preferred(_));
    let has_constraints = context.constraints().any(|constraint| constraint.spec.hard)
        || context.class().spec.pod_terms.iter().any(is_required);
    let has_budget = cluster.budgets_of(context.placed[0]).next().is_some();
    if !context.workload.kind.can_scale() || cluster.node_order.len() < 2 {
        return Vec::new();
    }
    let drained = if has_constraints || has_budget { nodes_to_drain(context) } else { Vec::new() };
    let drains = drained.into_iter().map(|node| {
        let domain = FailureDomain::of_node(cluster, node);
        let (name, command) =
            (format!("a drain of {}", domain.name), domain.drain_command(cluster));
        let check = DisruptionCheck::new(Disruption::Drain, name, command);
        (DisruptionCheck { node: Some(domain.name.as_str().into()), ..check }, domain.cost(cluster))
    });
    let loss = has_constraints.then(|| domain_to_lose(context)).flatten().map(|domain| {
        let name = format!("the loss of {}", domain.name);
        (DisruptionCheck::new(Disruption::Loss, name, domain.loss_command()), domain.cost(cluster))
    });
    drains.chain(loss).collect()
}

fn domain_to_lose(context: &LintContext) -> Option<FailureDomain> {
    let key = outage_key(context);
    let (name, _) = context.fullest(&key)?;
    let node = context.cluster.node_named(name).filter(|_| key == keys::HOSTNAME);
    if node.is_some_and(|node| slack::has_room_without(context, node)) {
        return None;
    }
    let all = Some(outage::domains(context.cluster, &key)).filter(|all| all.len() > 1)?;
    all.into_iter().find(|domain| domain.name == *name)
}

/// Its fullest node, and one that is the only way into a domain of a hard constraint, unless
/// there is plenty of room elsewhere.
fn nodes_to_drain(context: &LintContext) -> Vec<NodeId> {
    let cluster = context.cluster;
    let fullest = context.fullest(keys::HOSTNAME).and_then(|(name, _)| cluster.node_named(name));
    let mut hard = context.constraints().filter(|own| own.spec.hard && own.domains.len() > 1);
    let sole = hard.find_map(|constraint| {
        let mut open = vec![0; constraint.domain_counts.counts.len()];
        let keyed = context.open.iter().filter(|node| constraint.has_key(**node));
        keyed.for_each(|node| open[domain_of(constraint, *node) as usize] += 1);
        let seats = context.placed.iter().filter_map(|pod| cluster.pods[*pod].status.node);
        let mut seats = fullest.into_iter().chain(seats).filter(|node| constraint.has_key(*node));
        seats.find(|node| open[domain_of(constraint, *node) as usize] == 1)
    });
    let mut nodes: Vec<_> = fullest.into_iter().chain(sole).collect();
    nodes.dedup();
    nodes.retain(|node| {
        cluster.nodes[*node].is_running() && !slack::has_room_without(context, *node)
    });
    nodes
}

impl PlayedOutages {
    /// Does the next thing and returns its cost, or `None` once the command's ending is known.
    pub fn tick(&mut self, run: &Run, command: &str) -> Option<usize> {
        let cluster = run.cluster();
        match &mut self.playing {
            None if self.endings.contains_key(command) => return None,
            None => self.playing = Some(OutageSimulation::new(run, command, None)),
            Some(simulation) => {
                if simulation.tick() {
                    return Some(Fork::cost_of_tick(cluster));
                }
                let ending = self.playing.take()?.end();
                self.keep(command, ending);
            }
        }
        Some(Fork::cost_of_copy(cluster))
    }

    /// Makes room by dropping the ending that is quickest to play again.
    fn keep(&mut self, command: &str, ending: OutageEnding) {
        if self.endings.len() >= FEWEST_KEPT.max(MOST_KEPT / Fork::cost_of_copy(&ending.cluster))
            && let Some((quickest, _)) = self.endings.iter().min_by_key(|(_, held)| held.events)
        {
            self.endings.remove(&quickest.clone());
        }
        self.endings.insert(command.into(), ending);
    }

    /// Fills in the check, whose command has just been played. Returns the cost of that.
    pub fn read(&self, check: &mut DisruptionCheck, workload: WorkloadId) -> usize {
        let OutageEnding { cluster, stuck, .. } = &self.endings[&check.commands[0]];
        let node = check.node.as_ref().and_then(|name| cluster.node_named(name));
        let is_own = |pod: &PodId| cluster.pods[*pod].facts.workload == workload;
        let stays = node.is_some_and(|node| cluster.nodes[node].pods.iter().any(is_own));
        check.stuck = stuck.clone().filter(|_| stays);
        (check.pending, check.cause) = (0, None);
        let has_pending = cluster.workloads[workload].counts.unplaced > 0;
        let Some(context) = has_pending.then(|| LintContext::new(cluster, workload)).flatten()
        else {
            return 1;
        };
        check.observe_pending(&context);
        Fork::cost_of_copy(cluster)
    }
}
