//! Empties and deletes the nodes that an autoscaler removes.

use std::collections::BTreeMap;

use super::{
    ActionKind, Context, Controller, Deadline, DueTimer, Notification, Removal, StepDescription,
    Timer, causes,
};
use crate::cluster::{Cluster, NodeId, PodId};
use crate::model::words;

const RETRY: Timer = Timer(0);
const DEADLINE: Timer = Timer(1);
/// The Cluster Autoscaler's wait after a refused eviction, and Karpenter's longest.
const RETRY_MS: i64 = 10_000;

/// Mirrors Karpenter's `Terminator.Drain` and the Cluster Autoscaler's `Evictor.DrainNode`.
#[derive(Clone, Default)]
pub struct NodeRemover {
    drains: BTreeMap<NodeId, NodeDrain>,
    /// The number of events after the last try. Another is pointless until that changes.
    tried_at: usize,
    is_retry_due: bool,
}

#[derive(Clone)]
struct NodeDrain {
    removal: Removal,
    /// The pods that the node waits for. Others go with it.
    pods: Vec<PodId>,
    /// The autoscaler cordoned it, so it is uncordoned if it is kept.
    has_cordoned: bool,
    deadline: Option<i64>,
    is_tried: bool,
    is_reported_stuck: bool,
}

impl Controller for NodeRemover {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        match notification {
            Notification::NodeRemovalBegan(node, removal) => self.begin(context, *node, removal),
            Notification::NodeKept(node) => {
                let drain = self.drains.remove(node);
                if drain.is_some_and(|drain| drain.has_cordoned) {
                    context.change_node(*node, |node| node.set_cordon(false));
                }
            }
            Notification::NodeDeleted(node) => drop(self.drains.remove(node)),
            _ => {}
        }
    }

    fn on_idle(&mut self, context: &mut Context) -> bool {
        if self.drains.is_empty() {
            return false;
        }
        if self.evict(context, |drain| !drain.is_tried) || self.delete_emptied(context) {
            return true;
        }
        if !self.is_retry_due && self.tried_at != context.events.len() {
            self.is_retry_due = true;
            context.after(RETRY_MS, RETRY, 0);
        }
        false
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        if due.timer == DEADLINE {
            return self.meet_deadline(context, due.time, due.subjects(NodeId));
        }
        self.is_retry_due = false;
        let mut waiting = self.drains.values().flat_map(|drain| drain.to_evict(&context.cluster));
        if waiting.any(|pod| context.eviction_refusal(pod).is_none()) {
            context.set_clock(due.time);
            self.evict(context, |_| true);
        }
        self.tried_at = context.events.len();
    }

    fn on_quiet(&mut self, context: &mut Context) -> bool {
        let Some((node, drain)) = self.drains.iter_mut().find(|(_, it)| !it.is_reported_stuck)
        else {
            return false;
        };
        drain.is_reported_stuck = true;
        let title = format!("{} cannot be emptied", context.cluster.node_name(*node));
        let description = drain.unfinished(context, title, "It stays tainted, and is paid for.");
        context.record_step(description);
        true
    }

    /// A fork counts its events anew.
    fn conclude(&mut self, _: &mut Context) {
        self.tried_at = 0;
    }
}

impl NodeRemover {
    fn begin(&mut self, context: &mut Context, node: NodeId, removal: &Removal) {
        let cordons = removal.cordons && !context.cluster.nodes[node].node.unschedulable;
        if cordons {
            context.change_node(node, |node| node.set_cordon(true));
        }
        let wait = match removal.deadline {
            Deadline::None => None,
            Deadline::DeleteAfter(ms) | Deadline::GiveUpAfter(ms) => Some(ms),
        };
        if let Some(wait) = wait {
            context.after(wait, DEADLINE, node.0);
        }
        let cluster = &context.cluster;
        let mut pods = cluster.nodes[node].pods.clone();
        pods.retain(|pod| !cluster.is_tied_to_node(*pod));
        // They are evicted all at once, so chance decides who gets a budget's last disruption.
        pods.sort_by_cached_key(|pod| {
            cluster.pods[*pod].facts.hash.and("drain").with(context.seed)
        });
        let drain = NodeDrain {
            removal: removal.clone(),
            pods,
            has_cordoned: cordons || self.drains.get(&node).is_some_and(|it| it.has_cordoned),
            deadline: wait.map(|wait| cluster.now.saturating_add(wait)),
            is_tried: false,
            is_reported_stuck: false,
        };
        self.drains.insert(node, drain);
    }

    /// Makes one step of the evictions from the chosen nodes, and returns whether there were any.
    fn evict(&mut self, context: &mut Context, is_chosen: fn(&NodeDrain) -> bool) -> bool {
        let (mut nodes, mut granted, mut refusal) = (Vec::new(), Vec::new(), None);
        for (node, drain) in self.drains.iter_mut().filter(|(_, drain)| is_chosen(drain)) {
            drain.is_tried = true;
            for pod in drain.to_evict(&context.cluster) {
                match context.evict(pod) {
                    Ok(()) => {
                        granted.push(pod);
                        nodes.push(*node);
                        drain.is_reported_stuck = false;
                    }
                    Err(why) => refusal = Some(why),
                }
            }
        }
        if granted.is_empty() {
            return false;
        }
        nodes.dedup();
        let title = format!(
            "{} {} evicted from {}",
            context.cluster.pods_heading(&granted),
            words::agree(granted.len(), "is", "are"),
            context.cluster.nodes_heading(&nodes)
        );
        let summary = match refusal {
            Some(why) => format!("{} The other pods are tried again every 10 s.", why.cause()),
            None => "The scheduler alone places the replacements. A node counts for spread until it is deleted.".into(),
        };
        context.record_step(StepDescription::new(ActionKind::Evict, title, summary).about(granted));
        true
    }

