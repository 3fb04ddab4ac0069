//! A scenario's keys, in format 1. A null value counts as absent.

use indexmap::IndexMap;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_with::skip_serializing_none;

use super::expect::StoredExpect;
use super::scalars::{Seed, WholeNumber, parse_scalar};
use super::{Position, Read};
use crate::simulation::{
    Assume, AssumedKind, ClusterSource, Pin, Place, PlaceLabel, Scenario, Timing,
};

const SEED: u64 = 1;
const TIMING: Timing = Timing { start_min_ms: 1000, start_max_ms: 3000, stop_ms: 1000 };
const ASSUME: Assume = Assume { kind: AssumedKind::Deployment, replicas: None };

/// What a map without any key means, whatever the defaults of a new scenario become.
pub fn blank() -> Scenario {
    Scenario { seed: SEED, timing: TIMING, assume: ASSUME, ..Scenario::new("") }
}

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map, with keys such as manifests and cluster")]
pub struct StoredScenario {
    pub(super) cluster: Option<String>,
    pub(super) seed: Option<Seed>,
    pub(super) timing: Option<StoredTiming>,
    pub(super) assume: Option<StoredAssume>,
    pub(super) manifests: Option<String>,
    pub(super) commands: Option<Vec<String>>,
    pub(super) expect: Option<StoredExpect>,
    pub(super) pins: Option<Vec<StoredPin>>,
    pub(super) vacant: Option<Vec<StoredPlace>>,
    pub(super) nodes: Option<String>,
}

impl StoredScenario {
    /// Leaves out all that is as in `blank`.
    pub fn new(scenario: &Scenario) -> Self {
        let Scenario { manifests, cluster, vacant, pins, commands, seed, timing, assume, expect } =
            scenario;
        let (cluster, nodes) = match cluster {
            ClusterSource::Unchosen => (None, None),
            ClusterSource::Preset(name) => (Some(name.clone()), None),
            ClusterSource::Generated(recipe) => (Some(recipe.to_string()), None),
            ClusterSource::Nodes(nodes) => (None, Some(nodes.to_string())),
        };
        Self {
            cluster,
            seed: (*seed != SEED).then_some(Seed(*seed)),
            timing: (*timing != TIMING).then(|| timing.into()),
            assume: (*assume != ASSUME).then(|| assume.into()),
            manifests: Some(manifests.to_string()),
            commands: stored_list(commands),
            expect: (!expect.is_empty()).then(|| StoredExpect(expect.clone())),
            pins: stored_list(pins),
            vacant: stored_list(vacant),
            nodes,
        }
    }

    /// Each key that is given replaces that part of `base`.
    pub fn apply_to(self, base: Scenario, position: Position) -> Read<Scenario> {
        let cluster = match (self.cluster, self.nodes) {
            (Some(_), Some(_)) => return Err(position.must_be("cluster", "left out beside nodes")),
            (Some(name), None) => ClusterSource::named(&name),
            (None, Some(nodes)) => ClusterSource::Nodes(nodes.into()),
            (None, None) => base.cluster,
        };
        Ok(Scenario {
            manifests: self.manifests.map_or(base.manifests, Into::into),
            cluster,
            vacant: self.vacant.map_or(base.vacant, loaded_list),
            pins: self.pins.map_or(base.pins, loaded_list),
            commands: self.commands.unwrap_or(base.commands),
            seed: self.seed.map_or(base.seed, |seed| seed.0),
            timing: self.timing.map_or(base.timing, Into::into),
            assume: self.assume.map_or(base.assume, Into::into),
            expect: self.expect.map_or(base.expect, |expect| expect.0),
        })
    }
}

/// An empty list is not written.
pub(super) fn stored_list<'a, T, S: From<&'a T>>(items: &'a [T]) -> Option<Vec<S>> {
    (!items.is_empty()).then(|| items.iter().map(S::from).collect())
}

