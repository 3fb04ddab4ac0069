//! `immediate-binding`: each pod's disk gets its zone before the pod is placed, and a hard zone
//! constraint may then forbid that zone.

use super::prelude::*;
use crate::cluster::BindingMode;
use crate::model::{Code, Medium};

pub fn check(context: &LintContext, constraint: &SpreadConstraint) -> Option<Finding> {
    let (cluster, class) = (context.cluster, context.class());
    let is_zonal = [keys::ZONE, keys::LEGACY_ZONE].contains(&constraint.spec.key.as_str());
    if !constraint.spec.hard || !is_zonal || context.size() < 2 {
        return None;
    }
    let (claim, class_name) = cluster.claims_of(class).find_map(|((_, claim), live)| {
        let BindingMode::Immediate(Some(storage)) = cluster.binding_mode(live) else { return None };
        let is_disk = Medium::of(storage.provisioner.as_ref()?) == Medium::ZonalDisk;
        let (name, _) = cluster.referenced.storage_class_of(&live.claim)?;
        (is_disk && !live.claim.modes.is_shared()).then_some((claim, name))
    })?;
    let title =
        format!("the disks of {} get their zones before its pods are placed", context.name());
    let reason = format!(
        "The claim {claim} has the StorageClass {class_name}, whose volumeBindingMode is Immediate. \
         If a disk is made in a zone that the hard constraint forbids, its pod stays Pending."
    );
    let finding = Finding::warning(Code::ImmediateBinding, title, reason)
        .hint("Use a StorageClass with volumeBindingMode: WaitForFirstConsumer.");
    Some(finding.on(context, constraint))
}
