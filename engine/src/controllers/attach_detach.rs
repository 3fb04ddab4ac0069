//! A pod waits while another node has its ReadWriteOnce disk.

use std::collections::BTreeSet;

use super::{Context, Controller, Notification};
use crate::cluster::PodId;
use crate::model::{Code, Diagnostic, Span};

const HINT: &str = "Give each pod its own claim with a StatefulSet, use a ReadWriteMany class, or \
    run one replica with the Recreate strategy.";

/// Mirrors the attach-detach controller's `attachDesiredVolumes`. Moving a disk takes no time.
#[derive(Clone, Default)]
pub struct AttachDetachController {
    waiting: BTreeSet<PodId>,
    /// The waiting pods that a warning has covered.
    reported: BTreeSet<PodId>,
}

impl Controller for AttachDetachController {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        let cluster = &context.cluster;
        let waits = |pod: &PodId| cluster.multi_attach(*pod).is_some();
        match *notification {
            Notification::PodBound(pod, _) => self.waiting.extend(Some(pod).filter(waits)),
            // A dump can hold pods that wait already.
            Notification::FirstAttemptsEnded => {
                let users = cluster.claim_uses.values().flat_map(|used| &used.pods);
                self.waiting.extend(users.map(|(_, pod)| *pod).filter(waits));
            }
            _ => {}
        }
    }

    fn on_idle(&mut self, context: &mut Context) -> bool {
        let before = self.waiting.len();
        self.waiting.retain(|pod| {
            let waits = context.cluster.multi_attach(*pod).is_some();
            if !waits && context.cluster.pods[*pod].status.is_active() {
                context.notify(Notification::VolumesAttached(*pod));
            }
            waits
        });
        self.waiting.len() < before
    }

    /// One warning a workload.
    fn conclude(&mut self, context: &mut Context) {
        let (cluster, mut told) = (&context.cluster, BTreeSet::new());
        for &pod in self.waiting.difference(&self.reported) {
            let live = &cluster.pods[pod];
            if let Some((obstacle, node)) = cluster.obstacle_to_start(pod).zip(live.status.node)
                && told.insert(live.facts.workload)
            {
                let (name, node) = (cluster.pods_heading(&[pod]), cluster.node_name(node));
                let message = format!("{name} cannot start on {node}, because {obstacle}.");
                let spec = live.facts.lines.spec;
                let warning = Diagnostic::warning(Code::MultiAttach, message).hint(HINT);
                context.diagnostics.add(warning.at(Span { end: spec.start + 4, ..spec }));
            }
        }
        self.reported = self.waiting.clone();
    }
}

#[cfg(test)]
mod tests {
    use crate::cluster::WorkloadId;
    use crate::controllers::testing::{TestCluster, workload};

    #[test]
    fn only_a_shared_claim_serves_pods_on_two_nodes() {
        for (mode, ready) in [("ReadWriteOnce", 1), ("ReadWriteMany", 2), ("ReadOnlyMany", 2)] {
            let volumes = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}],";
            let text = format!(
                "{}---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: data}}, \
                 spec: {{accessModes: [{mode}]}}}}",
                workload("Deployment", "replicas: 2,", volumes)
            );
            let cluster = TestCluster::new("aa", &text);
            assert_eq!(cluster.pods_by_node(), [1, 1], "{mode}");
            assert_eq!(cluster.cluster().workloads[WorkloadId(0)].counts.ready, ready, "{mode}");
        }
    }
}
