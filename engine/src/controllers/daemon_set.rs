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
        let (mut occupant, mut misplaced) = (Table::filled(cluster.nodes.len(), None), Vec::new());
        for &pod in live.pods.iter().filter(|pod| !cluster.pods[**pod].status.gone) {
            let status = cluster.pods[pod].status;
            match node_of(cluster, pod) {
                Some(node) if !cluster.nodes[node].exists => {}
                Some(node) if status.terminating || may_stay(node) && status.is_active() => {
                    occupant[node] = Some(pod)
                }
                _ => misplaced.push(pod),
            }
        }
        let is_open = |node: &NodeId| {
            belongs(*node) && cluster.nodes[*node].node.barring_taint(&spec.tolerations).is_none()
        };
        let wanted: Vec<_> = cluster.node_order.iter().copied().filter(is_open).collect();
        let is_serving =
            |pod: PodId| cluster.pods[pod].status.is_active() && cluster.pods[pod].status.available;
        let unavailable =
            wanted.iter().filter(|node| !occupant[**node].is_some_and(is_serving)).count();
        let allowance = (update.max_unavailable.rounded_up(wanted.len() as u32).max(1) as usize)
            .saturating_sub(unavailable);
        let is_outdated = |pod: &PodId| {
            cluster.pods[*pod].status.is_active()
                && cluster.pods[*pod].facts.revision != Some(revision)
        };
        let outdated =
            cluster.node_order.iter().filter_map(|node| occupant[*node]).filter(is_outdated);
        let (serving, mut replaced): (Vec<_>, Vec<_>) = outdated.partition(|pod| is_serving(*pod));
        replaced.extend(serving.into_iter().take(allowance));

        let vacant = wanted.into_iter().filter(|node| occupant[*node].is_none());
        let names: Vec<_> = vacant.map(|node| cluster.node_name(node).clone()).collect();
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
        context.record_creation(
            id,
            created,
            "A DaemonSet makes a pod for each node that lacks one, tied to that node by affinity."
                .into(),
        );
        if context.may_delete() {
            context.delete_and_record(
                id,
                misplaced,
                "The DaemonSet no longer selects or tolerates the node.",
            );
            if update.strategy == Strategy::RollingUpdate {
                context.delete_and_record(
                    id,
                    replaced,
                    "A DaemonSet replaces old pods, as many at a time as maxUnavailable allows.",
                );
            }
        }
    }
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

/// The node that a daemon pod is on or is meant for.
fn node_of(cluster: &Cluster, pod: PodId) -> Option<NodeId> {
    let named = || {
        cluster
            .class_of(pod)
            .spec
            .node_affinity
            .required
            .as_ref()?
            .first()?
            .name
            .0
            .first()?
            .values
            .first()
    };
    cluster.pods[pod].status.node.or_else(|| cluster.node_named(named()?))
}

#[cfg(test)]
mod tests {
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
}
