//! Lets one pod at a time use a ReadWriteOncePod claim.

use crate::cluster::{Cluster, ClusterChange, NodeId, PodClass};
use crate::model::{Namespaced, Plugin};
use crate::scheduler::framework::{Filter, NodeInfo, PlanInput, PluginState, Reads};
use crate::scheduler::rejection::{Reason, Rejection};

const IN_USE: Reason = Reason {
    plugin: Plugin::VolumeRestrictions,
    message: "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod",
    preemption_might_help: true,
};

/// Mirrors `volumerestrictions.satisfyReadWriteOncePod`.
#[derive(Clone, PartialEq)]
pub struct VolumeRestrictions {
    /// The pod's ReadWriteOncePod claims that are in use, with the node of each user.
    in_use: Vec<(Namespaced, NodeId)>,
}

impl VolumeRestrictions {
    fn of(cluster: &Cluster, class: &PodClass) -> Self {
        let mut in_use = Vec::new();
        for (key, live) in cluster.claims_of(class) {
            if live.claim.modes.read_write_once_pod
                && let Some(used) = cluster.claim_uses.get(key)
            {
                in_use.extend(used.pods.iter().map(|(node, _)| (key.clone(), *node)));
            }
        }
        Self { in_use }
    }
}

impl PluginState for VolumeRestrictions {
    fn new(input: &mut PlanInput) -> Self {
        Self::of(input.cluster, input.class)
    }

    /// The state is made anew when a user comes or goes.
    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }

    fn survives(&self, _: &[ClusterChange], cluster: &Cluster, class: &PodClass) -> bool {
        *self == Self::of(cluster, class)
    }

    fn suits(&self, sibling: &PodClass, input: &PlanInput) -> bool {
        *self == Self::of(input.cluster, sibling)
    }
}

impl Filter for VolumeRestrictions {
    fn skips_filter(&self) -> bool {
        self.in_use.is_empty()
    }

    /// On the user's own node it reads the load, from which preemption's dry run takes its victims.
    fn filter(&self, NodeInfo { id, load, .. }: NodeInfo) -> Option<Rejection> {
        let conflicts = |(key, node): &(Namespaced, NodeId)| {
            *node != id || load.claims.iter().any(|held| held.key == *key)
        };
        self.in_use.iter().any(conflicts).then_some(Rejection::Other(&IN_USE))
    }

    fn short(&self, _: &Rejection) -> String {
        "claim in use".into()
    }

    fn predicate(&self, _: &Rejection, _: NodeInfo) -> String {
        let ((_, name), _) = &self.in_use[0];
        format!("is ruled out while another pod uses the ReadWriteOncePod claim {name}")
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster, claim};

    #[test]
    fn a_claim_for_one_pod_that_is_in_use_rules_out_every_node() {
        for (mode, expected) in [("ReadWriteOncePod", "claim in use"), ("ReadWriteOnce", OK)] {
            let mut cluster =
                TestCluster::new().node("a", "", "").node("b", "", "").object(&format!(
                    "{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: data}}, \
                 spec: {{volumeName: v, accessModes: [{mode}]}}}}"
                ));
            assert_eq!(cluster.verdicts(Plugin::VolumeRestrictions, &claim("data")), [OK; 2]);
            let mut cluster = cluster.pod("a", "db", &claim("data"));
            assert_eq!(cluster.verdicts(Plugin::VolumeRestrictions, &claim("data")), [expected; 2]);
            let failure = cluster.explain(&(claim("data") + ", priority: 1")).1.failure;
            assert_eq!(failure.is_some_and(|failure| failure.would_preempt), expected != OK);
        }
    }
}
