//! Prefers nodes that already hold the pod's images.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::cluster::{Cluster, NodeId, Table};
use crate::model::{Node, PodSpec};
use crate::scheduler::framework::{NodeBatch, PlanInput, PluginState, Reads, Score};

const SMALLEST: i64 = 23 << 20;
const LARGEST_PER_CONTAINER: i64 = 1000 << 20;

/// Mirrors `imagelocality.ImageLocality.Score`.
#[derive(Clone)]
pub struct ImageLocality {
    spec: Rc<PodSpec>,
    /// Worked out on first use, since a pod that names its one node is never scored.
    scores: OnceCell<Option<Table<NodeId, i32>>>,
}

impl PluginState for ImageLocality {
    fn new(input: &mut PlanInput) -> Self {
        Self { spec: input.class.spec.clone(), scores: OnceCell::new() }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::NodeObject
    }
}

impl Score for ImageLocality {
    fn score(&self, nodes: &NodeBatch, scores: &mut Vec<i32>) {
        let all = self.scores.get_or_init(|| score_all(nodes.cluster, &self.spec));
        scores.extend(nodes.ids.iter().map(|node| all.as_ref().map_or(0, |all| all[*node])));
    }
}

/// `None` when no node holds any of the pod's images.
fn score_all(cluster: &Cluster, spec: &PodSpec) -> Option<Table<NodeId, i32>> {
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

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::TestCluster;

    #[test]
    fn an_image_counts_by_its_size_and_the_share_of_nodes_that_hold_it() {
        let status = "status: {allocatable: {pods: '9'}, images: [\
            {names: ['big:latest'], sizeBytes: 3000000000}, \
            {names: ['mid:1'], sizeBytes: 1073741824}, {names: ['small:1'], sizeBytes: 1000}]}";
        let mut cluster = TestCluster::new().node("a", "", status).node("b", "", "");
        let cases = [("big", [100, 0]), ("mid:1", [50, 0]), ("mid", [0, 0]), ("small:1", [0, 0])];
        for (image, expected) in cases {
            let spec = format!("containers: [{{name: c, image: '{image}'}}]");
            assert_eq!(cluster.scores(Plugin::ImageLocality, &spec).unwrap(), expected, "{image}");
        }
    }
}
