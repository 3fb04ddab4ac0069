use super::volume_binding::Volumes;
use crate::model::{Node, keys};
use crate::scheduler::Rejection;

/// Each key that a volume can be labelled with, and the node label that may stand in for it.
const KEYS: [(&str, &str); 4] = [
    (keys::ZONE, keys::ZONE),
    (keys::REGION, keys::REGION),
    (keys::LEGACY_ZONE, keys::ZONE),
    (keys::LEGACY_REGION, keys::REGION),
];

pub fn filter(volumes: &Volumes, node: &Node) -> Option<Rejection> {
    if volumes.labels.is_empty() || KEYS.iter().all(|(key, _)| !node.labels.has(key)) {
        return None;
    }
    let mut demands = volumes
        .labels
        .iter()
        .flat_map(|labels| KEYS.iter().filter_map(|pair| Some((pair, labels.get(pair.0)?))));
    let is_met = demands.all(|((key, stand_in), places)| {
        let own = node.labels.get(key).or_else(|| node.labels.get(stand_in));
        own.is_some_and(|own| places.split("__").any(|place| place == own))
    });
    (!is_met).then_some(Rejection::VolumeZone)
}
