//! Sizes for the SVG. Boxes are only ever stacked or set side by side, so none can overlap.

use super::{Card, Row, Subgraph};

pub const TITLE_SIZE: u32 = 13;
pub const DETAIL_SIZE: u32 = 11;
pub const LINE: u32 = 17;
pub const PAD: u32 = 12;
pub const GAP: u32 = 10;
pub const CARD_PAD: u32 = 7;
pub const ARROW: u32 = 34;
const MOST_COLUMNS: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

/// A generous guess, since the reader's fonts are unknown.
pub fn text_width(text: &str, size: u32, bold: bool) -> u32 {
    let hundredths = |letter: char| match letter {
        'i' | 'l' | 'j' | '.' | ',' | ':' | '\'' | '|' | ' ' => 34,
        'f' | 't' | 'r' | '-' | '/' | '(' | ')' | '[' | ']' => 43,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 100,
        'a'..='z' | '0'..='9' => 64,
        _ if letter.is_ascii() => 84,
        _ => 110,
    };
    text.chars().map(hundredths).sum::<u32>() * size * if bold { 112 } else { 100 } / 10_000 + 1
}

/// Of the text alone.
pub fn label_size(card: &Card) -> Size {
    let details = card.details.iter().map(|detail| text_width(detail, DETAIL_SIZE, false));
    Size {
        width: details.fold(text_width(&card.title, TITLE_SIZE, true), u32::max),
        height: LINE * (1 + card.details.len() as u32),
    }
}

pub fn card_size(card: &Card) -> Size {
    let label = label_size(card);
    Size { width: label.width + 2 * PAD, height: label.height + 2 * CARD_PAD }
}

pub fn stacked(sizes: impl IntoIterator<Item = Size>) -> Size {
    let add = |all: Size, next: Size| Size {
        width: all.width.max(next.width),
        height: all.height + GAP + next.height,
    };
    sizes.into_iter().reduce(add).unwrap_or_default()
}

/// The widths of a subgraph's column of nodes and its column of pods.
pub fn columns(rows: &[Row]) -> (u32, u32) {
    let widest = |cards: &mut dyn Iterator<Item = &Card>| {
        cards.map(|card| card_size(card).width).max().unwrap_or(0)
    };
    (
        widest(&mut rows.iter().flat_map(|row| &row.node)),
        widest(&mut rows.iter().flat_map(|row| &row.pods)),
    )
}

pub fn row_height(row: &Row) -> u32 {
    stacked(row.pods.iter().map(card_size))
        .height
        .max(row.node.as_ref().map_or(0, |node| card_size(node).height))
}

/// The cluster's own subgraphs stand side by side, and deeper ones under one another.
pub fn shelves(subgraph: &Subgraph, depth: u32) -> std::slice::Chunks<'_, Subgraph> {
    let count = subgraph.subgraphs.len();
    subgraph.subgraphs.chunks(if depth == 0 {
        count.div_ceil(count.div_ceil(MOST_COLUMNS).max(1)).max(1)
    } else {
        1
    })
}

pub fn shelf_size(shelf: &[Subgraph], depth: u32) -> Size {
    let add = |all: Size, next: Size| Size {
        width: all.width + GAP + next.width,
        height: all.height.max(next.height),
    };
    shelf.iter().map(|inner| subgraph_size(inner, depth)).reduce(add).unwrap_or_default()
}

pub fn subgraph_size(subgraph: &Subgraph, depth: u32) -> Size {
    let (nodes, pods) = columns(&subgraph.rows);
    let width = nodes + pods + if nodes > 0 && pods > 0 { ARROW } else { 0 };
    let rows = subgraph.rows.iter().map(|row| Size { width, height: row_height(row) });
    let inner = shelves(subgraph, depth).map(|shelf| shelf_size(shelf, depth + 1));
    let content = stacked([label_size(&subgraph.label)].into_iter().chain(inner).chain(rows));
    Size { width: content.width + 2 * PAD, height: content.height + 2 * PAD }
}
