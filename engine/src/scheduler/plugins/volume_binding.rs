//! Keeps a pod where its volumes are, or can be made.

use crate::cluster::{Cluster, ClusterChange, PodClass};
use crate::model::{Claim, Namespaced, NodeAffinity, Plugin, StorageClass, Text, keys};
use crate::scheduler::framework::{Filter, NodeInfo, PlanInput, PluginState, Reads};
use crate::scheduler::rejection::{Reason, Rejection};

pub const ELSEWHERE: Reason = Reason {
    plugin: Plugin::VolumeBinding,
    message: "node(s) didn't match PersistentVolume's node affinity",
    preemption_might_help: false,
};

pub const CANNOT_BE_MADE: Reason = Reason {
    plugin: Plugin::VolumeBinding,
    message: "node(s) didn't find available persistent volumes to bind",
    preemption_might_help: false,
};

/// Mirrors `volumebinding.VolumeBinding.PreFilter` and `Filter`.
#[derive(Default, PartialEq)]
pub struct VolumeBinding {
    refusal: Option<String>,
    affinities: Vec<NodeAffinity>,
    zones: Vec<Text>,
    allowed_for_new: Vec<NodeAffinity>,
}

fn class_of<'a>(cluster: &'a Cluster, claim: &Claim) -> Option<&'a StorageClass> {
    let classes = &cluster.referenced.storage_classes;
    match &claim.class {
        Some(name) => classes.get(name),
        None => classes.values().find(|class| class.is_default),
    }
}

/// The claims whose volumes get made wherever this pod is placed.
pub fn unprovisioned_claims(cluster: &Cluster, class: &PodClass) -> Vec<Namespaced> {
    let owner = &cluster.workloads[class.workload].spec;
    let is_from_template = |name: &Text| {
        owner
            .claim_templates
            .iter()
            .any(|template| name.starts_with(&format!("{template}-{}-", owner.name)))
    };
    let is_unbound = |key: &Namespaced| match cluster.referenced.claims.get(key) {
        Some(claim) => claim.volume.is_none(),
        None => is_from_template(&key.1),
    };
    let keys = class.claims().map(|name| (class.namespace.clone(), name.clone()));
    keys.filter(|key| is_unbound(key) && !cluster.claim_zones.contains_key(key)).collect()
}

impl VolumeBinding {
    fn of(cluster: &Cluster, class: &PodClass) -> Self {
        let mut volumes = Self::default();
        for name in class.claims() {
            let key = (class.namespace.clone(), name.clone());
            volumes.zones.extend(cluster.claim_zones.get(&key).cloned());
            let Some(claim) = cluster.referenced.claims.get(&key) else { continue };
            let class = class_of(cluster, claim);
            if claim.terminating {
                volumes.refusal = Some(format!("persistentvolumeclaim {name:?} is being deleted"));
            } else if let Some(volume) = &claim.volume {
                let known = cluster.referenced.volumes.get(volume);
                volumes.affinities.extend(known.map(|volume| volume.affinity.clone()));
            } else if claim.class.as_deref() == Some("")
                || class.is_some_and(|class| !class.waits_for_pod)
            {
                volumes.refusal.get_or_insert_with(|| {
                    "pod has unbound immediate PersistentVolumeClaims".into()
                });
            } else {
                volumes.allowed_for_new.extend(class.map(|class| class.allowed.clone()));
            }
        }
        volumes
    }
}

impl PluginState for VolumeBinding {
    fn new(input: &mut PlanInput) -> Self {
        Self::of(input.cluster, input.class)
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }

    fn survives(&self, change: ClusterChange, cluster: &Cluster, class: &PodClass) -> bool {
        !matches!(change, ClusterChange::Claim) || *self == Self::of(cluster, class)
    }

    fn suits(&self, sibling: &PodClass, input: &PlanInput) -> bool {
        *self == Self::of(input.cluster, sibling)
    }
}

impl Filter for VolumeBinding {
    fn skips_filter(&self) -> bool {
        self.affinities.is_empty() && self.zones.is_empty() && self.allowed_for_new.is_empty()
    }

    fn refusal(&self) -> Option<String> {
        self.refusal.clone()
    }

    fn filter(&self, NodeInfo { node, .. }: NodeInfo) -> Option<Rejection> {
        let is_in_reach = self.affinities.iter().all(|affinity| affinity.allows(node))
            && self.zones.iter().all(|zone| node.labels.get(keys::ZONE) == Some(zone));
        if !is_in_reach {
            return Some(Rejection::VolumeElsewhere);
        }
        (!self.allowed_for_new.iter().all(|allowed| allowed.allows(node)))
            .then_some(Rejection::VolumeCannotBeMade)
    }

    fn short(&self, _: &Rejection) -> String {
        "volume elsewhere".into()
    }

    fn predicate(&self, why: &Rejection, _: NodeInfo) -> String {
        let text = match why {
            Rejection::VolumeCannotBeMade => {
                "is outside the places where the storage class makes volumes"
            }
            _ => "cannot reach the pod's volume",
        };
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster, claim};

    #[test]
    fn a_pod_goes_where_its_volume_is_or_can_be_made() {
        let mut cluster = TestCluster::new()
            .node("a", "zone: a", "")
            .node("b", "zone: b", "")
            .object(
                "{apiVersion: v1, kind: PersistentVolume, \
                metadata: {name: v}, \
                spec: {nodeAffinity: {required: {nodeSelectorTerms: [ \
                {matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}}}",
            )
            .object(
                "{apiVersion: storage.k8s.io/v1, kind: StorageClass, \
                metadata: {name: late}, \
                provisioner: p, volumeBindingMode: WaitForFirstConsumer, \
                allowedTopologies: [{matchLabelExpressions: [{key: zone, values: [b]}]}]}",
            )
            .object(
                "{apiVersion: v1, kind: PersistentVolumeClaim, \
                metadata: {name: bound}, \
                spec: {volumeName: v}}",
            )
            .object(
                "{apiVersion: v1, kind: PersistentVolumeClaim, \
                metadata: {name: unbound}, \
                spec: {storageClassName: late}}",
            );
        let cases = [
            (claim("bound"), [OK, "volume elsewhere"]),
            (claim("unbound"), ["volume elsewhere", OK]),
            (String::new(), [OK, OK]),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.verdicts(Plugin::VolumeBinding, &spec), expected, "{spec}");
        }
    }
}
