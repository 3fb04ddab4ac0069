//! A scenario is the whole state: a run is a pure function of it.

use serde::{Deserialize, Serialize};

use super::SharedText;
pub use crate::controllers::Timing;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scenario {
    pub manifests: SharedText,
    pub cluster: ClusterSource,
    /// Zones and racks that are drawn although no node is in them.
    pub vacant: Vec<Place>,
    pub pins: Vec<Pin>,
    /// In kubectl's words. A manifest to apply follows its command as a here-document.
    pub commands: Vec<String>,
    pub seed: u64,
    pub timing: Timing,
    pub assume: Assume,
    /// Results that should hold, each as `measure: value`. They do not change the run.
    pub expect: Vec<String>,
}

impl Scenario {
    pub fn new(manifests: impl Into<String>) -> Self {
        Self {
            manifests: manifests.into().into(),
            cluster: ClusterSource::Unchosen,
            vacant: Vec::new(),
            pins: Vec::new(),
            commands: Vec::new(),
            seed: 1,
            timing: Timing::default(),
            assume: Assume::default(),
            expect: Vec::new(),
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
    Nodes(SharedText),
}

/// A cluster of equal nodes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub zones: u32,
    /// With `None`, nodes have no rack label.
    pub racks_per_zone: Option<u32>,
    /// In each rack or, without racks, in each zone.
    pub nodes: u32,
    /// Eight H100s on each node.
    pub has_gpus: bool,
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

impl Place {
    pub(crate) fn value_of(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|label| label.key == key)?.value.as_deref()
    }

    pub(crate) fn within(&self, key: &str, value: Option<&str>) -> Self {
        let outer = self.0.iter().filter(|label| label.key != key).cloned();
        Self(
            outer
                .chain([PlaceLabel { key: key.into(), value: value.map(str::to_owned) }])
                .collect(),
        )
    }

    /// As one word for `-l`.
    pub(crate) fn selector(&self) -> String {
        let term = |PlaceLabel { key, value }: &PlaceLabel| {
            value.as_ref().map_or(format!("!{key}"), |value| format!("{key}={value}"))
        };
        crate::model::words::shell_word(&self.0.iter().map(term).collect::<Vec<_>>().join(","))
    }
}

/// Puts a pod on a node in the starting state, without asking the scheduler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    /// `namespace/name` of a bare pod, or `namespace/kind/name/number` of a replica, whose own
    /// name changes with every edit of its template.
    pub pod: String,
    pub node: String,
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
