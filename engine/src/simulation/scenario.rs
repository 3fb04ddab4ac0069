//! A scenario is the whole state: a run is a pure function of it.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub manifests: String,
    pub cluster: ClusterSource,
    /// Zones and racks that are drawn although no node is in them.
    pub vacant: Vec<Place>,
    pub pins: Vec<Pin>,
    /// In kubectl's words. A manifest to apply follows its command as a here-document.
    pub commands: Vec<String>,
    pub seed: u64,
    pub timing: Timing,
    pub assume: Assume,
}

impl Scenario {
    pub fn new(manifests: impl Into<String>) -> Self {
        Self {
            manifests: manifests.into(),
            cluster: ClusterSource::Unchosen,
            vacant: Vec::new(),
            pins: Vec::new(),
            commands: Vec::new(),
            seed: 1,
            timing: Timing::default(),
            assume: Assume::default(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClusterSource {
    /// The Nodes among the manifests or, without any, the default preset.
    Unchosen,
    Preset(String),
    Generated(Recipe),
    /// Node manifests.
    Nodes(String),
}

/// A cluster of equal H100 nodes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub zones: u32,
    pub racks_per_zone: u32,
    pub nodes_per_rack: u32,
}

/// A group of nodes, named by its labels from the outermost in. Empty: the whole cluster.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Place(pub Vec<PlaceLabel>);

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlaceLabel {
    pub key: String,
    /// `None` stands for the nodes that lack the key.
    pub value: Option<String>,
}

/// Puts a pod on a node in the starting state, without asking the scheduler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    /// `namespace/name` of a bare pod, or `namespace/kind/name/number` of a replica, whose own
    /// name changes with every edit of its template.
    pub pod: String,
    pub node: String,
}

/// How long pods take. Each start is drawn from the range by the seed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    pub start_min_ms: u32,
    pub start_max_ms: u32,
    pub stop_ms: u32,
}

impl Default for Timing {
    fn default() -> Self {
        Self { start_min_ms: 1000, start_max_ms: 3000, stop_ms: 1000 }
    }
}

/// The user's choices for completing fragments.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Assume {
    pub kind: AssumedKind,
    /// Replaces a fragment's replica count, and multiplies a lone Pod.
    pub replicas: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum AssumedKind {
    #[default]
    Deployment,
    StatefulSet,
}
