//! Notices failed nodes, and taints them at each zone's pace.

use std::collections::{BTreeSet, VecDeque};

use super::{
    ActionKind, Context, Controller, DueTimer, InvolvedObject, KubernetesEvent, Notification,
    StepDescription, Timer,
};
use crate::cluster::NodeId;
use crate::model::{Effect, Node, Taint, Text, keys, words};

const GRACE_ENDS: Timer = Timer(0);
const ZONE_TAINTS_NEXT: Timer = Timer(1);

const GRACE_MS: i64 = 50_000;
const NORMAL_PACE_MS: i64 = 10_000;
const SLOW_PACE_MS: i64 = 100_000;
const LARGE_ZONE: usize = 50;
const RACE: &str =
    "On a real cluster it is a race: one more node may be emptied before evictions stop.";
const EXCLUDED: &str = "node.kubernetes.io/exclude-disruption";

/// Mirrors the node lifecycle controller's `monitorNodeHealth` and `doNoExecuteTaintingPass`.
#[derive(Clone, Default)]
pub struct NodeLifecycleController {
    zones: Vec<ZoneQueue>,
    /// All nodes and failed nodes by zone. Empty when they have to be counted again.
    zone_counts: Vec<([Text; 2], usize, usize)>,
}

/// A zone's queue for the NoExecute taint.
#[derive(Clone)]
struct ZoneQueue {
    key: [Text; 2],
    waiting: VecDeque<NodeId>,
    is_ticking: bool,
}

fn zone_key(node: &Node) -> [Text; 2] {
    let label = |legacy, key| {
        node.labels.get(legacy).or_else(|| node.labels.get(key)).cloned().unwrap_or_default()
    };
    [label(keys::LEGACY_REGION, keys::REGION), label(keys::LEGACY_ZONE, keys::ZONE)]
}

fn is_outage_taint(taint: &Taint) -> bool {
    taint.key == keys::UNREACHABLE || taint.key == keys::NOT_READY
}

impl Controller for NodeLifecycleController {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        match *notification {
            Notification::NodeSet { node, ref old } => {
                let new = &context.cluster.nodes[node].node;
                if old.as_ref().is_none_or(|old| old.ready != new.ready || old.labels != new.labels)
                {
                    self.zone_counts.clear();
                }
            }
            Notification::NodeDeleted(_) => {
                self.zone_counts.clear();
                self.resume_zones(context);
            }
            Notification::NodeFailed(node) => context.after(GRACE_MS, GRACE_ENDS, node.0),
            Notification::NodeRecovered(node) => {
                context.change_node(node, |node| {
                    node.ready = true;
                    node.taints.retain(|taint| !is_outage_taint(taint));
                });
                self.resume_zones(context);
            }
            _ => {}
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        if due.timer == GRACE_ENDS {
            return self.mark_not_ready(context, due.time, due.subjects(NodeId));
        }
        for zone in due.subjects(std::convert::identity) {
            self.taint_next_in_zone(context, due.time, zone);
        }
    }
}

impl NodeLifecycleController {
    fn mark_not_ready(&mut self, context: &mut Context, due: i64, nodes: Vec<NodeId>) {
        context.set_clock(due);
        let mut pods = Vec::new();
        for &id in &nodes {
            context.change_node(id, |node| {
                node.ready = false;
                node.add_taint(Taint::new(keys::UNREACHABLE, Effect::NoSchedule));
            });
            pods.extend_from_slice(&context.cluster.nodes[id].pods);
            self.zone_of(context, id).waiting.push_back(id);
        }
        for &pod in &pods {
            context
                .change_pod(pod, |status| (status.ready_since, status.available) = (None, false));
        }
        let title = format!(
            "{} {} NotReady",
            context.cluster.nodes_heading(&nodes),
            words::agree(nodes.len(), "is", "are")
        );
        let summary = format!(
            "After 50 s without a heartbeat, the node controller adds the unreachable taint. It marks {} not Ready, but replaces none: they still count for spread.",
            words::count(pods.len(), "pod"),
        );
        let record = |id: &NodeId| {
            KubernetesEvent::normal(
                "NodeNotReady",
                InvolvedObject::Node(*id),
                format!("Node {} status is now: NodeNotReady", context.cluster.node_name(*id)),
            )
        };
        context.record_step(StepDescription {
            records: nodes.iter().map(record).collect(),
            ..StepDescription::new(ActionKind::Node, title, summary).about(pods)
        });
        self.resume_zones(context);
    }

    fn zone_of(&mut self, context: &Context, node: NodeId) -> &mut ZoneQueue {
        let (key, zones) = (zone_key(&context.cluster.nodes[node].node), &mut self.zones);
        let index = zones.iter().position(|zone| zone.key == key).unwrap_or_else(|| {
            zones.push(ZoneQueue { key, waiting: VecDeque::new(), is_ticking: false });
            zones.len() - 1
        });
        &mut zones[index]
    }

    fn resume_zones(&mut self, context: &mut Context) {
        if counted_nodes(context).all(|node| !node.ready) {
            self.lift_evictions(context);
        }
        for index in 0..self.zones.len() {
            let zone = &mut self.zones[index];
            if !zone.waiting.is_empty() && !std::mem::replace(&mut zone.is_ticking, true) {
                context.after(0, ZONE_TAINTS_NEXT, index as u32);
            }
        }
    }

