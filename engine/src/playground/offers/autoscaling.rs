//! The commands that only a scenario with an autoscaler is offered.

use super::{Offer, offer};
use crate::cluster::Cluster;
use crate::model::{Workload, words};

pub fn loads(cluster: &Cluster, workload: &Workload) -> Vec<Offer> {
    let Some(autoscaler) = cluster.referenced.replica_autoscalers.of(workload) else {
        return Vec::new();
    };
    let (now, line) = (workload.replicas, format!("load {} --pods=", workload.target()));
    let mut loads = vec![autoscaler.max, autoscaler.max.min(2 * now.max(1)), 0];
    loads.retain(|pods| *pods != now);
    loads.dedup();
    let of = |pods: u32| match pods {
        0 => offer("No load", format!("{line}0")),
        _ => offer(&format!("Load for {}", words::count(pods, "pod")), format!("{line}{pods}")),
    };
    loads.into_iter().map(of).chain([offer("Load for…", line.clone())]).collect()
}
