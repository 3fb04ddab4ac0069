//! `exhaust`, `restock`, `interrupt` and `sleep`: what the cloud and the clock do to a pool.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::{Checked, description, no_words, update};
use crate::cluster::{Cluster, Event};
use crate::controllers::{ControlPlane, Karpenter};
use crate::kubectl::targets::Targets;
use crate::kubectl::{CommandError, CommandLine};
use crate::manifest::limits;
use crate::model::karpenter::{KarpenterObjects, OfferingName, is_spot};
use crate::model::keys::CAPACITY_TYPE;
use crate::model::{Text, words};
use crate::simulation::Update;

pub fn exhaust(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let named = offerings(words, line, cluster)?;
    let output = format!("{} out of capacity", words::count(named.len(), "offering"));
    let summary = "Karpenter can no longer launch these machines, but still counts their zones for spread. Running nodes stay.";
    update(move |plane| {
        change_objects(plane, |objects| objects.exhausted.extend(named));
        description(summary, vec![output])
    })
}

pub fn restock(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let named = offerings(words, line, cluster)?;
    let output = format!("{} available", words::count(named.len(), "offering"));
    update(move |plane| {
        change_objects(plane, |objects| objects.exhausted.retain(|own| !named.contains(own)));
        description("Karpenter can launch these machines again.", vec![output])
    })
}

pub fn change_objects(plane: &mut ControlPlane, change: impl FnOnce(&mut KarpenterObjects)) {
    let mut referenced = (*plane.cluster().referenced).clone();
    change(&mut referenced.karpenter);
    plane.change(|context| context.emit(Event::ReferencedObjectsSet(Rc::new(referenced))));
}

/// Words of one kind, such as two zones, add up. Words of different kinds narrow each other.
fn offerings(
    words: &[&str],
    line: &CommandLine,
    cluster: &Cluster,
) -> Checked<BTreeSet<OfferingName>> {
    let objects = &cluster.referenced.karpenter;
    if objects.pools.is_empty() {
        return Err(CommandError::new("This command is for Karpenter, and there is no NodePool."));
    }
    if words.is_empty() != line.has("all") {
        return Err(CommandError::new(
            "Name zones, instance types, spot or on-demand; or else give --all.",
        ));
    }
    let all = objects.offerings().map(|offering| &offering.name);
    let mut asked: [Vec<&str>; 3] = Default::default();
    for word in words {
        let Some(part) = all.clone().find_map(|name| name.iter().position(|own| own == word))
        else {
            let message = format!("No zone, instance type or capacity type is named {word:?}.");
            return Err(line.unknown(message, word, all.flatten().map(Text::as_str)));
        };
        asked[part].push(word);
    }
    let is_asked = |name: &&OfferingName| {
        name.iter().zip(&asked).all(|(own, any)| any.is_empty() || any.contains(&own.as_str()))
    };
    let named: BTreeSet<_> = all.filter(is_asked).cloned().collect();
    match named.is_empty() {
        true => Err(CommandError::new(format!("No offering matches {}.", words::list(words)))),
        false => Ok(named),
    }
}

/// Zones first.
pub fn complete_offerings(_: &[&str], cluster: &Cluster) -> Vec<String> {
    let names = cluster.referenced.karpenter.offerings().map(|offering| &offering.name);
    let part = |at: usize| names.clone().map(|name| name[at].to_string()).collect::<BTreeSet<_>>();
    [1, 2, 0].into_iter().flat_map(part).collect()
}

pub fn interrupt(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let chosen = Targets::of_nodes(words, line, cluster).nodes(cluster)?;
    let (nodes, others): (Vec<_>, Vec<_>) =
        chosen.into_iter().partition(|node| is_spot(&cluster.nodes[*node].node.labels));
    if nodes.is_empty() || !words.is_empty() && !others.is_empty() {
        return Err(CommandError::new(format!(
            "Only Spot nodes are interrupted, and {} {} no label {CAPACITY_TYPE}=spot.",
            cluster.nodes_heading(&others),
            words::agree(others.len(), "has", "have"),
        )));
    }
    let output =
        nodes.iter().map(|node| format!("node/{} interrupted", cluster.node_name(*node))).collect();
    let summary = "The cloud takes these machines back in two minutes, and they are drained at once. Pods that are still there by then go with them.";
    update(move |plane| {
        plane.call(|karpenter: &mut Karpenter, context| karpenter.interrupt(context, &nodes));
        description(summary, output)
    })
}

pub fn sleep(words: &[&str], _: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let (text, rest) = words.split_first().unwrap_or((&"", &[]));
    no_words(rest)?;
    let ms = words::parse_duration(text).or_else(|| words::parse_duration(&format!("{text}s")));
    let ms = ms.ok_or_else(|| CommandError::new("Give a time, such as 90s, 5m or 720h."))?;
    let lifetimes =
        cluster.referenced.karpenter.pools.values().filter_map(|pool| pool.expire_after_ms);
    if lifetimes.min().is_some_and(|shortest| ms > shortest.saturating_mul(limits::LIFETIMES)) {
        return Err(CommandError::new(format!(
            "The limit is {} times the shortest expireAfter, and this goes past it.",
            limits::LIFETIMES
        )));
    }
    update(move |plane| {
        plane.call(|karpenter: &mut Karpenter, context| karpenter.sleep(context, ms));
        description(
            "Time passes. A node of a NodePool expires if it reaches its expireAfter.",
            Vec::new(),
        )
    })
}
