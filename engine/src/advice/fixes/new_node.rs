//! Candidate fixes that add nodes, each a copy of one that is open to the pod.

use super::candidates::{CandidateFix, Change};
use crate::advice::context::LintContext;
use crate::cluster::{Cluster, NodeId};
use crate::manifest::Tree;
use crate::model::{Labels, NODE_GROUP_LABEL, Node, Span, Text, amount_text, keys, words};
use crate::scheduler::SpreadConstraint;

pub const MOST: usize = 4;

/// One beside each of `neighbours`, sharing its region, zone, rack and value of `key`.
pub fn beside(context: &LintContext, key: &str, neighbours: Vec<NodeId>) -> Option<CandidateFix> {
    let place = |node: &NodeId| -> Labels {
        let shared = [keys::REGION, keys::ZONE, keys::RACK, key].into_iter();
        shared.filter_map(|key| Some((key, context.labels_of(*node).get(key)?.clone()))).collect()
    };
    added(context, key, neighbours.iter().map(place).collect())
}

/// As many as `minDomains` lacks.
pub fn in_new_domains(
    context: &LintContext,
    constraint: &SpreadConstraint,
) -> Option<CandidateFix> {
    let lacking = (constraint.spec.min_domains as usize).checked_sub(constraint.domains.len())?;
    let (key, known) = (constraint.spec.key.as_str(), &constraint.domain_counts.topology.names);
    let model = context.labels_of(*context.open.first()?);
    let name = model.get(key)?;
    let (stem, last) = name.split_at_checked(name.len().checked_sub(1)?)?;
    let endings = if last.parse::<u8>().is_ok() { '1'..='9' } else { 'a'..='z' };
    let free = endings
        .map(|last| Text::from(format!("{stem}{last}")))
        .filter(|name| !known.contains(name));
    let place = |value: Text| {
        let mut place = Labels::default();
        if key == keys::ZONE && model.has(keys::RACK) {
            place.set(keys::RACK, format!("{value}-rack"));
        }
        place.with(key, value)
    };
    added(context, key, free.take(lacking).map(place).collect()).filter(|_| lacking <= MOST)
}

fn added(context: &LintContext, key: &str, places: Vec<Labels>) -> Option<CandidateFix> {
    let cluster = context.cluster;
    let model = &cluster.nodes[*context.open.first().filter(|_| !places.is_empty())?].node;
    let free = free_names(cluster);
    let nodes: Vec<_> =
        places.iter().zip(free).map(|(place, name)| manifest(model, place, &name)).collect();
    let mut domains: Vec<_> = places.iter().filter_map(|place| place.get(key)).collect();
    domains.dedup();
    let (what, caveat) = count_and_caveat(places.len());
    let title = match domains.is_empty() || key == keys::HOSTNAME {
        true => format!("Add {what} like {}", model.name),
        false => format!("Add {what} like {} in {}", model.name, words::list(domains)),
    };
    Some(CandidateFix { title, caveat, change: Change::NewNodes(nodes) })
}

pub(super) fn free_names(cluster: &Cluster) -> impl Iterator<Item = String> {
    let names = (1..).map(|number| format!("new-node-{number}"));
    names.filter(|name| cluster.nodes.iter().all(|(_, live)| live.node.name != *name))
}

pub(super) fn count_and_caveat(nodes: usize) -> (String, &'static str) {
    match nodes {
        1 => ("a node".into(), "One more node to pay for"),
        count => (words::count(count, "node"), "More nodes to pay for"),
    }
}

pub(super) fn manifest(model: &Node, place: &Labels, name: &str) -> Tree {
    let (span, mut labels) = (Span::default(), model.labels.clone());
    // It is added by hand, and so is in no group.
    labels.remove(NODE_GROUP_LABEL);
    place.iter().for_each(|(key, value)| labels.set(key.clone(), value.clone()));
    let mut node = Tree::map([], span);
    node.set_text(&["apiVersion"], "v1");
    node.set_text(&["kind"], "Node");
    node.set_text(&["metadata", "name"], name);
    node.set(&["metadata", "labels"], Tree::of_labels(&labels.with(keys::HOSTNAME, name), span));
    let taints = model.taints.iter().map(|taint| {
        let fields =
            [("key", &*taint.key), ("value", &taint.value), ("effect", taint.effect.name())];
        Tree::map(fields.map(|(key, value)| (key, Tree::text(value, span))), span)
    });
    if !model.taints.is_empty() {
        node.set(&["spec", "taints"], Tree::list(taints.collect(), span));
    }
    for (resource, amount) in model.allocatable.iter() {
        node.set_text(&["status", "allocatable", resource], amount_text(resource, amount));
    }
    node
}
