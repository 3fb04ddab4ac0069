//! Volumes, claims and their templates, storage classes and CSINodes.

use std::rc::Rc;

use super::{At, metadata, selector};
use crate::model::{
    AccessModes, Claim, ClaimTemplate, Medium, NodeAffinity, NodeTerm, Operator, Quantity,
    ReferencedObjects, Requirement, Selector, StorageClass, Text, Volume, Workload,
};

/// Built-in disks: the volume's field, the provisioner, and the CSI driver that now serves both.
const MIGRATED: [(&str, &str, &str); 6] = [
    ("awsElasticBlockStore", "kubernetes.io/aws-ebs", "ebs.csi.aws.com"),
    ("gcePersistentDisk", "kubernetes.io/gce-pd", "pd.csi.storage.gke.io"),
    ("azureDisk", "kubernetes.io/azure-disk", "disk.csi.azure.com"),
    ("cinder", "kubernetes.io/cinder", "cinder.csi.openstack.org"),
    ("vsphereVolume", "kubernetes.io/vsphere-volume", "csi.vsphere.vmware.com"),
    ("portworxVolume", "kubernetes.io/portworx-volume", "pxd.portworx.com"),
];

pub fn claim(object: At, into: &mut ReferencedObjects) {
    let claim = Claim {
        terminating: object.dig(&["metadata", "deletionTimestamp"]).exists(),
        is_stored: metadata::is_stored(object),
        ..new_claim(object)
    };
    into.claims.insert(metadata::namespaced_name(object), Rc::new(claim));
}

/// `object` is a claim or the template of one.
fn new_claim(object: At) -> Claim {
    let spec = object.get("spec");
    Claim {
        volume: spec.get("volumeName").non_empty(),
        class: class_name(object),
        modes: access_modes(spec),
        size: bytes(spec.dig(&["resources", "requests", "storage"])).unwrap_or(0),
        is_block: spec.get("volumeMode").str() == "Block",
        selector: selector::label_selector(spec.get("selector")),
        ..Claim::default()
    }
}

/// The annotation is older than the field, and overrides it.
fn class_name(object: At) -> Option<Text> {
    let legacy =
        object.dig(&["metadata", "annotations", "volume.beta.kubernetes.io/storage-class"]);
    legacy.present().or_else(|| object.dig(&["spec", "storageClassName"]).present()).map(At::text)
}

fn access_modes(spec: At) -> AccessModes {
    let written = spec.get("accessModes").texts();
    let has = |mode: &str| written.iter().any(|own| own == mode);
    AccessModes {
        read_write_once: has("ReadWriteOnce"),
        read_write_once_pod: has("ReadWriteOncePod"),
        read_only_many: has("ReadOnlyMany"),
        read_write_many: has("ReadWriteMany"),
    }
}

fn bytes(amount: At) -> Option<i64> {
    amount.integer().or_else(|| Quantity::parse(amount.str().trim()).ok().map(Quantity::units))
}

/// The claims of a pod's ephemeral volumes.
pub fn ephemeral_claims(pod_spec: At) -> Vec<ClaimTemplate> {
    let template = |volume: At| {
        let claim =
            Rc::new(new_claim(volume.dig(&["ephemeral", "volumeClaimTemplate"]).present()?));
        Some(ClaimTemplate {
            name: volume.get("name").text(),
            claim,
            is_deleted_when_scaled: false,
        })
    };
    pod_spec.get("volumes").items().filter_map(template).collect()
}

