//! Gives a cluster the labels and resources that the manifests need, and keeps its shape.

use std::collections::{BTreeMap, BTreeSet};

use super::EditResult;
use super::layout::Layout;
use crate::manifest::replace::replace_words;
use crate::model::{Labels, Text, amount_text, is_extended, keys, names, words};
use crate::simulation::needs::{FITTED_COMMENT, Need};
use crate::simulation::{Input, Scenario};

/// As many as a node has GPUs.
const DEVICES_PER_NODE: i64 = 8;
const PODS_PER_NODE: i64 = 110;

/// The label that a key is evidently another name for.
fn standard_twin(key: &str) -> Option<&'static str> {
    let last = keys::level(key).to_ascii_lowercase();
    match last.as_str() {
        _ if last.contains("region") => Some(keys::REGION),
        _ if last.contains("zone") || last == "az" || last == "datacenter" => Some(keys::ZONE),
        _ if last.contains("rack") => Some(keys::RACK),
        "host" | "hostname" | "node" | "nodename" | "node-name" | "instance" | "machine" => {
            Some(keys::HOSTNAME)
        }
        _ => None,
    }
}

pub fn correct_keys(scenario: &mut Scenario) -> EditResult {
    let corrections = Input::read(&mut scenario.clone()).corrections;
    let corrected = replace_words(&scenario.manifests, &mut |word| {
        let names_key = word.is_key || word.is_under("topologyKey") || word.is_under("key");
        corrections.get(word.text).filter(|_| names_key).cloned()
    });
    if corrected == *scenario.manifests {
        return Err("No key could be corrected. Change it in the text.".into());
    }
    scenario.manifests = corrected.into();
    Ok(format!("Corrected to {}.", words::list(corrections.values())))
}

impl Layout {
    pub fn fit(&mut self, needs: &[Need]) -> EditResult {
        if needs.is_empty() {
            return Err("The nodes already have all that the manifests need.".into());
        }
        let mut wanted = BTreeMap::<&Text, Vec<&Text>>::default();
        for need in needs {
            match need {
                Need::Key(key) => self.add_key(key),
                Need::Label(key, values) => wanted.entry(key).or_default().extend(values),
                Need::Resource(name, amount) => {
                    let room = if is_extended(name) {
                        DEVICES_PER_NODE.max(*amount)
                    } else {
                        amount.saturating_mul(PODS_PER_NODE)
                    };
                    self.node_manifests.nodes.iter_mut().for_each(|node| {
                        node.set_allocatable(name, Some(&amount_text(name, room)))
                    });
                }
            }
        }
        wanted.into_iter().for_each(|(key, values)| self.add_values(key, &values));
        let added = words::list(needs.iter().map(Need::name));
        let comment = format!("{FITTED_COMMENT}{}.", added.replace(char::is_control, " "));
        self.node_manifests.nodes.iter_mut().for_each(|node| node.add_comment(&comment));
        Ok(format!("Added {added} to the nodes."))
    }

    fn label_each(&mut self, key: &Text, value: impl Fn(usize, &Labels) -> Option<Text>) {
        for (index, node) in self.node_manifests.nodes.iter_mut().enumerate() {
            let labels = node.labels();
            if let Some(value) = value(index, &labels) {
                node.relabel(&labels.with(key.clone(), value));
            }
        }
    }

    /// A key with no twin on the nodes gets three values.
    fn add_key(&mut self, key: &Text) {
        let twin = standard_twin(key)
            .filter(|twin| self.node_manifests.nodes.iter().any(|node| node.labels().has(twin)));
        let level = names::slug(keys::level(key)).unwrap_or_else(|| "domain".into());
        self.label_each(key, |index, labels| match twin {
            Some(twin) => labels.get(twin).cloned(),
            None => Some(format!("{level}-{}", ["a", "b", "c"][index % 3]).into()),
        });
    }

    /// Where the nodes already form domains of this kind, those are renamed, so that they stay apart.
    fn add_values(&mut self, key: &Text, values: &[&Text]) {
        let model = standard_twin(key).unwrap_or(key).to_owned();
        let domains: BTreeSet<_> = self
            .node_manifests
            .nodes
            .iter()
            .filter_map(|node| node.labels().get(&model).cloned())
            .collect();
        let renamed: BTreeMap<_, _> = domains.iter().zip(values).collect();
        self.label_each(key, |index, labels| match domains.len() {
            0 | 1 => Some(values[index % values.len()].clone()),
            _ => labels.get(&model).map(|old| renamed.get(old).map_or(old, |new| **new).clone()),
        });
    }
}
