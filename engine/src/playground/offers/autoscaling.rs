//! The commands that only a scenario with an autoscaler is offered.

use std::collections::BTreeSet;

use super::{MOST, Offer, OfferSection, offer};
use crate::cluster::Cluster;
use crate::model::karpenter::is_spot;
use crate::model::{Text, Workload, keys, words};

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

/// What a cloud can do to Karpenter.
pub fn cloud_troubles(cluster: &Cluster) -> Vec<OfferSection> {
    if cluster.referenced.karpenter.pools.is_empty() {
        return Vec::new();
    }
    let spot = cluster.live_nodes().filter(|(_, live)| is_spot(&live.node.labels));
    let interrupt = |name: &Text| {
        offer(&format!("Interrupt {name}"), format!("interrupt {}", words::shell_word(name)))
    };
    let interruptions = spot.take(MOST).map(|(_, live)| interrupt(&live.node.name));
    vec![
        OfferSection { title: "Capacity".into(), offers: shortages(cluster) },
        OfferSection { title: "Spot interruptions".into(), offers: interruptions.collect() },
    ]
}

/// For each zone, and for each instance type in use, that still has capacity.
fn shortages(cluster: &Cluster) -> Vec<Offer> {
    let karpenter = &cluster.referenced.karpenter;
    let in_use: BTreeSet<_> = (cluster.machines())
        .filter_map(|(_, live, _)| live.node.labels.get(keys::INSTANCE_TYPE).cloned())
        .collect();
    let is_left = |word: &Text| {
        let mut named = karpenter.offerings().filter(|offering| offering.name.contains(word));
        named.any(|offering| !karpenter.exhausted.contains(&offering.name))
    };
    let exhaust = |word: Text| {
        offer(&format!("{word} runs out"), format!("exhaust {}", words::shell_word(&word)))
    };
    let restock = (!karpenter.exhausted.is_empty())
        .then(|| offer("All capacity is back", "restock --all".into()));
    let exhaustible = karpenter.zones().into_iter().chain(in_use).filter(is_left).take(MOST);
    restock.into_iter().chain(exhaustible.map(exhaust)).collect()
}
