//! Adding, moving, copying and deleting nodes and places.

use std::collections::BTreeMap;

use super::layout::{Layout, PLACE_KEYS, is_in, items_name, place_name, whereabouts};
use super::naming::Names;
use super::node_manifests::{NodeManifests, NodeText};
use super::{EditResult, Item, Piece, too_many_nodes};
use crate::manifest::limits;
use crate::model::{Labels, Text, keys, names, words};
use crate::simulation::{Place, presets};

const MOST_PLACES_AT_ONCE: u32 = 100;
const REGION: usize = 0;
const ZONE: usize = 1;
const RACK: usize = 2;

/// 0 for a region's label, 1 for a zone's and 2 for a rack's, a cloud's own among them.
fn depth_of(key: &str) -> Option<usize> {
    match keys::level(key) {
        "region" => Some(REGION),
        "zone" | "zone-id" => Some(ZONE),
        "rack" => Some(RACK),
        _ => None,
    }
}

pub fn set_name(node: &mut NodeText, name: &str) {
    node.edit().set_text(&["metadata", "name"], name);
    if node.labels().has(keys::HOSTNAME) {
        node.relabel(&node.labels().with(keys::HOSTNAME, name));
    }
}

/// Sets or removes a label, and each other that names the same place in the same way, as
/// `topology.ebs.csi.aws.com/zone` does.
pub fn relabel_with_twins(labels: &mut Labels, key: &str, value: Option<&str>) {
    let old = labels.get(key).cloned();
    let is_twin = |(other, own): &(String, String)| {
        depth_of(key).is_some() && depth_of(other) == depth_of(key) && old.as_deref() == Some(own)
    };
    let twins: Vec<_> = labels.to_pairs().into_iter().filter(is_twin).map(|(key, _)| key).collect();
    for key in twins.iter().map(String::as_str).chain([key]) {
        match value {
            Some(value) => labels.set(key, value),
            None => labels.remove(key),
        }
    }
}

/// Gives `labels` those of a place. `neighbour` is something already in it, which supplies the
/// zone of a rack, the region of a zone, and their other labels, such as a zone's ID.
fn settle(labels: &mut Labels, place: &Place, neighbour: &Labels, is_group: bool) {
    let named = place.0.iter().filter_map(|label| depth_of(&label.key)).max();
    // A single node cannot take its zone into another region.
    let depth = named.map(|depth| if is_group { depth } else { depth.max(ZONE) });
    let is_inner = |key: &str| depth_of(key).is_some_and(|own| Some(own) <= depth);
    let changes_zone = depth >= Some(ZONE) && labels.get(keys::ZONE) != neighbour.get(keys::ZONE);
    let moves = |key: &str| is_inner(key) || !is_group && changes_zone && depth_of(key).is_some();
    for key in PLACE_KEYS.into_iter().filter(|key| moves(key)) {
        relabel_with_twins(labels, key, neighbour.get(key).map(Text::as_str));
    }
    let standard: Vec<_> = PLACE_KEYS.iter().filter_map(|key| labels.get(key).cloned()).collect();
    let kept = labels.iter().filter(|(key, value)| !moves(key) || standard.contains(value));
    let taken = neighbour.iter().filter(|(key, _)| moves(key));
    *labels = kept.chain(taken).map(|(key, value)| (key.clone(), value.clone())).collect();
    for label in &place.0 {
        relabel_with_twins(labels, &label.key, label.value.as_deref());
    }
}

impl Layout {
    fn first_in(&self, place: &Place) -> Labels {
        self.members().find(|labels| is_in(place, labels)).unwrap_or_default()
    }

    pub fn add(&mut self, piece: Piece, into: &Place, count: u32) -> EditResult {
        let (neighbour, mut names) = (self.first_in(into), Names::of(self));
        let added = match piece {
            Piece::Zone | Piece::Rack if count > MOST_PLACES_AT_ONCE => {
                return Err(format!("Add at most {MOST_PLACES_AT_ONCE} at once."));
            }
            Piece::Zone | Piece::Rack => {
                let key = if piece == Piece::Zone { keys::ZONE } else { keys::RACK };
                let around = if piece == Piece::Rack && into.0.is_empty() {
                    Labels::default()
                } else {
                    whereabouts(&neighbour, Some(key))
                };
                let added: Vec<_> = (0..count).map(|_| names.place(key, &around)).collect();
                self.vacant.extend(added.iter().map(|name| around.clone().with(key, name)));
                added
            }
            _ if self.node_manifests.nodes.len() as u64 + u64::from(count)
                > limits::NODES as u64 =>
            {
                return Err(too_many_nodes());
            }
            _ => {
                let model = self.new_node(piece == Piece::H100Node, into, &neighbour)?;
                let added: Vec<_> = (0..count)
                    .map(|_| names.node(piece == Piece::H100Node, &model.labels()))
                    .collect();
                for name in &added {
                    let mut node = model.copy();
                    set_name(&mut node, name);
                    self.node_manifests.nodes.push(node);
                }
                added
            }
        };
        Ok(format!("Added {} to {}.", words::list(added), place_name(into)))
    }

