//! Volumes, claims and storage classes, as far as they decide where a pod can run.

use super::{
    Labels, Namespaced, Node, NodeAffinity, NodeTerm, Operator, Requirement, Selector, Text, keys,
};

/// A PersistentVolume.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Volume {
    pub affinity: NodeAffinity,
    pub labels: Labels,
    pub class: Text,
    pub modes: AccessModes,
    /// In bytes, if it is written.
    pub capacity: Option<i64>,
    pub is_block: bool,
    pub claim_ref: Option<Namespaced>,
    /// Released, failed or being deleted, so that no claim can have it.
    pub is_spent: bool,
    /// Its CSI driver.
    pub driver: Option<Text>,
    /// It is attached to a node before it is mounted, unlike a file share or a node's own disk.
    pub is_attachable: bool,
    pub is_stored: bool,
}

/// A PersistentVolumeClaim.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Claim {
    /// Its `volumeName`.
    pub volume: Option<Text>,
    /// `None` asks for the default class, and the empty name for no class.
    pub class: Option<Text>,
    pub modes: AccessModes,
    /// In bytes.
    pub size: i64,
    pub is_block: bool,
    pub selector: Option<Selector>,
    pub terminating: bool,
    /// It was read from a cluster, whose volume controller has already done what it can.
    pub is_stored: bool,
}

/// One of a StatefulSet's `volumeClaimTemplates`, or an ephemeral volume.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClaimTemplate {
    pub name: Text,
    pub claim: std::rc::Rc<Claim>,
    /// `whenScaled: Delete`.
    pub is_deleted_when_scaled: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AccessModes {
    pub read_write_once: bool,
    pub read_write_once_pod: bool,
    pub read_only_many: bool,
    pub read_write_many: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StorageClass {
    /// `None` for `kubernetes.io/no-provisioner`. A built-in provisioner has its CSI driver's name.
    pub provisioner: Option<Text>,
    pub waits_for_pod: bool,
    pub allowed: NodeAffinity,
    pub is_default: bool,
    pub is_stored: bool,
}

/// What a driver's volumes are. No object says so, so it is told from the driver's name.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Medium {
    ZonalDisk,
    /// Any node can attach it.
    NetworkDisk,
    /// It is part of one node.
    LocalDisk,
    FileShare,
}

/// By a part of the driver's name. Any other driver is taken to make zonal disks.
const MEDIA: [(Medium, &[&str]); 3] = [
    (Medium::FileShare, &["nfs", "efs.", "fsx.", "file", "cephfs", "smb.", "fuse", "s3.", "blob."]),
    (Medium::LocalDisk, &["local", "hostpath", "topolvm"]),
    (Medium::NetworkDisk, &["longhorn", "rbd", "portworx"]),
];

impl Medium {
    pub fn of(driver: &str) -> Self {
        let row = MEDIA.iter().find(|(_, parts)| parts.iter().any(|part| driver.contains(part)));
        row.map_or(Self::ZonalDisk, |(medium, _)| *medium)
    }

    pub fn is_attachable(self) -> bool {
        matches!(self, Self::ZonalDisk | Self::NetworkDisk)
    }
}

impl AccessModes {
    /// Whether several nodes may use the volume at once.
    pub fn is_shared(self) -> bool {
        self.read_only_many || self.read_write_many
    }

    fn cover(self, wanted: Self) -> bool {
        (self.read_write_once || !wanted.read_write_once)
            && (self.read_write_once_pod || !wanted.read_write_once_pod)
            && (self.read_only_many || !wanted.read_only_many)
            && (self.read_write_many || !wanted.read_write_many)
    }
}

impl Volume {
    /// What a provisioner makes for a claim near a node. `class` is `None` if the input lacks it.
    pub fn provisioned(claim: &Claim, class: Option<&StorageClass>, node: &Node) -> Self {
        let driver = class.and_then(|class| class.provisioner.clone());
        let medium = driver.as_deref().map_or(Medium::ZonalDisk, Medium::of);
        let only = |key: &str, value: &Text| Requirement::new(key, Operator::In, value.clone());
        let required = match (medium, node.labels.get(keys::ZONE)) {
            _ if claim.modes.is_shared() => None,
            (Medium::LocalDisk, _) => {
                let name = Selector(vec![only("metadata.name", &node.name)]);
                Some(vec![NodeTerm { name, ..NodeTerm::default() }])
            }
            (Medium::ZonalDisk, zone) => {
                let allowed = class.and_then(|class| class.allowed.required.clone());
                let mut terms = allowed.or_else(|| zone.map(|_| vec![NodeTerm::default()]));
                for term in terms.iter_mut().flatten() {
                    term.labels.0.extend(zone.map(|zone| only(keys::ZONE, zone)));
                }
                terms
            }
            (Medium::NetworkDisk | Medium::FileShare, _) => None,
        };
        Self {
            affinity: NodeAffinity { required, preferred: Vec::new() },
            modes: claim.modes,
            is_attachable: medium.is_attachable(),
            driver,
            ..Self::default()
        }
    }

    /// Whether it is large enough, and can be used in the ways that the claim asks for.
    pub fn can_hold(&self, claim: &Claim) -> bool {
        self.capacity.is_none_or(|capacity| capacity >= claim.size)
            && self.is_block == claim.is_block
            && (self.modes == AccessModes::default() || self.modes.cover(claim.modes))
    }

    /// The hostname of the only node that can reach it, as for a local volume.
    pub fn sole_host(&self) -> Option<&Text> {
        let [term] = self.affinity.required.as_deref()? else { return None };
        term.labels.0.iter().find_map(|each| match &each.values[..] {
            [host] if each.key == keys::HOSTNAME && each.operator == Operator::In => Some(host),
            _ => None,
        })
    }
}
