//! Shows and changes the fields of single nodes.

use super::layout::{Layout, whereabouts};
use super::node_manifests::NodeText;
use super::{EditResult, NodeChange, NodeDetails};
use crate::manifest::Tree;
use crate::model::{Effect, Quantity, Taint, amount_text, keys, names, words};
use crate::simulation::{Replay, Run};

/// As they are at the start of the run.
pub fn inspect(run: &Run, names: &[String]) -> Vec<NodeDetails> {
    let cluster = Replay::at_step(run, 0).cluster;
    let details = |id| {
        let node: &crate::model::Node = &cluster.nodes[id].node;
        let amount = |name| amount_text(name, node.allocatable.get(name));
        // The cordon brings this taint with it, so it is not one to edit.
        let is_own = |taint: &&Taint| !node.unschedulable || taint.key != keys::UNSCHEDULABLE;
        NodeDetails {
            name: node.name.to_string(),
            labels: node.labels.to_pairs(),
            taints: node.taints.iter().filter(is_own).map(ToString::to_string).collect(),
            cordoned: node.unschedulable,
            cpu: amount(keys::CPU),
            memory: amount(keys::MEMORY),
            gpus: node.allocatable.get(keys::GPU).to_string(),
            pod_limit: node.allocatable.get(keys::PODS).to_string(),
        }
    };
    names.iter().filter_map(|name| cluster.node_named(name)).map(details).collect()
}

impl Layout {
    pub fn change_nodes(&mut self, names: &[String], change: &NodeChange) -> EditResult {
        let mut done = String::new();
        for name in names {
            let index = self.node_manifests.position(name)?;
            self.vacant.push(whereabouts(&self.node_manifests.nodes[index].labels(), None));
            done = change_node(&mut self.node_manifests.nodes[index], change)?;
        }
        if !matches!(change, NodeChange::Cordon(_)) {
            self.change_templates(names, |template| change_node(template, change))?;
        }
        Ok(format!("{done} {}.", words::list(names)))
    }
}

/// Returns the start of a sentence that ends in the node's name.
fn change_node(node: &mut NodeText, change: &NodeChange) -> EditResult {
    Ok(match change {
        NodeChange::SetLabel { key, value } => {
            let (key, value) = (key.trim(), value.trim());
            names::label_key(key).map_err(|why| format!("The key {key:?} is not valid: {why}."))?;
            names::label_value(value)
                .map_err(|why| format!("The value {value:?} is not valid: {why}."))?;
            node.relabel(&node.labels().with(key, value));
            format!("Set {key}={value} on")
        }
        NodeChange::RemoveLabel(key) => {
            node.edit().reach(&["metadata", "labels"]).remove(key);
            format!("Removed {key} from")
        }
        NodeChange::AddTaint(text) => {
            let taint = Taint::parse(text.trim()).map_err(|why| words::capitalised(&why) + ".")?;
            set_taint(node, &taint, true);
            format!("Put the taint {taint} on")
        }
        NodeChange::RemoveTaint(text) => {
            set_taint(node, &Taint::parse(text)?, false);
            format!("Removed the taint {text} from")
        }
        NodeChange::Cordon(cordoned) => {
            set_taint(node, &Taint::new(keys::UNSCHEDULABLE, Effect::NoSchedule), *cordoned);
            let spec = node.edit().reach(&["spec"]);
            spec.remove("unschedulable");
            if *cordoned {
                spec.set(&["unschedulable"], Tree::plain(true, spec.span));
            }
            if *cordoned { "Cordoned" } else { "Uncordoned" }.into()
        }
        NodeChange::Cpu(amount) => {
            set_amount(node, keys::CPU, amount.trim(), "a number of cores such as 64 or 3500m")?
        }
        NodeChange::Memory(amount) => {
            set_amount(node, keys::MEMORY, amount.trim(), "an amount such as 256Gi or 2Ti")?
        }
        NodeChange::Gpus(amount) => set_amount(node, keys::GPU, amount.trim(), "a whole number")?,
        NodeChange::PodLimit(amount) => {
            set_amount(node, keys::PODS, amount.trim(), "a whole number")?
        }
    })
}

fn set_taint(node: &mut NodeText, taint: &Taint, is_present: bool) {
    let is_other = |held: &&Tree| {
        held.str_at(&["key"]) != Some(&taint.key)
            || held.str_at(&["effect"]) != Some(taint.effect.name())
    };
    let mut taints: Vec<_> = node
        .tree()
        .dig(&["spec", "taints"])
        .map_or(&[][..], Tree::items)
        .iter()
        .filter(is_other)
        .cloned()
        .collect();
    let spec = node.edit().reach(&["spec"]);
    let fields =
        [("key", taint.key.as_str()), ("value", &taint.value), ("effect", taint.effect.name())];
    let written = fields
        .into_iter()
        .filter(|(_, text)| !text.is_empty())
        .map(|(field, text)| (field, Tree::text(text, spec.span)));
    taints.extend(is_present.then(|| Tree::map(written, spec.span)));
    spec.remove("taints");
    if !taints.is_empty() {
        spec.set(&["taints"], Tree::list(taints, spec.span));
    }
}

fn set_amount(node: &mut NodeText, resource: &str, text: &str, expected: &str) -> EditResult {
    let may_be_fraction = resource == keys::CPU || resource == keys::MEMORY;
    let amount = Quantity::parse(text)
        .ok()
        .filter(|amount| !amount.is_negative() && (amount.is_whole() || may_be_fraction));
    let amount = amount
        .ok_or_else(|| format!("{text:?} is not a valid quantity here. Write {expected}."))?;
    node.set_allocatable(
        resource,
        Some(text).filter(|_| resource != keys::GPU || amount.units() > 0),
    );
    Ok(format!("Set {resource} to {text} on"))
}
