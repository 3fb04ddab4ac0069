//! What pods are called in sentences and in pins.

use super::{Cluster, NodeId, PodId, PodOrigin};
use crate::model::words;

impl Cluster {
    /// "pod 5", or "cart pod 5" among several workloads. A name that someone chose is kept.
    pub fn pod_title(&self, pod: PodId) -> String {
        let facts = &self.pods[pod].facts;
        let workload = &self.workloads[facts.workload].spec;
        match () {
            _ if facts.origin == PodOrigin::Input
                || workload.kind.has_ordinals()
                || workload.kind.has_groups() =>
            {
                facts.name.to_string()
            }
            _ if self.workloads.len() == 1 => format!("pod {}", facts.number),
            _ => format!("{} pod {}", workload.name, facts.number),
        }
    }

    /// To start a sentence: "Pod 5", "web-0 and web-1", "8 pods".
    pub fn pods_heading(&self, pods: &[PodId]) -> String {
        let heading = match pods.len() {
            1..=2 => words::list(pods.iter().map(|pod| self.pod_title(*pod))),
            count => words::count(count, "pod"),
        };
        if heading.starts_with("pod ") { words::capitalised(&heading) } else { heading }
    }

    pub fn nodes_heading(&self, nodes: &[NodeId]) -> String {
        words::list(nodes.iter().map(|node| self.node_name(*node)))
    }

    /// `None` for a pod that is no part of the start, or has only one node to go to.
    pub fn pin_name(&self, pod: PodId) -> Option<String> {
        let facts = &self.pods[pod].facts;
        let workload = &self.workloads[facts.workload].spec;
        match facts.origin {
            _ if workload.kind.is_one_per_node() || self.is_queued(facts.workload) => None,
            PodOrigin::Input => Some(self.pod_key(pod)),
            PodOrigin::Start => Some(replica_pin_name(workload, facts.number)),
            PodOrigin::Later => None,
        }
    }
}

pub fn replica_pin_name(workload: &crate::model::Workload, number: u32) -> String {
    format!("{}/{}/{}/{number}", workload.namespace, workload.kind.name(), workload.name)
}
