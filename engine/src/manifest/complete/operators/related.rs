//! Resources whose pods depend on what else the input holds.

use std::collections::BTreeSet;

use super::table::STRIMZI_GROUP;
use super::{KAFKA_CLUSTER, is_of};
use crate::manifest::Tree;
use crate::manifest::complete::{Fragments, fragments};
use crate::model::{Code, Diagnostic, Objects, Text};

/// If so, the resource is read once all others are.
pub fn depends_on_others(resource: &Tree) -> bool {
    is_kafka(resource)
        || is_pool(resource)
        || is_stored(resource) && !fragments(resource.clone()).is_empty()
}

fn is_kafka(resource: &Tree) -> bool {
    is_of(resource, STRIMZI_GROUP, "Kafka")
}

fn is_pool(resource: &Tree) -> bool {
    is_of(resource, STRIMZI_GROUP, "KafkaNodePool")
}

fn is_stored(resource: &Tree) -> bool {
    let marks = ["uid", "resourceVersion", "creationTimestamp"];
    resource.has("kind") && marks.iter().any(|mark| resource.dig(&["metadata", mark]).is_some())
}

fn namespace(resource: &Tree) -> &str {
    resource.str_at(&["metadata", "namespace"]).unwrap_or("default")
}

fn is_pool_of(pool: &Tree, kafka: &Tree) -> bool {
    let name = kafka.str_at(&["metadata", "name"]);
    pool.str_at(&KAFKA_CLUSTER) == name && namespace(pool) == namespace(kafka)
}

/// The namespaces in which the input shows what controllers have made.
pub fn dumped_namespaces(objects: &Objects) -> BTreeSet<Text> {
    let pods = objects.pods.iter().filter(|pod| pod.owner.is_some()).map(|pod| &pod.namespace);
    let owned = objects.workloads.iter().filter(|workload| workload.stored.owner.is_some());
    pods.chain(owned.map(|workload| &workload.namespace)).cloned().collect()
}

/// What the rest of the input means for such resources.
pub struct Related<'a> {
    kafkas: Vec<&'a Tree>,
    pools: Vec<&'a Tree>,
    dumped: BTreeSet<Text>,
}

impl<'a> Related<'a> {
    pub fn new(resources: impl Iterator<Item = &'a Tree> + Clone, dumped: BTreeSet<Text>) -> Self {
        Self {
            kafkas: resources.clone().filter(|resource| is_kafka(resource)).collect(),
            pools: resources.filter(|resource| is_pool(resource)).collect(),
            dumped,
        }
    }

    pub fn fragments(&self, resource: &Tree) -> Fragments {
        let kind = resource.str_at(&["kind"]).unwrap_or_default();
        let note = |text: String| {
            Diagnostic::note(Code::Assumed, text).at(resource.nearest_span(&["kind"]))
        };
        if is_stored(resource) && self.dumped.contains(namespace(resource)) {
            let text = format!(
                "Each {kind} that comes from a cluster has only the pods that the input shows, and its operator makes no more."
            );
            return Fragments { found: Vec::new(), remarks: vec![note(text)] };
        }
        let mut resource = resource.clone();
        if is_pool(&resource)
            && let Some(kafka) = self.kafkas.iter().find(|kafka| is_pool_of(&resource, kafka))
        {
            // A pool's own field replaces the cluster's whole.
            for key in ["resources", "template", "rack"] {
                let inherited = kafka.dig(&["spec", "kafka"]).and_then(|part| part.entry(key));
                if let Some(entry) = inherited.filter(|_| resource.dig(&["spec", key]).is_none()) {
                    resource.reach(&["spec"]).put(entry.clone());
                }
            }
        }
        let has_pools =
            is_kafka(&resource) && self.pools.iter().any(|pool| is_pool_of(pool, &resource));
        if has_pools {
            resource.reach(&["spec"]).remove("kafka");
        }
        let mut all = fragments(resource);
        all.remarks.extend(has_pools.then(|| {
            note(
                "The brokers and controllers of a Kafka with node pools are those of its pools."
                    .into(),
            )
        }));
        all
    }
}
