//! One pod on each node that can have it.

use super::{Context, Controller, Notification};
use crate::cluster::{Cluster, NodeId, PodId, Table, WorkloadId};
use crate::model::{
    Effect, Kind, NodeTerm, Operator, PodSpec, Requirement, Selector, Strategy, Toleration, keys,
};

/// Mirrors `DaemonSetsController.syncDaemonSet`.
#[derive(Clone)]
pub struct DaemonSetController;

impl Controller for DaemonSetController {
    fn manages(&self, kind: Kind) -> bool {
        kind == Kind::DaemonSet
    }

    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        if matches!(notification, Notification::NodeSet { .. } | Notification::NodeDeleted(_))
            && context.may_delete()
        {
            let sets =
                context.cluster.workloads.iter().filter(|(_, live)| self.manages(live.spec.kind));
            context.dirty.extend(sets.map(|(id, _)| id));
        }
    }

    fn sync(&mut self, context: &mut Context, id: WorkloadId) {
        let revision = context.roll_to_template(id);
        let (cluster, live) = (&context.cluster, &context.cluster.workloads[id]);
        let (template, update) = (live.spec.template.clone(), live.spec.update);
        let mut spec = (*template.spec).clone();
        add_tolerations(&mut spec);
        let belongs = |node: NodeId| {
            let node = &cluster.nodes[node].node;
            spec.selects(node) && template.node.as_ref().is_none_or(|name| *name == node.name)
        };
        // A new NoSchedule taint keeps new pods away but leaves a running one.
        let may_stay = |node: NodeId| {
            let mut evicting = cluster.nodes[node]
                .node
                .taints
                .iter()
                .filter(|taint| taint.effect == Effect::NoExecute);
            belongs(node) && evicting.all(|taint| taint.is_tolerated_by(&spec.tolerations))
        };
        let (mut occupants, mut misplaced) =
            (Table::filled(cluster.nodes.len(), Occupants::default()), Vec::new());
        let surges = update.strategy == Strategy::RollingUpdate && !update.max_surge.is_zero();
        for &pod in live.pods.iter().filter(|pod| !cluster.pods[**pod].status.gone) {
            let status = cluster.pods[pod].status;
            match cluster.daemon_node(pod) {
                Some(node) if !cluster.nodes[node].exists => {}
                // With a surge, a terminating pod does not keep its successor waiting.
                Some(_) if status.terminating && surges => {}
                Some(node) if status.terminating => occupants[node].has_terminating = true,
                Some(node) if may_stay(node) && status.is_active() => {
                    let Occupants { old, new, .. } = &mut occupants[node];
                    let is_new = cluster.pods[pod].facts.revision == Some(revision);
                    match if is_new { new } else { old } {
                        Some(_) => misplaced.push(pod),
                        free => *free = Some(pod),
                    }
                }
                _ => misplaced.push(pod),
            }
        }
        let is_open = |node: &NodeId| {
            belongs(*node) && cluster.nodes[*node].node.barring_taint(&spec.tolerations).is_none()
        };
        let wanted: Vec<_> = cluster.node_order.iter().copied().filter(is_open).collect();
        let limit = if surges { update.max_surge } else { update.max_unavailable };
        let limit = limit.rounded_up(wanted.len() as u32).max(1) as usize;
        let (replaced, surged) = match surges {
            true => surge(cluster, &occupants, &wanted, limit),
            false => (replaced_in_place(cluster, &occupants, &wanted, limit), Vec::new()),
        };

        let mut targets = wanted;
        targets.retain(|node| occupants[*node] == Occupants::default());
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
            let class = context.class_of_revision(revision, Vec::new(), &|labels, pod| {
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

/// A DaemonSet's pods on one node.
#[derive(Clone, Copy, Default, PartialEq)]
struct Occupants {
    old: Option<PodId>,
    new: Option<PodId>,
    has_terminating: bool,
}

fn is_available(cluster: &Cluster, pod: PodId) -> bool {
    cluster.pods[pod].status.available
}

/// The old pods to delete now, without a surge.
fn replaced_in_place(
    cluster: &Cluster,
    occupants: &Table<NodeId, Occupants>,
    wanted: &[NodeId],
    max_unavailable: usize,
) -> Vec<PodId> {
    let is_served = |node: &&NodeId| {
        let Occupants { old, new, .. } = occupants[**node];
        old.into_iter().chain(new).any(|pod| is_available(cluster, pod))
    };
    let unavailable = wanted.len() - wanted.iter().filter(is_served).count();
    let outdated = cluster.node_order.iter().filter_map(|node| occupants[*node].old);
    let (serving, mut replaced): (Vec<_>, Vec<_>) =
        outdated.partition(|pod| is_available(cluster, *pod));
    replaced.extend(serving.into_iter().take(max_unavailable.saturating_sub(unavailable)));
    replaced
}

/// The old pods to delete now, and the nodes that get a new pod beside their old one.
fn surge(
    cluster: &Cluster,
    occupants: &Table<NodeId, Occupants>,
    wanted: &[NodeId],
    max_surge: usize,
) -> (Vec<PodId>, Vec<NodeId>) {
    let (mut replaced, mut surging) = (Vec::new(), 0);
    for node in &cluster.node_order {
        if let Occupants { old: Some(old), new: Some(new), .. } = occupants[*node] {
            match is_available(cluster, new) || !cluster.pods[old].status.is_ready() {
                true => replaced.push(old),
                false => surging += 1,
            }
        }
    }
    let waiting = wanted.iter().filter(|node| occupants[**node].new.is_none());
    // A node whose old pod does not serve is not counted against the limit.
    let (serving, mut surged): (Vec<_>, Vec<_>) = waiting
        .filter_map(|node| Some((*node, occupants[*node].old?)))
        .partition(|(_, old)| is_available(cluster, *old));
    surged.extend(serving.into_iter().take(max_surge.saturating_sub(surging)));
    (replaced, surged.into_iter().map(|(node, _)| node).collect())
}

fn add_tolerations(spec: &mut PodSpec) {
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
