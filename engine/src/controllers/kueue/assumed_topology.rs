//! The topology of a queue that is not in the input.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::queues::ASSUMED;
use crate::cluster::{Cluster, QueuedJob};
use crate::model::{Text, Topology, keys};

/// By the levels that a job names. They hold until a node comes, goes or is relabelled.
#[derive(Default)]
pub struct AssumedTopologies(BTreeMap<BTreeSet<Text>, Rc<Topology>>);

impl AssumedTopologies {
    /// `None` for a job that asks for no topology.
    pub fn of(&mut self, cluster: &Cluster, job: &QueuedJob) -> Option<Rc<Topology>> {
        let requests = || job.pod_sets.iter().filter_map(|set| set.spec.topology_request.as_ref());
        requests().next()?;
        let named = requests().filter_map(|own| own.level()).cloned().collect();
        Some(self.0.entry(named).or_insert_with_key(|named| assume(cluster, named).into()).clone())
    }
}

/// The named levels, with zones and racks if the nodes have them, and then hosts. A level with
/// fewer values is wider.
fn assume(cluster: &Cluster, named: &BTreeSet<Text>) -> Topology {
    let all = cluster.live_nodes().map(|(_, live)| &live.node.labels);
    let nodes: Vec<_> = all.filter(|labels| named.iter().all(|key| labels.has(key))).collect();
    let usual = [keys::ZONE, keys::RACK];
    let is_level = |key: &&str| named.contains(*key) || nodes.iter().all(|labels| labels.has(key));
    let others =
        named.iter().map(Text::as_str).filter(|key| !usual.contains(key) && *key != keys::HOSTNAME);
    let mut levels: Vec<_> = usual.into_iter().filter(is_level).chain(others).collect();
    // The usual levels are in order already.
    if levels.iter().any(|key| !usual.contains(key)) {
        levels.sort_by_cached_key(|key| {
            // Racks may share their names across zones, so each is told apart by its zone too.
            let domains = nodes.iter().map(|labels| (labels.get(keys::ZONE), labels.get(key)));
            (*key != keys::REGION, domains.collect::<BTreeSet<_>>().len())
        });
    }
    levels.push(keys::HOSTNAME);
    Topology { name: ASSUMED.into(), levels: levels.into_iter().map(Text::from).collect() }
}