pub(super) fn loaded_list<S, T: From<S>>(items: Vec<S>) -> Vec<T> {
    items.into_iter().map(T::from).collect()
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with the keys pod and node")]
pub(super) struct StoredPin {
    pod: String,
    node: String,
}

impl From<&Pin> for StoredPin {
    fn from(pin: &Pin) -> Self {
        Self { pod: pin.pod.clone(), node: pin.node.clone() }
    }
}

impl From<StoredPin> for Pin {
    fn from(StoredPin { pod, node }: StoredPin) -> Self {
        Self { pod, node }
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[serde(expecting = "a map with the keys startMinMs, startMaxMs and stopMs")]
pub(super) struct StoredTiming {
    start_min_ms: Option<WholeNumber>,
    start_max_ms: Option<WholeNumber>,
    stop_ms: Option<WholeNumber>,
}

impl From<&Timing> for StoredTiming {
    fn from(timing: &Timing) -> Self {
        let unusual = |ms, usual| (ms != usual).then_some(WholeNumber(ms));
        Self {
            start_min_ms: unusual(timing.start_min_ms, TIMING.start_min_ms),
            start_max_ms: unusual(timing.start_max_ms, TIMING.start_max_ms),
            stop_ms: unusual(timing.stop_ms, TIMING.stop_ms),
        }
    }
}

impl From<StoredTiming> for Timing {
    fn from(stored: StoredTiming) -> Self {
        Self {
            start_min_ms: stored.start_min_ms.map_or(TIMING.start_min_ms, |ms| ms.0),
            start_max_ms: stored.start_max_ms.map_or(TIMING.start_max_ms, |ms| ms.0),
            stop_ms: stored.stop_ms.map_or(TIMING.stop_ms, |ms| ms.0),
        }
    }
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with the keys kind and replicas")]
pub(super) struct StoredAssume {
    kind: Option<StoredKind>,
    replicas: Option<WholeNumber>,
}

#[derive(Serialize)]
enum StoredKind {
    Deployment,
    StatefulSet,
}

impl<'de> Deserialize<'de> for StoredKind {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_scalar(deserializer, "Deployment or StatefulSet", |word| match word {
            "Deployment" => Some(Self::Deployment),
            "StatefulSet" => Some(Self::StatefulSet),
            _ => None,
        })
    }
}

impl From<&Assume> for StoredAssume {
    fn from(assume: &Assume) -> Self {
        let kind = match assume.kind {
            AssumedKind::Deployment => None,
            AssumedKind::StatefulSet => Some(StoredKind::StatefulSet),
        };
        Self { kind, replicas: assume.replicas.map(WholeNumber) }
    }
}

impl From<StoredAssume> for Assume {
    fn from(stored: StoredAssume) -> Self {
        let kind = match stored.kind {
            None | Some(StoredKind::Deployment) => AssumedKind::Deployment,
            Some(StoredKind::StatefulSet) => AssumedKind::StatefulSet,
        };
        Self { kind, replicas: stored.replicas.map(|count| count.0) }
    }
}

/// Labels, outermost first. Null stands for the nodes that lack the key.
#[derive(Default, Serialize)]
pub(super) struct StoredPlace(IndexMap<String, Option<String>>);

impl<'de> Deserialize<'de> for StoredPlace {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // serde_yaml would take null for an empty map.
        let labels = Option::deserialize(deserializer).ok().flatten();
        labels
            .map(Self)
            .ok_or_else(|| D::Error::custom("A group of nodes must be a map of labels."))
    }
}

impl From<&Place> for StoredPlace {
    fn from(place: &Place) -> Self {
        Self(place.0.iter().map(|label| (label.key.clone(), label.value.clone())).collect())
    }
}

impl From<StoredPlace> for Place {
    fn from(stored: StoredPlace) -> Self {
        Self(stored.0.into_iter().map(|(key, value)| PlaceLabel { key, value }).collect())
    }
}
