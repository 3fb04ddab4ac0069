//! Nests nodes by their labels, and folds what is too large to draw.

use std::collections::{BTreeMap, BTreeSet};

use super::picture::Picture;
use crate::cluster::NodeId;
use crate::export::view::Group;
use crate::model::{Kind, keys};
use crate::simulation::{Place, PlaceLabel, Run};

/// A larger cluster opens with its groups folded.
const MOST_UNFOLDED: usize = 120;
const MOST_LEVELS: usize = 6;

/// The keys that the manifests spread over. If those are only places, zones and racks are drawn too.
pub fn default_keys(run: &Run) -> Vec<String> {
    let cluster = &run.plane.cluster;
    let values_of = |key: &str| {
        let vacant = run
            .scenario
            .vacant
            .iter()
            .flat_map(|place| &place.0)
            .filter(|label| label.key == key)
            .filter_map(|label| label.value.as_deref());
        cluster
            .nodes
            .iter()
            .filter_map(|(_, live)| live.node.labels.get(key))
            .map(|value| value.as_str())
            .chain(vacant)
            .collect::<BTreeSet<_>>()
            .len()
    };
    let shapes = cluster
        .shapes
        .iter()
        .map(|(_, live)| &live.shape)
        .filter(|shape| cluster.workloads[shape.workload].spec.kind != Kind::DaemonSet);
    let spread: BTreeSet<&str> =
        shapes.flat_map(|shape| &shape.spec.spread).map(|rule| rule.key.as_str()).collect();
    let mut chosen: Vec<_> = spread
        .into_iter()
        .filter(|key| *key != keys::HOSTNAME)
        .take(20)
        .filter(|key| values_of(key) > 0)
        .collect();
    let places = [keys::REGION, keys::ZONE, keys::RACK];
    if chosen.iter().all(|key| places.contains(key)) {
        chosen = places
            .into_iter()
            .filter(|key| {
                chosen.contains(key) || values_of(key) > usize::from(*key == keys::REGION)
            })
            .collect();
    } else {
        chosen.sort_by_cached_key(|key| values_of(key));
        chosen.truncate(3);
    }
    chosen.into_iter().map(str::to_owned).collect()
}

struct Builder<'a> {
    picture: &'a Picture<'a>,
    keys: &'a [String],
    /// `None` while the cluster is small enough to draw whole.
    unfolded: Option<&'a [Place]>,
}

pub fn root(picture: &Picture, keys: &[String], vacant: &[Place], unfolded: &[Place]) -> Group {
    let nodes = picture.cluster.node_order.clone();
    let builder = Builder {
        picture,
        keys: &keys[..keys.len().min(MOST_LEVELS)],
        unfolded: (nodes.len() > MOST_UNFOLDED).then_some(unfolded),
    };
    Group {
        title: "cluster".into(),
        ..builder.group(Place::default(), nodes, vacant.iter().collect())
    }
}

impl Builder<'_> {
    fn group(&self, place: Place, nodes: Vec<NodeId>, vacant: Vec<&Place>) -> Group {
        let cluster = self.picture.cluster;
        let holds_focus = self.picture.focus_node().is_some_and(|node| nodes.contains(&node));
        let mut group = Group {
            selector: place.selector(),
            node_count: nodes.len() as u32,
            failed_nodes: nodes.iter().filter(|node| cluster.nodes[**node].down).count() as u32,
            pod_count: nodes.iter().map(|node| cluster.nodes[*node].pods.len() as u32).sum(),
            folded: self.unfolded.is_some_and(|open| {
                !place.0.is_empty() && !open.contains(&place) && !holds_focus && !nodes.is_empty()
            }),
            ..Group::default()
        };
        if let Some(PlaceLabel { key, value }) = place.0.last() {
            group.level = keys::level(key).into();
            group.title = value.clone().unwrap_or_else(|| format!("no {} label", group.level));
            let sheets =
                self.picture.rules.iter().filter(|sheet| sheet.rule.constraint.key == *key);
            group.domains = sheets.filter_map(|sheet| sheet.domain_at(*nodes.first()?)).collect();
            let of_nodes = nodes
                .iter()
                .find_map(|node| cluster.nodes[*node].node.labels.get(keys::REGION))
                .map(ToString::to_string);
            group.region = of_nodes
                .or_else(|| {
                    vacant.iter().find_map(|place| place.value_of(keys::REGION)).map(str::to_owned)
                })
                .filter(|_| key == keys::ZONE);
        }
        match self.keys.get(place.0.len()) {
            _ if group.folded => {}
            Some(key) => group.groups = self.subgroups(&place, key, nodes, vacant),
            None => {
                let shown = nodes.iter().enumerate().filter(|(index, node)| {
                    *index < MOST_UNFOLDED || self.picture.focus_node() == Some(**node)
                });
                group.nodes = shown.map(|(_, node)| self.picture.node(*node)).collect();
                group.more_nodes = (nodes.len() - group.nodes.len()) as u32;
            }
        }
        Group { place, ..group }
    }

    /// In name order, with the nodes that lack the key last.
    fn subgroups(
        &self,
        outer: &Place,
        key: &str,
        nodes: Vec<NodeId>,
        vacant: Vec<&Place>,
    ) -> Vec<Group> {
        let mut members = BTreeMap::<(bool, Option<&str>), (Vec<NodeId>, Vec<&Place>)>::new();
        for node in nodes {
            let value =
                self.picture.cluster.nodes[node].node.labels.get(key).map(|value| value.as_str());
            members.entry((value.is_none(), value)).or_default().0.push(node);
        }
        for place in vacant {
            let value = place.value_of(key);
            if value.is_some()
                || self.keys[outer.0.len()..].iter().any(|inner| place.value_of(inner).is_some())
            {
                members.entry((value.is_none(), value)).or_default().1.push(place);
            }
        }
        members
            .into_iter()
            .map(|((_, value), (nodes, vacant))| {
                self.group(outer.within(key, value), nodes, vacant)
            })
            .collect()
    }
}