    /// With no node Ready, the fault is more likely the control plane's, so evictions are called off.
    fn lift_evictions(&mut self, context: &mut Context) {
        let evicts = |taint: &Taint| is_outage_taint(taint) && taint.effect == Effect::NoExecute;
        let tainted: BTreeSet<_> = context
            .cluster
            .live_nodes()
            .filter(|(_, live)| live.node.taints.iter().any(evicts))
            .map(|(id, _)| id)
            .collect();
        for id in tainted {
            context.change_node(id, |node| node.taints.retain(|taint| !evicts(taint)));
            self.zone_of(context, id).waiting.push_back(id);
        }
    }

    fn count_zones(&mut self, context: &Context) {
        let mut zone_counts = Vec::<([Text; 2], usize, usize)>::new();
        for node in counted_nodes(context) {
            let key = zone_key(node);
            let index =
                zone_counts.iter().position(|(zone, ..)| *zone == key).unwrap_or_else(|| {
                    zone_counts.push((key, 0, 0));
                    zone_counts.len() - 1
                });
            zone_counts[index].1 += 1;
            zone_counts[index].2 += usize::from(!node.ready);
        }
        self.zone_counts = zone_counts;
    }

    /// The time between NoExecute taints in a zone, or why none is added.
    fn pace(&mut self, context: &Context, key: &[Text; 2]) -> Result<i64, String> {
        if self.zone_counts.is_empty() {
            self.count_zones(context);
        }
        let zone_counts = &self.zone_counts;
        if zone_counts.iter().all(|(_, all, failed)| all == failed) {
            return Err(format!(
                "No node anywhere is Ready, so the node controller assumes that its own connection has failed, and evicts nothing more. {RACE}"
            ));
        }
        let own = zone_counts.iter().find(|(zone, ..)| zone == key);
        let (all, failed) = own.map_or((0, 0), |(_, all, failed)| (*all, *failed));
        match failed < all && failed > 2 && failed * 100 >= all * 55 {
            false => Ok(NORMAL_PACE_MS),
            true if all > LARGE_ZONE => Ok(SLOW_PACE_MS),
            true => Err(format!(
                "{failed} of the zone's {all} nodes are down. At 55% or more of a small zone, short of all, the node controller evicts nothing more there. {RACE}"
            )),
        }
    }

    fn taint_next_in_zone(&mut self, context: &mut Context, due: i64, index: u32) {
        let zone = &mut self.zones[index as usize];
        zone.is_ticking = false;
        while zone.waiting.front().is_some_and(|id| {
            !context.cluster.nodes[*id].exists || context.cluster.nodes[*id].node.ready
        }) {
            zone.waiting.pop_front();
        }
        let (Some(&id), key) = (zone.waiting.front(), zone.key.clone()) else { return };
        context.set_clock(due);
        let pace = match self.pace(context, &key) {
            Ok(pace) => pace,
            Err(why) => {
                return context.record_step(StepDescription::new(
                    ActionKind::Node,
                    format!("Pods stay on {}", context.cluster.node_name(id)),
                    why,
                ));
            }
        };
        let zone = &mut self.zones[index as usize];
        zone.waiting.pop_front();
        zone.is_ticking = true;
        context.after(pace, ZONE_TAINTS_NEXT, index);
        context.change_node(id, |node| {
            node.add_taint(Taint::new(keys::UNREACHABLE, Effect::NoExecute))
        });
        let summary = format!(
            "Each zone taints one failed node every {}. Its pods now stay as long as they tolerate the taint, 300 s by default.",
            words::duration(pace as u64),
        );
        let description = StepDescription::new(
            ActionKind::Node,
            format!("{} gets the NoExecute taint", context.cluster.node_name(id)),
            summary,
        );
        context.record_step(description.about(context.cluster.nodes[id].pods.clone()));
    }
}

fn counted_nodes(context: &Context) -> impl Iterator<Item = &Node> {
    context
        .cluster
        .live_nodes()
        .map(|(_, live)| &*live.node)
        .filter(|node| !node.labels.has(EXCLUDED))
}

#[cfg(test)]
mod tests {
    use crate::controllers::testing::{TestCluster, workload};
    use crate::controllers::{ActionKind, Context};

    #[test]
    fn each_zone_taints_at_its_own_pace() {
        let cases: [(&[u32], &[&str]); 4] = [
            (&[0, 1], &["50: n0 gets the NoExecute taint", "60: n1 gets the NoExecute taint"]),
            (&[0, 4], &["50: n0 gets the NoExecute taint", "50: n4 gets the NoExecute taint"]),
            (&[0, 1, 2], &["50: Pods stay on n0"]),
            (&[0, 1, 2, 3, 4], &["50: Pods stay on n0", "50: Pods stay on n4"]),
        ];
        let running = TestCluster::new("aaaab", &workload("Deployment", "", ""));
        for (failed, steps) in cases {
            let after = running.on_nodes(failed, Context::fail_node).steps(ActionKind::Node);
            assert_eq!(after[1..], *steps, "{failed:?}");
        }
    }
}
