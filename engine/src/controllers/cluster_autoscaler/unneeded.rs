//! Marks unneeded nodes, waits, and removes them. Mirrors `unneeded.Nodes` and the `Actuator`.

use std::collections::{BTreeMap, BTreeSet};

use super::drainability::Blocker;
use super::groups::{Group, is_healthy};
use super::scale_down::{Planner, Unremovable, Verdict, is_empty, is_little_used, surplus_nodes};
use super::scale_down_steps as steps;
use crate::cluster::{Cluster, NodeId};
use crate::controllers::{Context, Deadline, Removal};
use crate::model::{Effect, Taint};

const CANDIDATE_TAINT: &str = "DeletionCandidateOfClusterAutoscaler";
const DELETION_TAINT: &str = "ToBeDeletedByClusterAutoscaler";
/// `--max-scale-down-parallelism`. Only one of them may have pods to move.
const MOST_AT_ONCE: usize = 10;
/// `--max-pod-eviction-time`.
const EVICTION_MS: i64 = 120_000;

#[derive(Clone, Default)]
pub struct UnneededNodes {
    since: BTreeMap<NodeId, i64>,
    pub last_scale_up: Option<i64>,
    /// Their drain failed, and would fail again until a command changes something.
    pub undrainable: BTreeSet<NodeId>,
    /// A step has said why these stay.
    explained: BTreeSet<NodeId>,
}

impl UnneededNodes {
    /// Does the next thing for a cluster that is at rest. Returns whether there was any.
    pub fn advance(&mut self, context: &mut Context) -> bool {
        let cluster = &context.cluster;
        self.since.retain(|node, _| cluster.nodes[*node].exists);
        let groups = Group::all(cluster);
        let is_on = cluster.referenced.cluster_autoscaler.options().scale_down_enabled
            && is_healthy(cluster, &cluster.node_order);
        let mut nodes = if is_on { surplus_nodes(cluster, &groups) } else { Vec::new() };
        nodes.retain(|node| !self.undrainable.contains(node));
        nodes
            .sort_by_cached_key(|node| (!is_empty(cluster, *node), !self.since.contains_key(node)));
        if self.remove_overdue(context, &groups, &nodes) {
            return true;
        }
        nodes.retain(|node| is_little_used(&context.cluster, *node));
        let verdicts = judge(context, &nodes, context.cluster.now);
        self.update_marks(context, &verdicts)
            || self.wait(context, &nodes, &verdicts)
            || self.explain_kept(context, verdicts)
    }

    /// When a node may be removed, if it is unneeded.
    fn due(&self, cluster: &Cluster, node: NodeId) -> Option<i64> {
        let options = cluster.referenced.cluster_autoscaler.options();
        let wait = match cluster.nodes[node].node.ready {
            true => options.scale_down_unneeded_ms,
            false => options.scale_down_unready_ms,
        };
        let cooled = self.last_scale_up.map_or(0, |at| at + options.scale_down_delay_after_add_ms);
        Some(cooled.max(self.since.get(&node)? + wait))
    }

