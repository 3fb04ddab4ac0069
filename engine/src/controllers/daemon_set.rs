//! One pod on each node that can have it.

use super::ControlPlane;
use crate::cluster::{Cluster, NodeId, PodId, Table, WorkloadId};
use crate::model::{
    Effect, Kind, NodeTerm, Operator, PodSpec, Requirement, Selector, Strategy, Toleration, keys,
};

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

impl ControlPlane {
    pub(super) fn stir_daemon_sets(&mut self) {
        let sets =
            self.cluster.workloads.iter().filter(|(_, live)| live.spec.kind == Kind::DaemonSet);
        self.dirty.extend(sets.map(|(id, _)| id));
    }

    pub(super) fn sync_daemon_set(&mut self, id: WorkloadId) {
        let revision = self.roll_to_template(id);
        let (cluster, live) = (&self.cluster, &self.cluster.workloads[id]);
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
            let class = self.class_from(revision, Vec::new(), &|_, pod| {
                add_tolerations(pod);
                let name =
                    Selector(vec![Requirement::new("metadata.name", Operator::In, name.clone())]);
                pod.node_affinity.required = Some(vec![NodeTerm { name, ..NodeTerm::default() }]);
            });
            self.create_replica(revision, class, None)
        });
        let created: Vec<_> = created.collect();
        self.tell_of_creation(
            id,
            created,
            "A DaemonSet makes a pod for each node that lacks one, tied to that node by affinity."
                .into(),
        );
        if self.may_delete() {
            self.delete_and_tell(id, misplaced, "The node no longer suits the DaemonSet.");
            if update.strategy == Strategy::RollingUpdate {
                self.delete_and_tell(
                    id,
                    replaced,
                    "A DaemonSet replaces old pods, as many at a time as maxUnavailable allows.",
                );
            }
        }
    }
}
