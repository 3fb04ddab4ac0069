//! Finds the field that an unknown one was meant to be.

use std::collections::VecDeque;

use super::{AFFINITY, CONSTRAINT, NODE_AFFINITY, Struct, Type};
use crate::manifest::{Entry, Tree};
use crate::model::words;

/// Names shorter than this, such as `name` and `key`, fit too many places to be sure of one.
const SHORTEST_SURE_NAME: usize = 6;

pub struct FieldLocation {
    pub route: Vec<&'static str>,
    pub owner: &'static Struct,
    pub name: &'static str,
    pub kind: Type,
}

/// The nearest free field that fits, looking through nested objects.
pub fn home_of(unknown: &Entry, tree: &Tree, schema: &'static Struct) -> Option<FieldLocation> {
    let mut places = VecDeque::from([(Vec::new(), schema)]);
    while let Some((route, owner)) = places.pop_front().filter(|_| !unknown.tree.is_null()) {
        for (name, kind) in owner.fields.iter().copied() {
            let inner = [route.as_slice(), &[name]].concat();
            if is_meant(unknown, name, kind) && tree.dig(&inner).is_none_or(Tree::is_blank) {
                return Some(FieldLocation { route, owner, name, kind });
            }
            if let Type::Object(nested) = kind {
                places.push_back((inner, nested));
            }
        }
    }
    None
}

fn is_meant(Entry { key, tree, .. }: &Entry, name: &str, kind: Type) -> bool {
    let is_long = key.len() >= SHORTEST_SURE_NAME;
    let is_slip = name.len() > 12
        && name.len().abs_diff(key.len()) < 3
        && words::nearest(key, [name]).is_some();
    let is_shortened = is_long && name.starts_with(key.as_str());
    is_long && (key == name || is_slip)
        || (key == name || is_shortened) && has_fields_of(tree, kind)
}

/// Whether most of a value's keys are fields of this type, or slips for them.
fn has_fields_of(tree: &Tree, kind: Type) -> bool {
    match kind {
        Type::List(item) => has_fields_of(tree.items().first().unwrap_or(tree), *item),
        Type::Object(schema) => {
            let is_known = |entry: &&Entry| words::nearest(&entry.key, schema.names()).is_some();
            2 * tree.entries().iter().filter(is_known).count() > tree.entries().len()
        }
        _ => false,
    }
}

/// Whether a field, or one within it, looks like one that decides where pods go.
pub fn is_about_scheduling(entry: &Entry) -> bool {
    const OF_A_POD: [&str; 9] = [
        "topologySpreadConstraints",
        "affinity",
        "nodeSelector",
        "tolerations",
        "containers",
        "resources",
        "requests",
        "limits",
        "matchLabels",
    ];
    fn holds_any(tree: &Tree) -> bool {
        tree.entries().iter().any(is_about_scheduling) || tree.items().iter().any(holds_any)
    }
    let within = [&CONSTRAINT, &AFFINITY, &NODE_AFFINITY].into_iter().flat_map(Struct::names);
    let is_named = words::nearest(&entry.key, within.chain(OF_A_POD)).is_some();
    is_named && !entry.tree.is_blank() || holds_any(&entry.tree)
}
