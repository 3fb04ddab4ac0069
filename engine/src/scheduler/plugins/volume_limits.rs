//! Keeps each node within the number of volumes that its CSINode allows for a driver.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::cluster::{Cluster, ClusterChange, PodClass};
use crate::model::{Namespaced, Plugin, ReferencedObjects, Text};
use crate::scheduler::framework::{Filter, NodeInfo, PlanInput, PluginState, Reads};
use crate::scheduler::rejection::{Reason, Rejection};

const TOO_MANY: Reason = Reason {
    plugin: Plugin::NodeVolumeLimits,
    message: "node(s) exceed max volume count",
    preemption_might_help: true,
};

/// A volume's driver, and its claim if some node may have it already. Leaving out the other claims
/// lets the pods of a StatefulSet share a plan.
type WantedVolume = (Text, Option<Namespaced>);

/// Mirrors `nodevolumelimits.CSILimits.Filter`.
#[derive(Clone)]
pub struct NodeVolumeLimits {
    wanted: Vec<WantedVolume>,
    referenced: Rc<ReferencedObjects>,
}

fn wanted_volumes(cluster: &Cluster, class: &PodClass) -> Vec<WantedVolume> {
    if cluster.referenced.volume_limits.is_empty() {
        return Vec::new();
    }
    let volume = |key: Namespaced| {
        Some((cluster.driver_of(&key)?, cluster.claim_uses.contains_key(&key).then_some(key)))
    };
    class.claim_keys().collect::<BTreeSet<_>>().into_iter().filter_map(volume).collect()
}

impl NodeVolumeLimits {
    /// The driver whose limit the pod would exceed, and that limit.
    fn exceeded(&self, NodeInfo { node, load, .. }: NodeInfo) -> Option<&(Text, i64)> {
        self.referenced.volume_limits.get(&node.name)?.iter().find(|(driver, limit)| {
            let mounted = load.claims.iter().filter(|own| own.driver.as_ref() == Some(driver));
            let attached: BTreeSet<_> = mounted.map(|own| &own.key).collect();
            let is_new = |(own, key): &&WantedVolume| {
                own == driver && key.as_ref().is_none_or(|key| !attached.contains(key))
            };
            let new = self.wanted.iter().filter(is_new).count();
            new > 0 && (attached.len() + new) as i64 > *limit
        })
    }
}

impl PluginState for NodeVolumeLimits {
    fn new(PlanInput { cluster, class, .. }: &mut PlanInput) -> Self {
        Self { wanted: wanted_volumes(cluster, class), referenced: cluster.referenced.clone() }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }

    fn survives(&self, _: &[ClusterChange], cluster: &Cluster, class: &PodClass) -> bool {
        self.wanted == wanted_volumes(cluster, class)
    }

    fn suits(&self, sibling: &PodClass, input: &PlanInput) -> bool {
        self.wanted == wanted_volumes(input.cluster, sibling)
    }
}

impl Filter for NodeVolumeLimits {
    fn skips_filter(&self) -> bool {
        self.wanted.is_empty()
    }

    fn filter(&self, node: NodeInfo) -> Option<Rejection> {
        self.exceeded(node).map(|_| Rejection::Other(&TOO_MANY))
    }

    fn short(&self, _: &Rejection) -> String {
        "too many volumes".into()
    }

    fn predicate(&self, _: &Rejection, node: NodeInfo) -> String {
        let limit = self.exceeded(node).map(|(driver, limit)| format!(" of {limit} for {driver}"));
        format!("would exceed its volume limit{}", limit.unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster, claim};

    #[test]
    fn only_a_further_volume_of_the_driver_counts_against_its_limit() {
        let mut cluster = TestCluster::new().node("a", "", "").node("b", "", "").object(
            "{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: a}, \
             spec: {drivers: [{name: disk, nodeID: a, allocatable: {count: 1}}]}}",
        );
        for (name, driver) in [("held", "disk"), ("new", "disk"), ("other", "tape")] {
            cluster = cluster.object(&format!(
                "{{apiVersion: v1, kind: PersistentVolume, metadata: {{name: {name}}}, \
                 spec: {{csi: {{driver: {driver}}}}}}}\n---\n\
                 {{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: {name}}}, \
                 spec: {{volumeName: {name}}}}}"
            ));
        }
        let mut cluster = cluster.pod("a", "db", &claim("held"));
        for (name, on_a) in [("held", OK), ("new", "too many volumes"), ("other", OK)] {
            assert_eq!(
                cluster.verdicts(Plugin::NodeVolumeLimits, &claim(name)),
                [on_a, OK],
                "{name}"
            );
        }
    }
}
