use crate::cluster::{Cluster, NodeId, Table};
use crate::model::{Node, PodSpec};

const SMALLEST: i64 = 23 << 20;
const LARGEST_PER_CONTAINER: i64 = 1000 << 20;

/// `None` when no node holds any of the pod's images, or there is nothing to choose between.
pub fn scores(
    cluster: &Cluster,
    spec: &PodSpec,
    candidates: &[NodeId],
) -> Option<Table<NodeId, i32>> {
    if candidates.len() < 2 {
        return None;
    }
    let mut held: Option<Table<NodeId, i64>> = None;
    for container in &spec.containers {
        let is_tagged = container.image.rfind(':') > container.image.rfind('/');
        let image = if is_tagged {
            container.image.to_string()
        } else {
            format!("{}:latest", container.image)
        };
        let size_on = |node: &Node| {
            node.images.iter().find(|(name, _)| *name == image).map(|(_, size)| *size)
        };
        let holders: Vec<_> = cluster
            .live_nodes()
            .filter_map(|(id, live)| Some((id, size_on(&live.node)?)))
            .collect();
        // An image on few nodes counts for less, so that pods do not all flock to them.
        let share = holders.len() as f64 / cluster.node_order.len() as f64;
        for (id, size) in holders {
            let sum = &mut held.get_or_insert_with(|| Table::filled(cluster.nodes.len(), 0))[id];
            *sum = sum.saturating_add((size as f64 * share) as i64);
        }
    }
    let largest = LARGEST_PER_CONTAINER * spec.containers.len() as i64;
    let mut scores = Table::default();
    for (_, bytes) in held?.iter() {
        scores.push(
            (100 * (*bytes.clamp(&SMALLEST, &largest) - SMALLEST) / (largest - SMALLEST)) as i32,
        );
    }
    Some(scores)
}