    /// An H100 node takes the product label that the cluster's own H100s have.
    fn new_node(&self, has_gpus: bool, into: &Place, neighbour: &Labels) -> EditResult<NodeText> {
        let mut node =
            NodeManifests::read(&presets::h100_node("new", "new", "new"))?.nodes.remove(0);
        let mut labels = node.labels();
        PLACE_KEYS.iter().for_each(|key| labels.remove(key));
        if let Some(product) = self.members().find_map(|labels| {
            labels.get(keys::GPU_PRODUCT).filter(|product| product.contains("H100")).cloned()
        }) {
            labels.set(keys::GPU_PRODUCT, product);
        }
        if !has_gpus {
            labels.remove(keys::GPU_PRODUCT);
            [(keys::CPU, Some("64")), (keys::MEMORY, Some("256Gi")), (keys::GPU, None)]
                .into_iter()
                .for_each(|(name, amount)| node.set_allocatable(name, amount));
        }
        settle(&mut labels, into, neighbour, false);
        node.relabel(&labels);
        Ok(node)
    }

    /// The cluster's first node, or else a CPU node, as it would be in this place.
    pub fn node_like_others(&self, into: &Place) -> EditResult<NodeText> {
        let neighbour = self.first_in(into);
        let Some(first) = self.node_manifests.nodes.first() else {
            return self.new_node(false, into, &neighbour);
        };
        let (mut node, mut labels) = (first.copy(), first.labels());
        settle(&mut labels, into, &neighbour, false);
        node.relabel(&labels);
        Ok(node)
    }

    pub fn move_items(&mut self, items: &[Item], into: &Place) -> EditResult {
        let neighbour = self.first_in(into);
        for item in items {
            let left = self.places_around(item)?;
            self.relabel(item, |labels| {
                settle(labels, into, &neighbour, matches!(item, Item::Group(_)))
            })?;
            self.vacant.extend(left);
        }
        Ok(format!("Moved {} to {}.", items_name(items), place_name(into)))
    }

    pub fn delete(&mut self, items: &[Item]) -> EditResult {
        let (mut doomed, mut left) = (vec![false; self.node_manifests.nodes.len()], Vec::new());
        for item in items {
            self.nodes_of(item)?.into_iter().for_each(|index| doomed[index] = true);
            left.extend(self.places_around(item)?);
            if let Item::Group(place) = item {
                self.remove_groups(place);
            }
        }
        self.vacant.extend(left);
        self.vacant.retain(|labels| {
            !items.iter().any(|item| matches!(item, Item::Group(place) if is_in(place, labels)))
        });
        let mut doomed = doomed.into_iter();
        self.node_manifests.nodes.retain(|_| doomed.next() == Some(false));
        Ok(format!("Deleted {}.", items_name(items)))
    }

    pub fn duplicate(&mut self, items: &[Item]) -> EditResult {
        let mut names = Names::of(self);
        for item in items {
            let mut new_values = BTreeMap::new();
            let own_key = match item {
                Item::Group(place) => place.0.last().map(|label| label.key.as_str()),
                Item::Node(_) => None,
            };
            // All that is within a copy gets a name of its own, since a shared name is one domain.
            let is_renewed = |key: &str| {
                Some(key) == own_key
                    || own_key.and_then(depth_of).is_some_and(|own| depth_of(key) >= Some(own))
            };
            let mut renew = |mut labels: Labels, names: &mut Names| {
                let mut renewed = labels.to_pairs();
                renewed.retain(|(key, _)| is_renewed(key));
                renewed
                    .sort_by_key(|(key, _)| (depth_of(key), !PLACE_KEYS.contains(&key.as_str())));
                for (key, old) in renewed {
                    let new = new_values.entry((depth_of(&key), old));
                    let new = new.or_insert_with(|| names.place(&key, &labels)).clone();
                    labels.set(key, new);
                }
                labels
            };
            for index in self.nodes_of(item)? {
                let mut node = self.node_manifests.nodes[index].copy();
                node.relabel(&renew(node.labels(), &mut names));
                let name = names.node(node.allocatable(keys::GPU).is_some(), &node.labels());
                set_name(&mut node, &name);
                self.node_manifests.nodes.push(node);
                self.leave_distant_group(self.node_manifests.nodes.len() - 1);
            }
            let inner = self
                .vacant
                .iter()
                .filter(|labels| matches!(item, Item::Group(place) if is_in(place, labels)));
            let copies: Vec<_> = inner.map(|labels| renew(labels.clone(), &mut names)).collect();
            self.vacant.extend(copies);
            if self.node_manifests.nodes.len() > limits::NODES {
                return Err(too_many_nodes());
            }
        }
        Ok(format!("Duplicated {}.", items_name(items)))
    }

    pub fn set_region(&mut self, zone: &Place, region: &str) -> EditResult {
        names::label_value(region).map_err(|why| format!("{region:?} is not valid: {why}."))?;
        let item = Item::Group(zone.clone());
        let value = Some(region).filter(|region| !region.is_empty());
        self.relabel(&item, |labels| relabel_with_twins(labels, keys::REGION, value))?;
        Ok(format!(
            "{} is now in {}.",
            items_name(&[item]),
            if region.is_empty() { "no region" } else { region }
        ))
    }
}
