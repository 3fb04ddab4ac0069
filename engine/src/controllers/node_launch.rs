//! A launched node registers, and then turns Ready.

use std::collections::BTreeMap;

use super::{ActionKind, Context, Controller, DueTimer, Notification, StepDescription, Timer};
use crate::cluster::{FleetEvent, NodeId, NodeStage};
use crate::model::{Taint, words};

const REGISTERS: Timer = Timer(0);
const TURNS_READY: Timer = Timer(1);

/// Stands for the cloud and for a new kubelet's `registerWithAPIServer`.
#[derive(Clone, Default)]
pub struct NodeLauncher {
    /// The taints that each arriving node loses when it is Ready.
    startup_taints: BTreeMap<NodeId, Vec<Taint>>,
}

impl Controller for NodeLauncher {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        if let Notification::NodeLaunched { node, boot, startup_taints } = notification {
            self.startup_taints.insert(*node, startup_taints.clone());
            context.after(boot.registers_ms.min(boot.ready_ms), REGISTERS, node.0);
            context.after(boot.ready_ms, TURNS_READY, node.0);
        }
    }

    fn on_timer(&mut self, context: &mut Context, due: DueTimer) {
        let mut nodes = due.subjects(NodeId);
        nodes.retain(|node| context.cluster.fleet.arriving.contains(node));
        if nodes.is_empty() {
            return;
        }
        context.set_clock(due.time);
        match due.timer {
            REGISTERS => register(context, &nodes),
            _ => self.turn_ready(context, &nodes),
        }
    }
}

fn register(context: &mut Context, nodes: &[NodeId]) {
    for &node in nodes {
        context.change_fleet(FleetEvent::Registered(node));
        context.notify(Notification::NodeSet { node, old: None });
    }
    let verb = words::agree(nodes.len(), "registers", "register");
    let title = format!("{} {verb}", context.cluster.nodes_heading(nodes));
    let summary = "A new node counts for spread from now on, but takes no pod until it is Ready. It has its labels, and the not-ready taint.";
    context.record_step(StepDescription::new(ActionKind::Node, title, summary));
}

impl NodeLauncher {
    fn turn_ready(&mut self, context: &mut Context, nodes: &[NodeId]) {
        for &id in nodes {
            let lifted = self.startup_taints.remove(&id).unwrap_or_default();
            context.change_fleet(FleetEvent::StageSet(id, NodeStage::InService));
            context.change_node(id, |node| {
                node.ready = true;
                node.taints.retain(|taint| !lifted.contains(taint));
            });
            context.notify(Notification::NodeJoined(id));
        }
        let verb = words::agree(nodes.len(), "is", "are");
        let title = format!("{} {verb} Ready", context.cluster.nodes_heading(nodes));
        let summary = "The scheduler tries the Pending pods again. It knows nothing of the autoscaler's plan.";
        context.record_step(StepDescription::new(ActionKind::Node, title, summary));
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::cluster::{Autoscaler, Machine};
    use crate::controllers::testing::{TestCluster, workload};
    use crate::controllers::{Boot, NewNode};
    use crate::model::{Effect, Price, keys};

    /// Like n0, in another zone.
    pub fn new_node(context: &Context, zone: &str) -> NewNode {
        let mut node = (*context.cluster.nodes[NodeId(0)].node).clone();
        node.labels.set(keys::ZONE, zone);
        let machine = Machine {
            autoscaler: Autoscaler::Karpenter,
            pool: "pool".into(),
            price: Some(Price::from_dollars(0.5)),
            is_example_price: false,
        };
        NewNode { node, machine, startup_taints: vec![Taint::new("cni", Effect::NoSchedule)] }
    }

    #[test]
    fn nodes_launched_together_register_before_either_takes_a_pod() {
        let spread = "topologySpreadConstraints: [{maxSkew: 1, minDomains: 3, whenUnsatisfiable: \
            DoNotSchedule, topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: web}}}],";
        let waiting = TestCluster::new("a", &workload("Deployment", "replicas: 6,", spread));
        let grown = waiting.then(|plane| {
            plane.change(|context| {
                let nodes = vec![new_node(context, "b"), new_node(context, "c")];
                context.launch_nodes(nodes, Boot::default());
                assert_eq!(context.cluster.node_order.len(), 1);
                assert_eq!(context.cluster.cost(), Price::from_dollars(1.0));
            })
        });
        assert_eq!(
            grown.steps(ActionKind::Node),
            ["45: pool-1 and pool-2 register", "60: pool-1 and pool-2 are Ready"]
        );
        assert_eq!(grown.pods_by_node(), [2, 2, 2]);
    }
}
