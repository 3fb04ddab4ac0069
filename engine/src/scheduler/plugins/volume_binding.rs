//! Keeps a pod where its volumes are, or can be made.

use crate::cluster::{BindingMode, ClaimState, Cluster, ClusterChange, PodClass, VolumeChoices};
use crate::model::{NodeAffinity, Plugin};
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
#[derive(Clone, Default, PartialEq)]
pub struct VolumeBinding {
    refusal: Option<String>,
    affinities: Vec<NodeAffinity>,
    waiting: Vec<VolumeChoices>,
}

impl VolumeBinding {
    fn of(cluster: &Cluster, class: &PodClass) -> Self {
        let (mut missing, mut deleted, mut unbound) = (None, None, None);
        let mut affinities = Vec::new();
        for ((_, name), live) in cluster.claims_of(class) {
            if live.state == ClaimState::Missing {
                missing = missing.or(Some(format!("persistentvolumeclaim {name:?} not found")));
            } else if live.claim.terminating {
                deleted =
                    deleted.or(Some(format!("persistentvolumeclaim {name:?} is being deleted")));
            } else if !live.is_unbound() {
                affinities.extend(cluster.volume_of(live).map(|volume| volume.affinity.clone()));
            } else if matches!(cluster.binding_mode(live), BindingMode::Immediate(_)) {
                unbound = Some("pod has unbound immediate PersistentVolumeClaims".into());
            }
        }
        affinities.retain(|affinity| affinity.required.is_some());
        let waiting = cluster.waiting_claims(class).1;
        Self { refusal: missing.or(deleted).or(unbound), affinities, waiting }
    }
}

impl PluginState for VolumeBinding {
    fn new(input: &mut PlanInput) -> Self {
        Self::of(input.cluster, input.class)
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }

    fn survives(&self, changes: &[ClusterChange], cluster: &Cluster, class: &PodClass) -> bool {
        !changes.iter().any(ClusterChange::is_of_claim) || *self == Self::of(cluster, class)
    }

    fn suits(&self, sibling: &PodClass, input: &PlanInput) -> bool {
        *self == Self::of(input.cluster, sibling)
    }
}

impl Filter for VolumeBinding {
    fn skips_filter(&self) -> bool {
        self.affinities.is_empty() && self.waiting.iter().all(VolumeChoices::suits_every_node)
    }

    fn refusal(&self) -> Option<String> {
        self.refusal.clone()
    }

    fn filter(&self, NodeInfo { node, .. }: NodeInfo) -> Option<Rejection> {
        if !self.affinities.iter().all(|affinity| affinity.allows(node)) {
            return Some(Rejection::VolumeElsewhere);
        }
        VolumeChoices::on_node(&self.waiting, node)
            .is_none()
            .then_some(Rejection::VolumeCannotBeMade)
    }

    fn short(&self, _: &Rejection) -> String {
        "volume elsewhere".into()
    }

    fn predicate(&self, why: &Rejection, _: NodeInfo) -> String {
        let text = match why {
            Rejection::VolumeCannotBeMade
                if !self.waiting.iter().all(VolumeChoices::can_provision) =>
            {
                "has no free volume that matches the pod's claim"
            }
            Rejection::VolumeCannotBeMade => {
                "is outside the places where the storage class makes volumes"
            }
            _ => "is out of reach of the pod's volume",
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
