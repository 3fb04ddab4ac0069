//! Renames a node or a place, with all in the scenario that names it.

use super::arrange::{relabel_with_twins, set_name};
use super::layout::{Layout, is_in, items_name};
use super::{EditResult, Item, rearrange};
use crate::kubectl;
use crate::manifest::replace::{Word, replace_words};
use crate::model::{keys, names};
use crate::simulation::Scenario;

pub fn rename(scenario: &mut Scenario, item: &Item, name: &str) -> EditResult {
    let (mut old, mut label_keys) = (String::new(), Vec::new());
    let announcement = rearrange(scenario, |layout| {
        old = match item {
            Item::Node(name) => name.clone(),
            Item::Group(place) => {
                place.0.last().and_then(|it| it.value.clone()).unwrap_or_default()
            }
        };
        let keys_with_old = |layout: &Layout| -> Vec<_> {
            let pairs = layout.members().flat_map(|labels| labels.to_pairs());
            pairs.filter(|(_, value)| *value == old).map(|(key, _)| key).collect()
        };
        label_keys = keys_with_old(layout);
        let announcement = layout.rename(item, name)?;
        // Where other nodes keep the old value, as a rack of that name in another zone, it still selects them.
        let left = keys_with_old(layout);
        label_keys.retain(|key| !left.contains(key));
        Ok(announcement)
    })?;
    let is_node = matches!(item, Item::Node(_));
    let in_manifests = |text: &str| {
        let names_it = |word: &Word| {
            let names_node = ["nodeName", "metadata.name"].iter().any(|key| word.is_under(key))
                || word.kind == "Node" && word.path == ["metadata", "name"];
            is_node && names_node || label_keys.iter().any(|key| word.is_under(key))
        };
        match text.contains(&old) {
            true => replace_words(text, &mut |word| {
                (word.text == old && names_it(&word)).then(|| name.into())
            }),
            false => text.into(),
        }
    };
    scenario.manifests = in_manifests(&scenario.manifests).into();
    for command in &mut scenario.commands {
        let (head, manifests, end) = kubectl::split_at_manifests(command);
        let head = kubectl::replace_arguments(head, &mut |before, word| {
            let (kind, own) = word.split_at(word.rfind('/').map_or(0, |at| at + 1));
            let is_selected = label_keys.iter().any(|key| before.contains(key.as_str()));
            let is_named =
                is_node && (kind.starts_with("no") || kind.is_empty() && takes_node(before));
            (own == old && (is_selected || is_named)).then(|| [kind, name].concat())
        });
        *command = [&head, &in_manifests(manifests), end].concat();
    }
    Ok(announcement)
}

/// Whether a bare word after this start of a command is a node's name.
fn takes_node(before: &str) -> bool {
    const WORDS: [&str; 9] =
        ["node", "nodes", "no", "cordon", "uncordon", "drain", "fail", "recover", "spec.nodeName"];
    before.split([' ', '=']).any(|word| WORDS.contains(&word))
}

impl Layout {
    fn rename(&mut self, item: &Item, name: &str) -> EditResult {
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
                self.relabel(item, |labels| relabel_with_twins(labels, &own.key, Some(name)))?;
            }
        }
        Ok(format!("Renamed {} to {name}.", items_name(std::slice::from_ref(item))))
    }
}
