//! Describes the autoscalers' nodes, and the zones that could have some.

use std::collections::BTreeSet;

use crate::cluster::{Cluster, NodeId, NodeStage};
use crate::model::karpenter::is_spot;
use crate::model::{Text, keys};
use crate::simulation::Place;
use crate::view::{Arrival, FleetView, MachineView};

pub fn machine(cluster: &Cluster, id: NodeId) -> Option<MachineView> {
    let live = &cluster.nodes[id];
    let (machine, labels) = (live.machine.as_ref()?, &live.node.labels);
    let kind = labels.get(keys::INSTANCE_TYPE).unwrap_or(&machine.pool);
    Some(MachineView {
        kind: format!("{kind}{}", if is_spot(labels) { " spot" } else { "" }),
        price: machine.price,
        is_launched: cluster.fleet.launched.contains_key(&id),
        is_leaving: live.stage == NodeStage::Leaving,
        arrival: match live.stage {
            NodeStage::Arriving { launched_at, ready_at } => Some(Arrival {
                launched_ms: launched_at as u64,
                ready_ms: ready_at as u64,
                is_registered: live.exists,
            }),
            _ => None,
        },
    })
}

/// `nodes` are those of `place`.
pub fn fleet(cluster: &Cluster, place: &Place, nodes: &[NodeId]) -> FleetView {
    let machines = nodes.iter().filter_map(|id| cluster.nodes[*id].machine.as_deref());
    let mut zones = open_zones(cluster);
    FleetView {
        nodes: machines.clone().count() as u32,
        arriving: nodes.iter().filter(|id| cluster.fleet.arriving.contains(id)).count() as u32,
        cost: machines.clone().filter_map(|it| it.price).reduce(|sum, price| sum + price),
        has_example_prices: machines.clone().any(|it| it.price.is_some() && it.is_example_price),
        can_grow: match &place.0[..] {
            [] => zones.next().is_some(),
            [.., last] => {
                last.key == keys::ZONE && zones.any(|zone| Some(&**zone) == last.value.as_deref())
            }
        },
    }
}

fn open_zones(cluster: &Cluster) -> impl Iterator<Item = &Text> {
    let zones = cluster.fleet.zones.values().flatten();
    zones.filter(|zone| !cluster.fleet.failed_zones.contains(*zone))
}

/// The autoscalers' zones that have no node now.
pub fn empty_zones(cluster: &Cluster) -> Vec<Place> {
    let mut zones: BTreeSet<_> = cluster.fleet.zones.values().flatten().collect();
    if !zones.is_empty() {
        for (_, live) in cluster.live_and_arriving_nodes() {
            live.node.labels.get(keys::ZONE).map(|zone| zones.remove(zone));
        }
    }
    zones.into_iter().map(|zone| Place::default().within(keys::ZONE, Some(zone))).collect()
}
