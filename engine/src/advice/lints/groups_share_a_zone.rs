//! `groups-share-a-zone`: every group of a server has a pod in one zone, so its loss stops them all.

use super::prelude::*;
use crate::advice::fixes::leaders;
use crate::advice::resilience::outage;
use crate::model::{Code, Kind};

pub fn check(context: &LintContext, _: &DisruptionChecks) -> Option<Finding> {
    // The Jobs of a JobSet are one piece of work, which no spread keeps going.
    let groups = context.placed_groups();
    if groups.len() < 2 || context.workload.kind == Kind::JobSet {
        return None;
    }
    let (name, _) = context.most_groups(keys::ZONE).filter(|(_, held)| *held == groups.len())?;
    let mut zones = outage::domains(context.cluster, keys::ZONE);
    let lost = zones.remove(zones.iter().position(|zone| zone.name == *name)?);
    let others = words::alternatives(zones.iter().map(|zone| &zone.name));
    let is_scattered =
        groups.iter().any(|group| context.domains_of_group(group, keys::ZONE).len() > 1);
    let cause = match is_scattered {
        _ if zones.is_empty() => return None,
        true => "Each has a pod there, because nothing keeps a group's pods in one zone.".into(),
        false => format!("They all run there, and none in {others}."),
    };
    let all = if groups.len() == 2 { "both".into() } else { format!("all {}", groups.len()) };
    let title = format!("losing {name} stops {all} groups of {}", context.name());
    let reason = format!("{cause} A group serves only while all its pods are Ready.");
    let mut finding = Finding::warning(Code::GroupsShareAZone, title, reason)
        .hint("Keep each group in one zone or rack, and spread one pod of each over the zones.")
        .across(keys::ZONE);
    finding.candidates = leaders::spreading(context, is_scattered);
    Some(finding.shown_by(vec![lost.loss_command()]).nodes(lost.nodes))
}