/// Reads a StatefulSet's templates. Each replaces the pod's volume of the same name.
pub fn claim_templates(spec: At, set: &mut Workload) {
    let policy = spec.dig(&["persistentVolumeClaimRetentionPolicy", "whenScaled"]);
    let template = |object: At| ClaimTemplate {
        name: object.dig(&["metadata", "name"]).text(),
        claim: Rc::new(new_claim(object)),
        is_deleted_when_scaled: policy.str() == "Delete",
    };
    set.claim_templates = spec.get("volumeClaimTemplates").items().map(template).collect();
    if set.claim_templates.is_empty() {
        return;
    }
    let is_kept = |name: &str| set.claim_templates.iter().all(|template| template.name != name);
    let volumes = spec.dig(&["template", "spec", "volumes"]).items();
    let mut kept = volumes.filter(|volume| is_kept(volume.get("name").str()));
    let pod = Rc::make_mut(&mut Rc::make_mut(&mut set.template).spec);
    let claim_name = |volume: At| volume.dig(&["persistentVolumeClaim", "claimName"]).non_empty();
    pod.claims = kept.clone().filter_map(claim_name).collect();
    pod.has_empty_dir = kept.any(|volume| volume.get("emptyDir").exists());
    pod.ephemeral_claims.retain(|own| is_kept(&own.name));
}

pub fn volume(object: At, into: &mut ReferencedObjects) {
    let spec = object.get("spec");
    let required = selector::node_terms(spec.dig(&["nodeAffinity", "required"]));
    let built_in = MIGRATED.iter().find(|(field, ..)| spec.get(field).exists());
    let driver = spec.dig(&["csi", "driver"]).non_empty().or(built_in.map(|row| row.2.into()));
    let claim_ref = spec.dig(&["claimRef", "name"]).non_empty().map(|name| {
        (spec.dig(&["claimRef", "namespace"]).non_empty().unwrap_or("default".into()), name)
    });
    let volume = Volume {
        affinity: NodeAffinity { required, preferred: Vec::new() },
        labels: metadata::own_labels(object),
        class: class_name(object).unwrap_or_default(),
        modes: access_modes(spec),
        capacity: bytes(spec.dig(&["capacity", "storage"])),
        is_block: spec.get("volumeMode").str() == "Block",
        is_spent: object.dig(&["metadata", "deletionTimestamp"]).exists()
            || match object.dig(&["status", "phase"]).str() {
                "Released" | "Failed" => true,
                "Bound" => claim_ref.is_none(),
                _ => false,
            },
        claim_ref,
        is_attachable: match &driver {
            Some(driver) => Medium::of(driver).is_attachable(),
            None => ["iscsi", "fc", "rbd"].iter().any(|field| spec.get(field).exists()),
        },
        driver,
        is_stored: metadata::is_stored(object),
    };
    into.volumes.insert(metadata::name(object), Rc::new(volume));
}

pub fn storage_class(object: At, into: &mut ReferencedObjects) {
    let term = |term: At| {
        let requirement = |each: At| Requirement {
            key: each.get("key").text(),
            operator: Operator::In,
            values: each.get("values").texts(),
        };
        NodeTerm {
            labels: Selector(term.get("matchLabelExpressions").items().map(requirement).collect()),
            ..NodeTerm::default()
        }
    };
    let terms: Vec<_> = object.get("allowedTopologies").items().map(term).collect();
    let provisioner = object.get("provisioner").str();
    let driver = MIGRATED.iter().find(|row| row.1 == provisioner).map_or(provisioner, |row| row.2);
    let class = StorageClass {
        provisioner: (driver != "kubernetes.io/no-provisioner").then(|| driver.into()),
        waits_for_pod: object.get("volumeBindingMode").str() == "WaitForFirstConsumer",
        allowed: NodeAffinity {
            required: Some(terms).filter(|terms| !terms.is_empty()),
            preferred: Vec::new(),
        },
        is_default: metadata::annotation(object, "storageclass.kubernetes.io/is-default-class")
            == "true",
        is_stored: metadata::is_stored(object),
    };
    into.storage_classes.insert(metadata::name(object), class);
}

pub fn csi_node(object: At, into: &mut ReferencedObjects) {
    let limit = |driver: At| {
        Some((driver.get("name").text(), driver.dig(&["allocatable", "count"]).integer()?))
    };
    let limits = object.dig(&["spec", "drivers"]).items().filter_map(limit).collect();
    into.volume_limits.insert(metadata::name(object), limits);
}
