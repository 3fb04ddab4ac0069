//! Volumes, as far as they tie a pod to part of the cluster.

use super::{Labels, NodeAffinity, Text};

/// A PersistentVolume.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Volume {
    pub affinity: NodeAffinity,
    pub labels: Labels,
}

/// A PersistentVolumeClaim.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Claim {
    /// The volume that it is bound to.
    pub volume: Option<Text>,
    pub class: Option<Text>,
    pub terminating: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StorageClass {
    pub waits_for_pod: bool,
    pub allowed: NodeAffinity,
    pub is_default: bool,
}
