//! Adding, moving, copying, deleting and renaming nodes and places.

use std::collections::BTreeMap;

use super::layout::{Layout, is_in, items_name, place_name, whereabouts};
use super::naming::Names;
use super::node_manifests::{NodeManifests, NodeText};
use super::{EditResult, Item, Piece, too_many_nodes};
use crate::manifest::limits;
use crate::model::{Labels, keys, names, words};
use crate::simulation::{Place, presets};

const MOST_PLACES_AT_ONCE: u32 = 100;

/// The zone and region labels, a cloud's own among them.
fn is_zonal(key: &str) -> bool {
    ["zone", "zone-id", "region"].contains(&keys::level(key))
}

fn set_name(node: &mut NodeText, name: &str) {
    node.edit().set_text(&["metadata", "name"], name);
    if node.labels().has(keys::HOSTNAME) {
        node.relabel(&node.labels().with(keys::HOSTNAME, name));
    }
}

/// Gives `labels` those of a place. `neighbour` is something already in it, which supplies the
/// zone of a rack and the region of a zone.
fn settle(labels: &mut Labels, place: &Place, neighbour: &Labels, keeps_rack: bool) {
    let names = |key| place.0.iter().any(|label| label.key == key);
    if names(keys::ZONE) || names(keys::RACK) || names(keys::REGION) && !labels.has(keys::ZONE) {
        let changes_zone = labels.get(keys::ZONE) != neighbour.get(keys::ZONE);
        let stays =
            |key: &str| !is_zonal(key) && (key != keys::RACK || keeps_rack || !changes_zone);
        let taken = neighbour.iter().filter(|(key, _)| !stays(key));
        *labels = labels
            .iter()
            .filter(|(key, _)| stays(key))
            .chain(taken)
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
    }
    for label in &place.0 {
        match &label.value {
            Some(value) => labels.set(&label.key, value),
            None => labels.remove(&label.key),
        }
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
        super::layout::PLACE_KEYS.iter().for_each(|key| labels.remove(key));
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
            // A copied zone gets racks of its own, since a rack name that is shared is one domain.
            let mut renew = |mut labels: Labels, names: &mut Names| {
                let own_key = if let Item::Group(place) = item {
                    place.0.last().map(|label| label.key.as_str())
                } else {
                    None
                };
                for key in
                    own_key.into_iter().chain((own_key == Some(keys::ZONE)).then_some(keys::RACK))
                {
                    if let Some(old) = labels.get(key).cloned() {
                        let new = new_values
                            .entry((key, old))
                            .or_insert_with(|| names.place(key, &labels))
                            .clone();
                        labels.set(key, new);
                    }
                }
                labels
            };
            for index in self.nodes_of(item)? {
                let mut node = self.node_manifests.nodes[index].copy();
                node.relabel(&renew(node.labels(), &mut names));
                let name = names.node(node.allocatable(keys::GPU).is_some(), &node.labels());
                set_name(&mut node, &name);
                self.node_manifests.nodes.push(node);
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

    pub fn rename(&mut self, item: &Item, name: &str) -> EditResult {
        let refuse = |why: String| format!("{name:?} is not valid: {why}.");
        match item {
            _ if name.is_empty() => return Err("A name cannot be empty.".into()),
            Item::Node(old) if old != name && self.node_manifests.position(name).is_ok() => {
                return Err(format!("There is already a node named {name}."));
            }
            Item::Node(old) => {
                names::subdomain(name).and_then(|()| names::label_value(name)).map_err(refuse)?;
                let index = self.node_manifests.position(old)?;
                set_name(&mut self.node_manifests.nodes[index], name);
                self.pins
                    .iter_mut()
                    .filter(|pin| pin.node == *old)
                    .for_each(|pin| pin.node = name.into());
            }
            Item::Group(place) => {
                names::label_value(name).map_err(refuse)?;
                let own = place.0.last().ok_or("The cluster has no name.")?;
                let taken = place.within(&own.key, Some(name));
                if taken != *place && self.members().any(|labels| is_in(&taken, &labels)) {
                    return Err(format!(
                        "There is already a {} named {name} here.",
                        keys::level(&own.key)
                    ));
                }
                self.relabel(item, |labels| {
                    let is_twin = |key: &str, value: &str| {
                        is_zonal(&own.key) && is_zonal(key) && Some(value) == own.value.as_deref()
                    };
                    let twins: Vec<_> = labels
                        .iter()
                        .filter(|(key, value)| is_twin(key, value))
                        .map(|(key, _)| key.clone())
                        .collect();
                    twins
                        .into_iter()
                        .chain([own.key.as_str().into()])
                        .for_each(|key| labels.set(key, name));
                })?;
            }
        }
        Ok(format!("Renamed {} to {name}.", items_name(std::slice::from_ref(item))))
    }

    pub fn set_region(&mut self, zone: &Place, region: &str) -> EditResult {
        names::label_value(region).map_err(|why| format!("{region:?} is not valid: {why}."))?;
        let item = Item::Group(zone.clone());
        self.relabel(&item, |labels| {
            if region.is_empty() {
                labels.remove(keys::REGION)
            } else {
                labels.set(keys::REGION, region)
            }
        })?;
        Ok(format!(
            "{} is now in {}.",
            items_name(&[item]),
            if region.is_empty() { "no region" } else { region }
        ))
    }
}