    /// Judges no more nodes than it removes, so a long series of removals stays cheap.
    fn remove_overdue(
        &mut self,
        context: &mut Context,
        groups: &[Group],
        nodes: &[NodeId],
    ) -> bool {
        let Context { cluster, scheduler, .. } = context;
        let mut surplus: BTreeMap<_, _> =
            groups.iter().map(|group| (group.name(), group.surplus(cluster))).collect();
        let is_overdue =
            |node: &&NodeId| self.due(cluster, **node).is_some_and(|at| at <= cluster.now);
        let (mut planner, mut leaving) = (None, Vec::new());
        for &node in nodes.iter().filter(is_overdue).filter(|it| is_little_used(cluster, **it)) {
            let group = cluster.referenced.cluster_autoscaler.group_of(&cluster.nodes[node].node);
            let left = group.and_then(|group| surplus.get_mut(&group.name));
            let Some(left) = left.filter(|left| **left > 0) else { continue };
            let new = || Planner::new(cluster, scheduler, node, cluster.now);
            let verdict = planner.get_or_insert_with(new).judge(node);
            if verdict.removal.is_ok() {
                *left -= 1;
                leaving.push(verdict);
                if leaving.len() == MOST_AT_ONCE || !is_empty(cluster, node) {
                    break;
                }
            }
        }
        if leaving.is_empty() {
            return false;
        }
        let description = steps::removal(cluster, &leaving);
        for Verdict { node, .. } in leaving {
            self.unmark(context, node);
            let removal = Removal {
                taint: Taint::new(DELETION_TAINT, Effect::NoSchedule),
                cordons: true,
                held: Vec::new(),
                deadline: Deadline::GiveUpAfter(EVICTION_MS),
            };
            context.remove_node(node, removal);
        }
        context.record_step(description);
        true
    }

    fn update_marks(&mut self, context: &mut Context, verdicts: &[Verdict]) -> bool {
        let removable = verdicts.iter().filter(|verdict| verdict.removal.is_ok());
        let mut fresh: Vec<_> = removable.map(|verdict| verdict.node).collect();
        let all: BTreeSet<_> = fresh.iter().copied().collect();
        let needed: Vec<_> = self.since.keys().copied().filter(|it| !all.contains(it)).collect();
        fresh.retain(|node| !self.since.contains_key(node));
        if !needed.is_empty() {
            needed.iter().for_each(|node| self.unmark(context, *node));
            context.record_step(steps::needed_again(&context.cluster, &needed, verdicts));
        }
        for &node in &fresh {
            self.since.insert(node, context.cluster.now);
            self.explained.remove(&node);
            let taint = Taint::new(CANDIDATE_TAINT, Effect::PreferNoSchedule);
            context.change_node(node, |node| node.add_taint(taint));
        }
        let cluster = &context.cluster;
        if let Some(due) = fresh.iter().filter_map(|node| self.due(cluster, *node)).min() {
            context.record_step(steps::unneeded(cluster, &fresh, due - cluster.now, verdicts));
        }
        !needed.is_empty() || !fresh.is_empty()
    }

    fn unmark(&mut self, context: &mut Context, node: NodeId) {
        self.since.remove(&node);
        context.change_node(node, |node| node.taints.retain(|own| own.key != CANDIDATE_TAINT));
    }

    /// Lets time pass until a node is due, or until system pods are old enough to free one.
    fn wait(&self, context: &mut Context, nodes: &[NodeId], verdicts: &[Verdict]) -> bool {
        let cluster = &context.cluster;
        let due = self.since.keys().filter_map(|node| self.due(cluster, *node));
        let aged = verdicts.iter().filter_map(|verdict| match verdict.removal {
            Err(Unremovable::Blocked(_, Blocker::SystemPod(until))) => Some(until),
            _ => None,
        });
        let next_due = due.filter(|at| *at > cluster.now).min();
        let frees_one = |at: &i64| judge(context, nodes, *at).iter().any(|it| it.removal.is_ok());
        let next = next_due.or_else(|| aged.max().filter(frees_one));
        next.map(|at| context.set_clock(at)).is_some()
    }

    fn explain_kept(&mut self, context: &mut Context, mut verdicts: Vec<Verdict>) -> bool {
        verdicts.retain(|verdict| verdict.removal.is_err() && self.explained.insert(verdict.node));
        steps::kept(&context.cluster, &verdicts).map(|step| context.record_step(step)).is_some()
    }
}

fn judge(context: &mut Context, nodes: &[NodeId], now: i64) -> Vec<Verdict> {
    let Some(&first) = nodes.first() else { return Vec::new() };
    let mut planner = Planner::new(&context.cluster, &mut context.scheduler, first, now);
    nodes.iter().map(|node| planner.judge(*node)).collect()
}
