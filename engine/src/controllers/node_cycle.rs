//! Ends a run in which autoscalers launch and remove nodes without end.

use std::collections::BTreeMap;

use super::{ActionKind, Context, StepDescription};
use crate::cluster::{Cluster, NodeId};
use crate::model::{Code, Diagnostic, StableHash, keys, words};

/// Chance can lead back to a state once or twice, and then out of it.
const MOST_VISITS: u32 = 3;
/// Ends a cycle whose states differ by chance. Each node may be replaced three times besides.
const MOST_ROUNDS: usize = 50;

/// Watches one command. A round is a launch that follows the removal of a node which was itself
/// launched during the command.
#[derive(Clone, Default)]
pub struct CycleWatch {
    /// Nodes from this one on were launched during the command.
    first_new: Option<NodeId>,
    /// The new nodes that were removed since the last launch.
    removed: Vec<NodeId>,
    visits: BTreeMap<StableHash, u32>,
    rounds: usize,
    most_nodes: usize,
    is_cycling: bool,
}

impl CycleWatch {
    pub fn note_removal(&mut self, node: NodeId) {
        if self.first_new.is_some_and(|first| first <= node) {
            self.removed.push(node);
        }
    }

    /// At a launch: the nodes whose removal closes a cycle, if they do.
    fn note_launch(&mut self, cluster: &Cluster) -> Option<Vec<NodeId>> {
        let first_new = *self.first_new.get_or_insert(cluster.nodes.next_id());
        let removed = Some(std::mem::take(&mut self.removed)).filter(|it| !it.is_empty())?;
        let visits = self.visits.entry(state_hash(cluster, first_new)).or_default();
        *visits += 1;
        self.rounds += 1;
        self.most_nodes = self.most_nodes.max(cluster.node_order.len() + removed.len());
        self.is_cycling = *visits >= MOST_VISITS || self.rounds > MOST_ROUNDS + 3 * self.most_nodes;
        self.is_cycling.then_some(removed)
    }
}

/// The same for two states that differ only in the names of new nodes and of pods.
fn state_hash(cluster: &Cluster, first_new: NodeId) -> StableHash {
    let nodes = cluster.live_and_arriving_nodes().map(|(id, live)| {
        let labels = live.node.labels.iter().filter(|(key, _)| *key != keys::HOSTNAME);
        let hash = labels.fold(StableHash::default(), |hash, (_, value)| hash.and(value));
        hash.with(id.min(first_new).0.into()).with(live.load.pods as u64)
    });
    let of_nodes = nodes.fold(StableHash::default(), |sum, node| sum.plus(node.bits()));
    cluster.revisions.iter().fold(of_nodes, |hash, (_, live)| {
        hash.with(live.counts.active.into()).with(live.counts.unplaced.into())
    })
}

impl Context {
    /// Whether autoscalers must rest until the next command.
    pub fn is_cycling(&self) -> bool {
        self.fleet.cycle.is_cycling
    }

    /// Asked before each launch. Names a cycle when it first finds it.
    pub(super) fn ends_cycle(&mut self) -> bool {
        if !self.is_cycling()
            && let Some(removed) = self.fleet.cycle.note_launch(&self.cluster)
        {
            let summary = format!(
                "Nodes such as {} are launched, removed and then needed again, without end. The run stops following that here.",
                words::list(removed.iter().map(|node| self.cluster.node_name(*node)))
            );
            self.diagnostics.add(Diagnostic::warning(Code::EndlessCycle, &summary));
            self.stuck.get_or_insert_with(|| summary.clone());
            let title = "Autoscaling goes round in a cycle";
            self.record_step(StepDescription::new(ActionKind::Stuck, title, summary));
        }
        self.is_cycling()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::node_launch::tests::new_node;
    use crate::controllers::node_removal::tests::removal;
    use crate::controllers::testing::{TestCluster, workload};
    use crate::controllers::{Boot, Deadline};

    #[test]
    fn launching_and_removing_the_same_node_is_a_cycle() {
        let after = TestCluster::new("a", &workload("Deployment", "", "")).then(|plane| {
            let launch = |context: &mut Context| {
                context.launch_nodes(vec![new_node(context, "b")], Boot::default()).pop()
            };
            while let Some(node) = plane.change(launch) {
                while plane.tick() {}
                plane.change(|context| context.remove_node(node, removal(Deadline::None)));
                while plane.tick() {}
            }
        });
        assert_eq!(after.steps(ActionKind::Stuck), ["180: Autoscaling goes round in a cycle"]);
    }
}
