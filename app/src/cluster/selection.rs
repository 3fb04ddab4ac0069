//! The nodes and groups that the inspector works on.

use leptos::prelude::*;
use skewlab::playground::{Group, Item, Place};

use super::drag_payload::DragPayload;
use crate::state::Viewpoint;

#[derive(Clone, Copy)]
pub struct Selection {
    pub items: RwSignal<Vec<Item>>,
    /// Clicks add to the selection, as with Shift, which a touch screen lacks.
    pub adding: RwSignal<bool>,
}

impl Selection {
    pub fn new() -> Self {
        let selection = Self { items: RwSignal::default(), adding: RwSignal::new(false) };
        let frame = expect_context::<Viewpoint>().frame;
        Effect::new(move || {
            let frame = frame.read();
            selection.items.maybe_update(|items| {
                let before = items.len();
                items.retain(|item| holds(&frame.root, item));
                items.len() != before
            });
        });
        selection
    }

    pub fn has(self, item: &Item) -> bool {
        self.items.read().contains(item)
    }

    pub fn click(self, item: Item, with_modifier: bool) {
        let adding = with_modifier || self.adding.get_untracked();
        self.items.update(|items| match items.iter().position(|other| *other == item) {
            Some(at) if adding || items.len() == 1 => _ = items.remove(at),
            None if adding => items.push(item),
            _ => *items = vec![item],
        });
    }

    pub fn clear(self) {
        self.items.set(Vec::new());
        self.adding.set(false);
    }

    /// Taking one of several selected items takes them all.
    pub fn payload(self, item: &Item, parent: &Place) -> DragPayload {
        let items = self.items.get_untracked();
        if items.len() > 1 && items.contains(item) {
            DragPayload::Items { items, parent: None }
        } else {
            DragPayload::Items { items: vec![item.clone()], parent: Some(parent.clone()) }
        }
    }
}

fn holds(group: &Group, item: &Item) -> bool {
    match item {
        Item::Node(name) => {
            group.nodes.iter().any(|node| node.name == *name)
                || group.groups.iter().any(|inner| holds(inner, item))
        }
        Item::Group(place) => find_group(group, place).is_some(),
    }
}

pub fn find_group<'a>(group: &'a Group, place: &Place) -> Option<&'a Group> {
    if group.place == *place {
        return Some(group);
    }
    group.groups.iter().find_map(|inner| find_group(inner, place))
}
