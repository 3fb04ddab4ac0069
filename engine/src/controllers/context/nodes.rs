//! Nodes change, fail, recover and are deleted.

use std::rc::Rc;

use super::{Context, Notification};
use crate::cluster::{Event, NodeId};
use crate::model::Node;

impl Context {
    pub fn set_node(&mut self, id: NodeId, node: Node) {
        let old = (id < self.cluster.nodes.next_id()).then(|| self.cluster.nodes[id].node.clone());
        self.emit(Event::NodeSet(id, Rc::new(node)));
        self.notify(Notification::NodeSet { node: id, old });
    }

    pub fn change_node(&mut self, id: NodeId, change: impl FnOnce(&mut Node)) {
        let mut node = (*self.cluster.nodes[id].node).clone();
        change(&mut node);
        self.set_node(id, node);
    }

    pub fn delete_node(&mut self, id: NodeId) {
        self.emit(Event::NodeDeleted(id));
        self.notify(Notification::NodeDeleted(id));
    }

    pub fn fail_node(&mut self, id: NodeId) {
        if !self.cluster.nodes[id].down {
            self.emit(Event::NodeDown(id, true));
            self.notify(Notification::NodeFailed(id));
        }
    }

    pub fn recover_node(&mut self, id: NodeId) {
        self.emit(Event::NodeDown(id, false));
        self.notify(Notification::NodeRecovered(id));
    }
}
