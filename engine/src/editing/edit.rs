//! The changes to a scenario that need Kubernetes' rules.

use serde::{Deserialize, Serialize};

use crate::model::keys;
use crate::simulation::{ClusterSource, Place, Scenario};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    Add {
        piece: Piece,
        into: Place,
        count: u32,
    },
    /// Relabels the items to match the place.
    Move {
        items: Vec<Item>,
        into: Place,
    },
    Duplicate(Vec<Item>),
    Delete(Vec<Item>),
    Rename {
        item: Item,
        name: String,
    },
    /// An empty region removes the label.
    SetRegion {
        zone: Place,
        region: String,
    },
    ChangeNodes {
        nodes: Vec<String>,
        change: NodeChange,
    },
    /// Makes NodeGroups of the nodes in a place, or removes its NodeGroups.
    SetAutoscaled {
        place: Place,
        is_on: bool,
    },
    /// For each NodeGroup in the place. The size is as typed.
    SetGroupSize {
        place: Place,
        bound: SizeBound,
        size: String,
    },
    /// Moves the Nodes among the manifests to the cluster.
    AdoptNodes,
    /// As `AdoptNodes`, but they are added to a cluster of the user's own.
    JoinNodes,
    /// Adds the labels and resources that the manifests need and no node has.
    FitCluster,
    /// Replaces each label key or resource that no node has with the near match that nodes do have.
    CorrectKeys,
    /// `pod` is a `PodView::pin_name`. Without a node, the pod is freed.
    Pin {
        pod: String,
        node: Option<String>,
    },
    /// Rewrites fragments and repaired objects as full, valid manifests.
    Complete,
    /// Takes out the documents that are skipped, if the rest is small enough to edit.
    LeaveOutSkipped,
}

impl Edit {
    /// If not, the manifests can be left out of the scenario that is edited.
    pub fn needs_manifests(&self, scenario: &Scenario) -> bool {
        scenario.cluster == ClusterSource::Unchosen
            || matches!(
                self,
                Self::AdoptNodes
                    | Self::JoinNodes
                    | Self::FitCluster
                    | Self::CorrectKeys
                    | Self::Pin { .. }
                    | Self::Rename { .. }
                    | Self::Complete
                    | Self::LeaveOutSkipped
            )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Piece {
    Zone,
    Rack,
    H100Node,
    CpuNode,
}

impl Piece {
    /// The node label that a place is a value of.
    pub fn label_key(self) -> Option<&'static str> {
        match self {
            Self::Zone => Some(keys::ZONE),
            Self::Rack => Some(keys::RACK),
            Self::H100Node | Self::CpuNode => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Item {
    Node(String),
    Group(Place),
}

/// Values are as typed; a bad one is refused with the reason.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum NodeChange {
    SetLabel {
        key: String,
        value: String,
    },
    RemoveLabel(String),
    /// `key=value:Effect` or `key:Effect`.
    AddTaint(String),
    RemoveTaint(String),
    Cordon(bool),
    Cpu(String),
    Memory(String),
    Gpus(String),
    PodLimit(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edited {
    pub scenario: Scenario,
    /// "Moved gpu-a1 to rack-b2 in zone-b."
    pub announcement: String,
}

/// A node of the starting cluster, as the inspector shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeDetails {
    pub name: String,
    pub labels: Vec<(String, String)>,
    pub taints: Vec<String>,
    pub cordoned: bool,
    pub cpu: String,
    pub memory: String,
    pub gpus: String,
    pub pod_limit: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SizeBound {
    Min,
    Max,
}

/// A NodeGroup, as the inspector shows it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupSizes {
    pub min: u32,
    pub max: u32,
}
