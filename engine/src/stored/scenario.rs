//! A scenario as a map, in format 1.

use super::Read;
use super::fields::{Fields, if_any, invalid, list, map, number, text, texts};
use crate::manifest::{Entry, Tree, Value};
use crate::model::Span;
use crate::simulation::{
    Assume, AssumedKind, ClusterSource, Pin, Place, PlaceLabel, Recipe, Scenario, Timing,
};

pub(super) const KEYS: [&str; 9] =
    ["manifests", "cluster", "nodes", "commands", "seed", "pins", "vacant", "timing", "assume"];

const SEED: u64 = 1;
const TIMING: Timing = Timing { start_min_ms: 1000, start_max_ms: 3000, stop_ms: 1000 };
const ASSUME: Assume = Assume { kind: AssumedKind::Deployment, replicas: None };

/// What a map without any key means, whatever the defaults of a new scenario become.
pub fn blank() -> Scenario {
    Scenario { seed: SEED, timing: TIMING, assume: ASSUME, ..Scenario::new("") }
}

/// Each key that `tree` has replaces that part of `base`.
pub fn read_scenario(tree: &Tree, base: Scenario) -> Read<Scenario> {
    lay_over(Fields::of(tree, &KEYS)?, base)
}

pub(super) fn lay_over(fields: Fields, base: Scenario) -> Read<Scenario> {
    let cluster = match (fields.text("cluster")?, fields.text("nodes")?) {
        (Some(_), Some(_)) => return Err(fields.must_be("cluster", "left out beside nodes")),
        (Some(name), None) => ClusterSource::named(name),
        (None, Some(nodes)) => ClusterSource::Nodes(nodes.into()),
        (None, None) => base.cluster,
    };
    Ok(Scenario {
        manifests: fields.text("manifests")?.map_or(base.manifests, Into::into),
        cluster,
        vacant: read_places(fields, "vacant")?.unwrap_or(base.vacant),
        pins: match fields.list("pins")? {
            Some(pins) => pins.iter().map(read_pin).collect::<Result<_, _>>()?,
            None => base.pins,
        },
        commands: fields.texts("commands")?.unwrap_or(base.commands),
        seed: fields.number_up_to("seed", u64::MAX)?.unwrap_or(base.seed),
        timing: fields.0.get("timing").map_or(Ok(base.timing), read_timing)?,
        assume: fields.0.get("assume").map_or(Ok(base.assume), read_assume)?,
    })
}

fn read_pin(tree: &Tree) -> Read<Pin> {
    let fields = Fields::of(tree, &["pod", "node"])?;
    let given = |key| fields.text(key)?.ok_or_else(|| fields.must_be(key, "given"));
    Ok(Pin { pod: given("pod")?.into(), node: given("node")?.into() })
}

fn read_timing(tree: &Tree) -> Read<Timing> {
    let fields = Fields::of(tree, &["startMinMs", "startMaxMs", "stopMs"])?;
    Ok(Timing {
        start_min_ms: fields.number("startMinMs")?.unwrap_or(TIMING.start_min_ms),
        start_max_ms: fields.number("startMaxMs")?.unwrap_or(TIMING.start_max_ms),
        stop_ms: fields.number("stopMs")?.unwrap_or(TIMING.stop_ms),
    })
}

fn read_assume(tree: &Tree) -> Read<Assume> {
    let fields = Fields::of(tree, &["kind", "replicas"])?;
    let kind = match fields.text("kind")? {
        None | Some("Deployment") => AssumedKind::Deployment,
        Some("StatefulSet") => AssumedKind::StatefulSet,
        Some(_) => return Err(fields.must_be("kind", "Deployment or StatefulSet")),
    };
    Ok(Assume { kind, replicas: fields.number("replicas")? })
}

/// A place is a map of labels, outermost first. Null stands for the nodes that lack the key.
pub(super) fn read_place(tree: &Tree) -> Read<Place> {
    let label = |entry: &Entry| PlaceLabel {
        key: entry.key.to_string(),
        value: entry.tree.as_str().map(Into::into),
    };
    let is_label = |entry: &Entry| entry.tree.is_null() || entry.tree.as_str().is_some();
    if !tree.is_map() || !tree.entries().iter().all(is_label) {
        return Err(invalid("A group of nodes must be a map of labels.".into(), tree.span));
    }
    Ok(Place(tree.entries().iter().map(label).collect()))
}

pub(super) fn read_places(fields: Fields, key: &str) -> Read<Option<Vec<Place>>> {
    fields.list(key)?.map(|places| places.iter().map(read_place).collect()).transpose()
}

pub(super) fn place_tree(place: &Place) -> Tree {
    let null = || Tree { value: Value::Null, span: Span::default() };
    let value = |label: &PlaceLabel| Some(label.value.as_deref().map_or_else(null, text));
    map(place.0.iter().map(|label| (label.key.as_str(), value(label))).collect())
}

pub(super) fn places_tree(places: &[Place]) -> Option<Tree> {
    if_any(list(places.iter().map(place_tree).collect()))
}

/// Leaves out all that is as in `blank`.
pub fn scenario_tree(scenario: &Scenario) -> Tree {
    let Scenario { manifests, cluster, vacant, pins, commands, seed, timing, assume } = scenario;
    let (named, nodes) = match cluster {
        ClusterSource::Unchosen => (None, None),
        ClusterSource::Preset(name) => (Some(text(name)), None),
        ClusterSource::Generated(Recipe { zones, racks_per_zone, nodes_per_rack }) => {
            (Some(text(&format!("{zones}x{racks_per_zone}x{nodes_per_rack}"))), None)
        }
        ClusterSource::Nodes(nodes) => (None, Some(text(nodes))),
    };
    let pin = |pin: &Pin| map(vec![("pod", Some(text(&pin.pod))), ("node", Some(text(&pin.node)))]);
    let unusual = |ms: u32, usual| (ms != usual).then(|| number(ms.into()));
    let timing = map(vec![
        ("startMinMs", unusual(timing.start_min_ms, TIMING.start_min_ms)),
        ("startMaxMs", unusual(timing.start_max_ms, TIMING.start_max_ms)),
        ("stopMs", unusual(timing.stop_ms, TIMING.stop_ms)),
    ]);
    let assume = map(vec![
        ("kind", (assume.kind == AssumedKind::StatefulSet).then(|| text("StatefulSet"))),
        ("replicas", assume.replicas.map(|count| number(count.into()))),
    ]);
    map(vec![
        ("cluster", named),
        ("seed", (*seed != SEED).then(|| number(*seed))),
        ("timing", if_any(timing)),
        ("assume", if_any(assume)),
        ("manifests", Some(text(manifests))),
        ("commands", if_any(texts(commands))),
        ("pins", if_any(list(pins.iter().map(pin).collect()))),
        ("vacant", places_tree(vacant)),
        ("nodes", nodes),
    ])
}
