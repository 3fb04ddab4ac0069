//! The nodes and the vacant places of a cluster, both of which are only sets of labels.

use super::node_manifests::NodeManifests;
use super::{EditResult, Item};
use crate::model::{Labels, keys, words};
use crate::simulation::{ClusterSource, Pin, Place, Scenario};

/// Outermost first.
pub const PLACE_KEYS: [&str; 3] = [keys::REGION, keys::ZONE, keys::RACK];

pub struct Layout {
    pub node_manifests: NodeManifests,
    pub vacant: Vec<Labels>,
    pub pins: Vec<Pin>,
}

pub fn is_in(place: &Place, labels: &Labels) -> bool {
    place
        .0
        .iter()
        .all(|label| labels.get(&label.key).map(|value| value.as_str()) == label.value.as_deref())
}

/// The region, zone and rack among `labels`, down to the level above `before` if that is one of them.
pub fn whereabouts(labels: &Labels, before: Option<&str>) -> Labels {
    let outer = PLACE_KEYS.into_iter().take_while(|key| Some(*key) != before);
    outer.filter_map(|key| Some((key, labels.get(key)?.clone()))).collect()
}

/// "rack-b2 in zone-b".
pub fn place_name(place: &Place) -> String {
    let name = |label: &crate::simulation::PlaceLabel| {
        label
            .value
            .clone()
            .unwrap_or_else(|| format!("the nodes with no {} label", keys::level(&label.key)))
    };
    Some(place.0.iter().rev().map(name).collect::<Vec<_>>().join(" in "))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| "the cluster".into())
}

pub fn items_name(items: &[Item]) -> String {
    words::list(items.iter().map(|item| match item {
        Item::Node(name) => name.clone(),
        Item::Group(place) => place_name(&Place(place.0.last().cloned().into_iter().collect())),
    }))
}

impl Layout {
    pub fn new(node_manifests: NodeManifests, scenario: &Scenario) -> Self {
        let labels_of = |place: &Place| {
            place.0.iter().filter_map(|label| Some((&label.key, label.value.as_ref()?))).collect()
        };
        Self {
            node_manifests,
            vacant: scenario.vacant.iter().map(labels_of).collect(),
            pins: scenario.pins.clone(),
        }
    }

    /// Drops the vacant places that now hold a node or a smaller place, and pins to nodes that are gone.
    pub fn write_into(self, scenario: &mut Scenario) {
        let place_of = |labels: &Labels| {
            PLACE_KEYS.iter().filter(|key| labels.has(key)).fold(Place::default(), |place, key| {
                place.within(key, labels.get(key).map(|value| value.as_str()))
            })
        };
        let mut vacant: Vec<_> = self
            .vacant
            .iter()
            .filter(|labels| labels.has(keys::ZONE) || labels.has(keys::RACK))
            .map(place_of)
            .collect();
        vacant.sort();
        vacant.dedup();
        let all: Vec<_> = self
            .node_manifests
            .nodes
            .iter()
            .map(|node| (node.labels(), true))
            .chain(self.vacant.iter().map(|labels| (labels.clone(), false)))
            .collect();
        vacant.retain(|place| {
            !all.iter().any(|(labels, is_node)| {
                is_in(place, labels) && (*is_node || place_of(labels) != *place)
            })
        });
        scenario.vacant = vacant;
        scenario.pins = self
            .pins
            .into_iter()
            .filter(|pin| self.node_manifests.position(&pin.node).is_ok())
            .collect();
        scenario.cluster = ClusterSource::Nodes(self.node_manifests.write().into());
    }

    /// The labels of each node, vacant place and NodeGroup's template.
    pub fn members(&self) -> impl Iterator<Item = Labels> {
        self.node_manifests
            .nodes
            .iter()
            .map(|node| node.labels())
            .chain(self.vacant.iter().cloned())
            .chain(self.template_labels())
    }

    /// Changes the labels of all that an item is or holds.
    pub fn relabel(&mut self, item: &Item, change: impl Fn(&mut Labels)) -> EditResult<()> {
        if let Item::Group(place) = item {
            self.vacant.iter_mut().filter(|labels| is_in(place, labels)).for_each(&change);
            self.relabel_groups(place, &change);
        }
        for index in self.nodes_of(item)? {
            let mut labels = self.node_manifests.nodes[index].labels();
            change(&mut labels);
            self.node_manifests.nodes[index].relabel(&labels);
            self.leave_distant_group(index);
        }
        Ok(())
    }

    /// Positions among the node manifests.
    pub fn nodes_of(&self, item: &Item) -> EditResult<Vec<usize>> {
        match item {
            Item::Node(name) => Ok(vec![self.node_manifests.position(name)?]),
            Item::Group(place) => {
                let nodes = self.nodes_in(place);
                let is_vacant = self.vacant.iter().any(|labels| is_in(place, labels));
                if nodes.is_empty() && !is_vacant && !self.has_groups(place) {
                    return Err(format!(
                        "{} is not in the starting cluster. Change it in the manifest or the command that adds its nodes.",
                        place_name(place)
                    ));
                }
                Ok(nodes)
            }
        }
    }

    pub fn nodes_in(&self, place: &Place) -> Vec<usize> {
        let nodes = &self.node_manifests.nodes;
        (0..nodes.len()).filter(|index| is_in(place, &nodes[*index].labels())).collect()
    }

    /// What stays behind, empty, when an item leaves.
    pub fn places_around(&self, item: &Item) -> EditResult<Vec<Labels>> {
        Ok(match item {
            Item::Node(name) => {
                vec![whereabouts(
                    &self.node_manifests.nodes[self.node_manifests.position(name)?].labels(),
                    None,
                )]
            }
            Item::Group(place) => {
                let own_key = place.0.last().map(|label| label.key.as_str());
                self.members()
                    .filter(|labels| is_in(place, labels))
                    .map(|labels| whereabouts(&labels, own_key))
                    .collect()
            }
        })
    }
}
