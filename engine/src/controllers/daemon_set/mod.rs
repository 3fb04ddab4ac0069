//! One pod on each node that can have it.

mod nodes;

use std::collections::BTreeMap;

use super::{Context, Controller, Notification};
use crate::cluster::{Cluster, NodeId, PodId, WorkloadId};
use crate::model::{
    Effect, Kind, NodeTerm, Operator, PodSpec, Requirement, Selector, Strategy, Toleration, keys,
};
use nodes::{DaemonNode, DaemonNodes};

/// Mirrors `DaemonSetsController.syncDaemonSet`.
#[derive(Clone, Default)]
pub struct DaemonSetController {
    /// Dropped when a node comes or goes.
    nodes: BTreeMap<WorkloadId, DaemonNodes>,
}

impl Controller for DaemonSetController {
    fn manages(&self, kind: Kind) -> bool {
        kind == Kind::DaemonSet
    }

    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        match *notification {
            Notification::NodeSet { node, old: Some(_) } => {
                self.nodes.values_mut().for_each(|set| set.node_changed(&context.cluster, node));
            }
            Notification::NodeSet { old: None, .. } | Notification::NodeDeleted(_) => {
                self.nodes.clear();
            }
            _ => return,
        }
        if context.may_delete() {
            let sets =
                context.cluster.workloads.iter().filter(|(_, live)| self.manages(live.spec.kind));
            context.dirty.extend(sets.map(|(id, _)| id));
        }
    }

    fn sync(&mut self, context: &mut Context, id: WorkloadId) {
        let revision = context.roll_to_template(id);
        let update = context.cluster.workloads[id].spec.update;
        let surges = update.strategy == Strategy::RollingUpdate && !update.max_surge.is_zero();
        let mut known = DaemonNodes::update(self.nodes.remove(&id), context, id, revision);
        let cluster = &context.cluster;
        let limit = if surges { update.max_surge } else { update.max_unavailable };
        let limit = limit.rounded_up(known.wanted.len() as u32).max(1) as usize;
        let (nodes, misplaced) = known.examine(cluster, surges, limit);
        self.nodes.insert(id, known);
        let (replaced, surged) = match surges {
            true => surge(cluster, &nodes, limit),
            false => (replaced_in_place(cluster, &nodes, limit), Vec::new()),
        };

        let mut targets: Vec<_> = nodes
            .iter()
            .filter(|node| node.is_wanted && node.is_vacant())
            .map(|it| it.id)
            .collect();
        let why = match surged.is_empty() {
            true => {
                "A DaemonSet makes a pod for each node that lacks one, tied to that node by affinity."
            }
            false => {
                "A DaemonSet starts new pods beside old ones, on as many nodes as maxSurge allows."
            }
        };
        targets.extend(surged.into_iter().filter(|_| context.may_delete()));
        let names: Vec<_> = targets.iter().map(|node| cluster.node_name(*node).clone()).collect();
        let created = names.into_iter().map_while(|name| {
            let class = context.class_with_own_spec(revision, &|labels, pod| {
                labels.set(keys::TEMPLATE_GENERATION, "1");
                add_tolerations(pod);
                let name =
                    Selector(vec![Requirement::new("metadata.name", Operator::In, name.clone())]);
                pod.node_affinity.required = Some(vec![NodeTerm { name, ..NodeTerm::default() }]);
            });
            context.create_replica(revision, class, None)
        });
        let created: Vec<_> = created.collect();
        context.record_creation(id, created, why.into());
        if context.may_delete() {
            context.delete_and_record(
                id,
                misplaced,
                "The DaemonSet no longer selects or tolerates the node, or has another pod there.",
            );
            if update.strategy == Strategy::RollingUpdate {
                let why = match surges {
                    true => "An old pod goes once the new one on its node is available.",
                    false => {
                        "A DaemonSet replaces old pods, as many at a time as maxUnavailable allows."
                    }
                };
                context.delete_and_record(id, replaced, why);
            }
        }
    }
}

fn is_available(cluster: &Cluster, pod: PodId) -> bool {
    cluster.pods[pod].status.available
}

