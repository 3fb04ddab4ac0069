//! What `apply` does with a Node.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::Checked;
use crate::cluster::Cluster;
use crate::controllers::{AppliedNodes, ControlPlane};
use crate::kubectl::{live, merge};
use crate::manifest::syntax;
use crate::model::{Code, Diagnostic, Diagnostics, Node, Source, Text};

pub struct NodeChange {
    node: Node,
    applied: Value,
}

/// The Nodes of a tidy text by name. The model cannot tell a field that is left out, which stays
/// as it is, from one that is cleared.
pub fn written(text: &str, nodes: &[Node]) -> BTreeMap<Text, Value> {
    let mut found = BTreeMap::new();
    if !nodes.is_empty() {
        syntax::read(text, Source::Manifests, &mut Diagnostics::default(), &mut |object, _| {
            let tree = object.tree;
            if let (Some("Node"), Some(name)) =
                (tree.str_at(&["kind"]), tree.str_at(&["metadata", "name"]))
            {
                found.insert(name.into(), serde_json::to_value(&tree).unwrap_or_default());
            }
        });
    }
    found
}

/// A node that exists keeps its capacity, so its manifest need not repeat that.
pub fn without_capacity_warnings(
    found: Diagnostics,
    nodes: &[Node],
    cluster: &Cluster,
) -> Diagnostics {
    let is_needless = |warning: &Diagnostic| {
        let is_about = |node: &&Node| warning.message.starts_with(&format!("Node {} ", node.name));
        warning.code == Code::NoCapacity
            && nodes
                .iter()
                .find(is_about)
                .is_some_and(|node| cluster.node_named(&node.name).is_some())
    };
    if !found.iter().any(is_needless) {
        return found;
    }
    let mut kept = Diagnostics::default();
    kept.extend(found.iter().filter(|own| !is_needless(own)).cloned());
    kept
}

impl NodeChange {
    pub fn of(
        new: &Node,
        written: &BTreeMap<Text, Value>,
        plane: &mut ControlPlane,
    ) -> Checked<Self> {
        let mut applied = live::node(new);
        let written = written.get(&new.name).unwrap_or(&Value::Null);
        for (key, value) in written["metadata"]["labels"].as_object().into_iter().flatten() {
            if value.is_null() {
                applied["metadata"]["labels"][key] = Value::Null;
            }
        }
        // Reading gives a cordoned node its taint, which must not replace those that it has.
        if !written.is_null() && written["spec"].get("taints").is_none() {
            merge::merge_patch(&mut applied, &json!({"spec": {"taints": null}}));
        }
        for (field, empty) in [("taints", json!([])), ("unschedulable", json!(false))] {
            if written["spec"].get(field).is_some() && applied["spec"].get(field).is_none() {
                applied["spec"][field] = empty;
            }
        }
        let Some(id) = plane.cluster().node_named(&new.name) else {
            return Ok(Self { node: new.clone(), applied });
        };
        let last = plane.call(|all: &mut AppliedNodes, _| all.0.get(&new.name).cloned());
        let old = &plane.cluster().nodes[id].node;
        let mut object = live::node(old);
        merge::three_way(&mut object, &live::parsed(&last.unwrap_or_default()), &applied);
        Ok(Self { node: live::changed_node(old, &object, plane.cluster())?.object, applied })
    }

    /// Returns kubectl's line.
    pub fn make(self, plane: &mut ControlPlane) -> String {
        let (Self { node, applied }, cluster) = (self, plane.cluster());
        let name = node.name.clone();
        let (id, done) = match cluster.node_named(&name) {
            Some(id) if *cluster.nodes[id].node == node => (id, "unchanged"),
            Some(id) => (id, "configured"),
            None => (cluster.nodes.next_id(), "created"),
        };
        plane.call(|all: &mut AppliedNodes, context| {
            all.0.insert(name.clone(), applied.to_string().into());
            context.set_node(id, node);
        });
        format!("node/{name} {done}")
    }
}
