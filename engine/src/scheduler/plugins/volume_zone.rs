//! Keeps a pod in the zones and regions that its volumes are labelled with.

use crate::cluster::{Cluster, ClusterChange, PodClass};
use crate::model::{Labels, Plugin, keys};
use crate::scheduler::framework::{Filter, NodeInfo, PlanInput, PluginState, Reads};
use crate::scheduler::rejection::{Reason, Rejection};

pub const OTHER_ZONE: Reason = Reason {
    plugin: Plugin::VolumeZone,
    message: "node(s) had no available volume zone",
    preemption_might_help: false,
};

/// Each key that a volume can be labelled with, and the node label that may stand in for it.
const KEYS: [(&str, &str); 4] = [
    (keys::ZONE, keys::ZONE),
    (keys::REGION, keys::REGION),
    (keys::LEGACY_ZONE, keys::ZONE),
    (keys::LEGACY_REGION, keys::REGION),
];

/// Mirrors `volumezone.VolumeZone.PreFilter` and `Filter`.
#[derive(Clone)]
pub struct VolumeZone {
    /// Of each bound volume.
    labels: Vec<Labels>,
}

fn volume_labels(cluster: &Cluster, class: &PodClass) -> Vec<Labels> {
    let claims = cluster.claims_of(class).filter(|(_, live)| !live.claim.terminating);
    let labels = claims.filter_map(|(_, live)| Some(&cluster.volume_of(live)?.labels));
    labels.filter(|labels| !labels.is_empty()).cloned().collect()
}

impl PluginState for VolumeZone {
    fn new(input: &mut PlanInput) -> Self {
        Self { labels: volume_labels(input.cluster, input.class) }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }

    fn survives(&self, changes: &[ClusterChange], cluster: &Cluster, class: &PodClass) -> bool {
        !changes.iter().any(ClusterChange::is_of_claim)
            || self.labels == volume_labels(cluster, class)
    }

    fn suits(&self, sibling: &PodClass, input: &PlanInput) -> bool {
        self.labels == volume_labels(input.cluster, sibling)
    }
}

impl Filter for VolumeZone {
    fn skips_filter(&self) -> bool {
        self.labels.is_empty()
    }

    fn filter(&self, NodeInfo { node, .. }: NodeInfo) -> Option<Rejection> {
        if KEYS.iter().all(|(key, _)| !node.labels.has(key)) {
            return None;
        }
        let mut demands = self
            .labels
            .iter()
            .flat_map(|labels| KEYS.iter().filter_map(|pair| Some((pair, labels.get(pair.0)?))));
        let is_met = demands.all(|((key, stand_in), places)| {
            let own = node.labels.get(key).or_else(|| node.labels.get(stand_in));
            own.is_some_and(|own| places.split("__").any(|place| place == own))
        });
        (!is_met).then_some(Rejection::VolumeZone)
    }

    fn short(&self, _: &Rejection) -> String {
        "volume elsewhere".into()
    }

    fn predicate(&self, _: &Rejection, _: NodeInfo) -> String {
        "is out of reach of the pod's volume".into()
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster, claim};

    #[test]
    fn a_node_with_a_zone_must_be_in_one_of_the_volumes_zones() {
        let cases = [
            ("a", [OK, "volume elsewhere", OK]),
            ("a__b", [OK, OK, OK]),
            ("c", ["volume elsewhere", "volume elsewhere", OK]),
        ];
        for (zones, expected) in cases {
            let metadata = format!("{{name: v, labels: {{topology.kubernetes.io/zone: {zones}}}}}");
            let volume =
                format!("{{apiVersion: v1, kind: PersistentVolume, metadata: {metadata}}}");
            let mut cluster = TestCluster::new()
                .node("a", "topology.kubernetes.io/zone: a", "")
                .node("b", "topology.kubernetes.io/zone: b", "")
                .node("c", "", "")
                .object(&volume)
                .object(
                    "{apiVersion: v1, kind: PersistentVolumeClaim, \
                metadata: {name: data}, \
                spec: {volumeName: v}}",
                );
            assert_eq!(cluster.verdicts(Plugin::VolumeZone, &claim("data")), expected, "{zones}");
        }
    }
}
