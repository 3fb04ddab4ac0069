//! Free names for new nodes, racks and zones.

use std::collections::BTreeSet;

use super::layout::Layout;
use crate::model::{Labels, keys, names};
use crate::simulation::presets::zone_letters;

/// The names in use, and those handed out since.
pub struct Names(BTreeSet<String>);

/// What sets a place apart: "a1" of "rack-a1".
fn tail(name: &str) -> String {
    names::slug(name.rsplit('-').next().unwrap_or_default()).unwrap_or_default()
}

impl Names {
    pub fn of(layout: &Layout) -> Self {
        let values = layout.members().flat_map(|labels| labels.to_pairs()).map(|(_, value)| value);
        Self(
            values
                .chain(layout.node_manifests.nodes.iter().map(|node| node.name().to_owned()))
                .collect(),
        )
    }

    fn first_free(&mut self, candidate: impl Fn(u32) -> String) -> String {
        let name = (1..).map(candidate).find(|name| !self.0.contains(name)).unwrap_or_default();
        self.0.insert(name.clone());
        name
    }

    /// For a place of this key, within the places that `around` names.
    pub fn place(&mut self, key: &str, around: &Labels) -> String {
        let zone = around.get(keys::ZONE).map(|zone| tail(zone)).unwrap_or_default();
        match key {
            keys::ZONE => self.first_free(|number| format!("zone-{}", zone_letters(number - 1))),
            keys::RACK => self.first_free(|number| format!("rack-{zone}{number}")),
            _ => self.first_free(|number| {
                format!(
                    "{}-{number}",
                    names::slug(keys::level(key)).unwrap_or_else(|| "group".into())
                )
            }),
        }
    }

    pub fn node(&mut self, has_gpus: bool, labels: &Labels) -> String {
        let kind = if has_gpus { "gpu" } else { "cpu" };
        match labels
            .get(keys::RACK)
            .or(labels.get(keys::ZONE))
            .map(|place| tail(place))
            .filter(|tail| !tail.is_empty())
        {
            Some(place) => self.first_free(|number| {
                if number == 1 {
                    format!("{kind}-{place}")
                } else {
                    format!("{kind}-{place}-{number}")
                }
            }),
            None => self.first_free(|number| format!("{kind}-{number}")),
        }
    }
}