/// The old pods to delete now, without a surge.
fn replaced_in_place(
    cluster: &Cluster,
    nodes: &[DaemonNode],
    max_unavailable: usize,
) -> Vec<PodId> {
    let is_served = |node: &DaemonNode| {
        node.old.into_iter().chain(node.new).any(|pod| is_available(cluster, pod))
    };
    let unavailable = nodes.iter().filter(|node| node.is_wanted && !is_served(node)).count();
    let (serving, mut replaced): (Vec<_>, Vec<_>) =
        nodes.iter().filter_map(|node| node.old).partition(|pod| is_available(cluster, *pod));
    replaced.extend(serving.into_iter().take(max_unavailable.saturating_sub(unavailable)));
    replaced
}

/// The old pods to delete now, and the nodes that get a new pod beside their old one.
fn surge(cluster: &Cluster, nodes: &[DaemonNode], max_surge: usize) -> (Vec<PodId>, Vec<NodeId>) {
    let (mut replaced, mut surging) = (Vec::new(), 0);
    for (old, new) in nodes.iter().filter_map(|node| node.old.zip(node.new)) {
        match is_available(cluster, new) || !cluster.pods[old].status.is_ready() {
            true => replaced.push(old),
            false => surging += 1,
        }
    }
    let waiting = nodes.iter().filter(|node| node.is_wanted && node.new.is_none());
    // A node whose old pod does not serve is not counted against the limit.
    let (serving, mut surged): (Vec<_>, Vec<_>) = waiting
        .filter_map(|node| Some((node.id, node.old?)))
        .partition(|(_, old)| is_available(cluster, *old));
    surged.extend(serving.into_iter().take(max_surge.saturating_sub(surging)));
    (replaced, surged.into_iter().map(|(node, _)| node).collect())
}

pub(super) fn add_tolerations(spec: &mut PodSpec) {
    let pressures =
        ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"].into_iter();
    let conditions = pressures.chain(spec.host_network.then_some("network-unavailable"));
    let scheduling = conditions.map(|name| {
        Toleration::of_any_value(&format!("node.kubernetes.io/{name}"), Effect::NoSchedule, None)
    });
    let executing = [keys::NOT_READY, keys::UNREACHABLE]
        .map(|key| Toleration::of_any_value(key, Effect::NoExecute, None));
    for added in executing.into_iter().chain(scheduling) {
        spec.tolerations.retain(|own| Toleration { seconds: None, ..own.clone() } != added);
        spec.tolerations.push(added);
    }
}

#[cfg(test)]
mod tests {
    use crate::controllers::ActionKind;
    use crate::controllers::testing::{TestCluster, workload};
    use crate::model::{Effect, Taint};

    #[test]
    fn only_a_no_execute_taint_takes_a_pod_off_its_node() {
        let running = TestCluster::new("ab", &workload("DaemonSet", "", ""));
        for (effect, pods) in [(Effect::NoSchedule, [1, 1]), (Effect::NoExecute, [0, 1])] {
            let tainted = running.on_nodes(&[0], |context, id| {
                context.change_node(id, |node| node.add_taint(Taint::new("busy", effect)))
            });
            assert_eq!(tainted.pods_by_node(), pods);
            let cleared = tainted
                .on_nodes(&[0], |context, id| context.change_node(id, |node| node.taints.clear()));
            assert_eq!(cleared.pods_by_node(), [1, 1]);
        }
    }

    #[test]
    fn a_surge_starts_the_new_pod_before_the_old_one_goes() {
        let strategy = "updateStrategy: {rollingUpdate: {maxSurge: 2, maxUnavailable: 0}},";
        let web = workload("DaemonSet", strategy, "");
        let rolled = TestCluster::new("abc", &web).apply(&web.replace("web:v1", "web:v2"));
        assert_eq!(
            rolled.steps(ActionKind::Create),
            ["0: Pod 4 and pod 5 are created", "1: Pod 6 is created"]
        );
        assert_eq!(
            rolled.steps(ActionKind::Delete),
            ["1: Pod 1 and pod 2 are deleted", "2: Pod 3 is deleted"]
        );
    }

    #[test]
    fn a_host_port_keeps_a_surge_from_ever_starting() {
        let strategy = "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}},";
        let web = workload("DaemonSet", strategy, "")
            .replace("name: main,", "name: main, ports: [{containerPort: 80, hostPort: 80}],");
        let rolled = TestCluster::new("ab", &web).apply(&web.replace("web:v1", "web:v2"));
        let counts = rolled.cluster().workloads[crate::cluster::WorkloadId(0)].counts;
        assert_eq!((counts.available, counts.unplaced), (2, 1));
    }
}
