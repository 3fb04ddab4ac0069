//! What can be dragged, and where it can be dropped.

use skewlab::playground::{Group, Item, Piece, Place, PodView};

use crate::widgets::count;

#[derive(Clone, PartialEq)]
pub enum DragPayload {
    New {
        piece: Piece,
        count: u32,
    },
    /// `parent` is known for a single item.
    Items {
        items: Vec<Item>,
        parent: Option<Place>,
    },
    Pod {
        pin_name: String,
        label: String,
        pinned: bool,
    },
}

#[derive(Clone, PartialEq)]
pub enum DropTarget {
    Group { place: Place, title: String, level: String, inner_level: Option<String> },
    Node(String),
    Bin,
}

impl DropTarget {
    pub fn group(group: &Group) -> Self {
        let whole = group.place.0.is_empty();
        Self::Group {
            place: group.place.clone(),
            title: if whole { "the cluster".into() } else { group.title.clone() },
            level: group.level.clone(),
            inner_level: group.groups.first().map(|inner| inner.level.clone()),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Group { title: name, .. } | Self::Node(name) => name,
            Self::Bin => "the bin",
        }
    }
}

impl DragPayload {
    pub fn pod(pod: &PodView) -> Option<Self> {
        let label = format!("pod {}", pod.badge);
        Some(Self::Pod { pin_name: pod.pin_name.clone()?, label, pinned: pod.pinned })
    }

    pub fn label(&self) -> String {
        match self {
            Self::New { piece, count: number } => count(*number, piece_name(*piece)),
            Self::Items { items, .. } => items_name(items),
            Self::Pod { label, .. } => label.clone(),
        }
    }

    pub fn verb(&self) -> &'static str {
        match self {
            Self::New { .. } => "Add",
            Self::Items { .. } => "Move",
            Self::Pod { .. } => "Pin",
        }
    }

    pub fn fits(&self, target: &DropTarget) -> bool {
        match (self, target) {
            (Self::New { piece, .. }, DropTarget::Group { place, level, inner_level, .. }) => {
                let whole = place.0.is_empty();
                match piece {
                    Piece::Zone => whole || level == "region",
                    Piece::Rack => {
                        level == "zone" || (whole && inner_level.as_deref() != Some("zone"))
                    }
                    Piece::H100Node | Piece::CpuNode => !whole || inner_level.is_none(),
                }
            }
            (Self::Items { items, parent }, DropTarget::Group { place, .. }) => {
                let already_there = parent.as_ref().is_some_and(|it| it.0.starts_with(&place.0));
                let nests = |item: &Item| match item {
                    Item::Node(_) => true,
                    Item::Group(own) => own.0.len() == place.0.len() + 1,
                };
                !place.0.is_empty() && !already_there && items.iter().all(nests)
            }
            (Self::Items { .. }, DropTarget::Bin) | (Self::Pod { .. }, DropTarget::Node(_)) => true,
            (Self::Pod { pinned, .. }, DropTarget::Bin) => *pinned,
            _ => false,
        }
    }
}

fn piece_name(piece: Piece) -> &'static str {
    match piece {
        Piece::Zone => "zone",
        Piece::Rack => "rack",
        Piece::H100Node => "H100 node",
        Piece::CpuNode => "CPU node",
    }
}

pub fn items_name(items: &[Item]) -> String {
    match items {
        [Item::Node(name)] => name.clone(),
        [Item::Group(place)] => {
            let value = place.0.last().and_then(|label| label.value.clone());
            value.unwrap_or_else(|| "the unlabelled nodes".into())
        }
        _ if items.iter().all(|item| matches!(item, Item::Node(_))) => {
            count(items.len() as u32, "node")
        }
        _ => count(items.len() as u32, "item"),
    }
}
