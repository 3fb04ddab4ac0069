//! Nests nodes by their labels, and folds what is too large to draw.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::features::uses_racks;
use super::fleet::{empty_zones, fleet};
use super::picture::Picture;
use crate::cluster::NodeId;
use crate::model::keys;
use crate::simulation::{Place, PlaceLabel, Run};
use crate::view::{FrameRequest, Group, Page};

const NODES_A_PAGE: usize = 24;
const GROUPS_A_PAGE: usize = 60;
const MOST_LEVELS: usize = 6;

/// The keys that the manifests spread over. If those are only places, zones are drawn too, and racks
/// where they matter.
pub fn default_keys(run: &Run, plain: bool) -> Vec<String> {
    let cluster = run.cluster();
    let values_of = |key: &str| {
        let vacant = run
            .scenario
            .vacant
            .iter()
            .flat_map(|place| &place.0)
            .filter(|label| label.key == key)
            .filter_map(|label| label.value.as_deref());
        let possible = cluster.fleet.zones.values().flatten().filter(|_| key == keys::ZONE);
        cluster
            .nodes
            .iter()
            .filter_map(|(_, live)| live.node.labels.get(key))
            .chain(possible)
            .map(|value| value.as_str())
            .chain(vacant)
            .collect::<BTreeSet<_>>()
            .len()
    };
    let classes = cluster
        .classes
        .iter()
        .map(|(_, live)| &live.class)
        .filter(|class| !cluster.workloads[class.workload].spec.kind.is_one_per_node());
    let spread: BTreeSet<&str> = classes
        .flat_map(|class| {
            let packed = class.spec.topology_request.as_ref().and_then(|own| own.level());
            class.spec.spread.iter().map(|constraint| &constraint.key).chain(packed)
        })
        .map(|key| key.as_str())
        .collect();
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
                chosen.contains(key)
                    || match *key {
                        keys::REGION => values_of(key) > 1,
                        keys::RACK => values_of(key) > 0 && uses_racks(run, plain),
                        _ => values_of(key) > 0,
                    }
            })
            .collect();
    } else {
        chosen.sort_by_cached_key(|key| values_of(key));
        chosen.truncate(3);
    }
    chosen.into_iter().map(str::to_owned).collect()
}

type Members<'a> = BTreeMap<(bool, Option<&'a str>), (Vec<NodeId>, Vec<&'a Place>)>;

struct Builder<'a> {
    picture: &'a Picture<'a>,
    keys: &'a [String],
    request: &'a FrameRequest,
}

pub fn root(picture: &Picture, keys: &[String], vacant: &[Place], request: &FrameRequest) -> Group {
    let nodes = picture.cluster.live_and_arriving_nodes().map(|(id, _)| id).collect();
    let possible = empty_zones(picture.cluster);
    let builder = Builder { picture, keys: &keys[..keys.len().min(MOST_LEVELS)], request };
    Group {
        title: "cluster".into(),
        ..builder.group(Place::default(), nodes, vacant.iter().chain(&possible).collect())
    }
}

impl<'a> Builder<'a> {
    fn group(&self, place: Place, nodes: Vec<NodeId>, vacant: Vec<&'a Place>) -> Group {
        let cluster = self.picture.cluster;
        let mut group = Group {
            selector: place.selector(),
            node_count: nodes.iter().filter(|node| cluster.nodes[**node].exists).count() as u32,
            fleet: fleet(cluster, &place, &nodes),
            failed_nodes: nodes.iter().filter(|node| cluster.nodes[**node].down).count() as u32,
            pod_count: nodes.iter().map(|node| cluster.nodes[*node].pods.len() as u32).sum(),
            folded: self.picture.is_large
                && !place.0.is_empty()
                && !nodes.is_empty()
                && !self.request.unfolded.contains(&place),
            ..Group::default()
        };
        if let Some(PlaceLabel { key, value }) = place.0.last() {
            group.level = keys::level(key).into();
            group.title = value.clone().unwrap_or_else(|| format!("no {} label", group.level));
            let constraint_tables =
                self.picture.constraints.iter().filter(|table| table.constraint.spec.key == *key);
            let registered = nodes.iter().find(|node| cluster.nodes[**node].exists);
            group.domains =
                constraint_tables.filter_map(|table| table.domain_at(*registered?)).collect();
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
        let focus = self.picture.focus_node().filter(|node| nodes.contains(node));
        let heat = |nodes: &[NodeId]| {
            nodes.iter().map(|node| self.picture.heat(*node)).collect::<Vec<_>>()
        };
        let drawn: Vec<NodeId> = match self.keys.get(place.0.len()) {
            Some(key) if group.folded => {
                let members = self.members(&place, key, nodes, Vec::new()).into_values();
                group.heat = heat(&members.flat_map(|(nodes, _)| nodes).collect::<Vec<_>>());
                focus.into_iter().collect()
            }
            Some(key) => {
                let members = self.members(&place, key, nodes, vacant);
                let shown;
                (shown, group.page) = self.page(&place, members.len(), GROUPS_A_PAGE);
                let subgroup = |((_, value), (nodes, vacant))| {
                    self.group(place.within(key, value), nodes, vacant)
                };
                group.groups =
                    members.into_iter().take(shown.end).skip(shown.start).map(subgroup).collect();
                Vec::new()
            }
            None => {
                let mut shown = 0..0;
                if !group.folded {
                    group.pod_groups = self.picture.gpus.groups_on(&nodes);
                    (shown, group.page) = self.page(&place, nodes.len(), NODES_A_PAGE);
                }
                if shown.len() < nodes.len() {
                    group.heat = heat(&nodes);
                }
                let shown = &nodes[shown];
                focus.filter(|node| !shown.contains(node)).iter().chain(shown).copied().collect()
            }
        };
        group.nodes = drawn.into_iter().map(|node| self.picture.node(node)).collect();
        Group { place, ..group }
    }

    /// Which of a group's `total` members are drawn.
    fn page(&self, place: &Place, total: usize, size: usize) -> (Range<usize>, Option<Page>) {
        if !self.picture.is_large || total <= size {
            return (0..total, None);
        }
        let asked = self.request.pages.iter().find(|(other, _)| other == place);
        let number = asked.map_or(0, |(_, number)| *number as usize).min((total - 1) / size);
        let shown = number * size..total.min((number + 1) * size);
        let [number, start, end, total] =
            [number, shown.start, shown.end, total].map(|it| it as u32);
        (shown, Some(Page { number, start, end, total }))
    }

    /// The nodes and vacant places by their value of `key`: in name order, with those that lack it last.
    fn members(
        &self,
        outer: &Place,
        key: &str,
        nodes: Vec<NodeId>,
        vacant: Vec<&'a Place>,
    ) -> Members<'a> {
        let mut members = Members::default();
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
    }
}