    fn delete_emptied(&mut self, context: &mut Context) -> bool {
        let emptied = self.drains.iter().filter(|(node, it)| it.is_over(&context.cluster, **node));
        let nodes: Vec<_> = emptied.map(|(node, _)| *node).collect();
        self.delete(
            context,
            &nodes,
            "A deleted node no longer counts for spread, or costs anything.",
        )
    }

    fn delete(&mut self, context: &mut Context, nodes: &[NodeId], summary: &str) -> bool {
        if nodes.is_empty() {
            return false;
        }
        for &node in nodes {
            self.drains.remove(&node);
            for pod in context.cluster.nodes[node].pods.clone() {
                context.remove_pod(pod);
            }
            context.delete_node(node);
            context.fleet.cycle.note_removal(node);
        }
        let verb = words::agree(nodes.len(), "is", "are");
        let title = format!("{} {verb} deleted", context.cluster.nodes_heading(nodes));
        context.record_step(StepDescription::new(ActionKind::Node, title, summary));
        true
    }

    fn meet_deadline(&mut self, context: &mut Context, time: i64, nodes: Vec<NodeId>) {
        for node in nodes {
            let drain = self.drains.get(&node).filter(|drain| drain.deadline == Some(time));
            let Some(drain) = drain else { continue };
            if let Deadline::DeleteAfter(_) = drain.removal.deadline {
                context.set_clock(time);
                let summary = "Its time is up, so the pods that are left go with it, whatever their budgets say.";
                self.delete(context, &[node], summary);
            } else if drain.obstacle(&context.cluster).is_some() {
                context.set_clock(time);
                let title = format!("{} is kept", context.cluster.node_name(node));
                let description = drain.unfinished(context, title, "The autoscaler gives up.");
                context.keep_node(node);
                context.record_step(description);
            }
        }
    }
}

impl NodeDrain {
    fn to_evict(&self, cluster: &Cluster) -> Vec<PodId> {
        cluster.active(&self.pods).filter(|pod| !self.removal.held.contains(pod)).collect()
    }

    /// A pod that is not evicted yet.
    fn obstacle(&self, cluster: &Cluster) -> Option<PodId> {
        cluster.active(&self.pods).next()
    }

    /// Where no kubelet runs, an evicted pod never stops, so it is not waited for.
    fn is_over(&self, cluster: &Cluster, node: NodeId) -> bool {
        let has_left = |pod: &PodId| cluster.pods[*pod].status.presence().is_none();
        self.obstacle(cluster).is_none()
            && (cluster.nodes[node].down || self.pods.iter().all(has_left))
    }

    /// A step that says why the node still has pods, and what comes of that.
    fn unfinished(&self, context: &mut Context, title: String, result: &str) -> StepDescription {
        let pod = self.obstacle(&context.cluster);
        let chain = pod.and_then(|pod| causes::eviction_chain(context, pod)).unwrap_or_default();
        let cause = match (chain.first(), pod) {
            (Some(first), _) => first.clone(),
            (None, Some(pod)) => {
                format!("{} must not be disrupted.", context.cluster.pods_heading(&[pod]))
            }
            (None, None) => "Its pods do not stop.".into(),
        };
        let description =
            StepDescription::new(ActionKind::Remove, title, format!("{cause} {result}"));
        StepDescription { chain, ..description.about(Vec::from_iter(pod)) }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::controllers::testing::{TestCluster, budget, workload};
    use crate::model::{Effect, Taint};

    pub fn removal(deadline: Deadline) -> Removal {
        let taint = Taint::new("leaving", Effect::NoSchedule);
        Removal { taint, cordons: true, held: Vec::new(), deadline }
    }

    fn remove_n0(min_available: u32, deadline: Deadline) -> TestCluster {
        let agent = workload("DaemonSet", "", "").replace("web", "agent");
        let manifests =
            workload("Deployment", "replicas: 4,", "") + &budget(min_available) + &agent;
        TestCluster::new("ab", &manifests).on_nodes(&[0], |context, node| {
            assert!(context.remove_node(node, removal(deadline)));
        })
    }

    #[test]
    fn a_budget_paces_the_evictions() {
        let after = remove_n0(3, Deadline::None);
        assert_eq!(after.steps(ActionKind::Evict).len(), 2);
        assert_eq!(after.steps(ActionKind::Node), ["11: n0 is deleted"]);
        assert_eq!(after.pods_by_node(), [5]);
    }

    #[test]
    fn the_deadline_decides_what_comes_of_a_node_that_cannot_be_emptied() {
        let cases: [(_, _, _, &[usize]); 3] = [
            (Deadline::None, ActionKind::Remove, "0: n0 cannot be emptied", &[2, 0]),
            (Deadline::GiveUpAfter(120_000), ActionKind::Remove, "120: n0 is kept", &[0, 0]),
            (Deadline::DeleteAfter(120_000), ActionKind::Node, "120: n0 is deleted", &[0]),
        ];
        for (deadline, kind, step, taints) in cases {
            let after = remove_n0(4, deadline);
            assert_eq!(after.steps(kind), [step]);
            let left = after.cluster().live_nodes().map(|(_, live)| live.node.taints.len());
            assert_eq!(left.collect::<Vec<_>>(), taints, "{deadline:?}");
        }
    }
}
