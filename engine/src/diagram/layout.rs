//! Places a flowchart's boxes for the SVG. They are only ever nested or set in rows, so none overlap.

use super::{Card, Subgraph};

pub const TITLE_SIZE: u32 = 13;
pub const DETAIL_SIZE: u32 = 12;
pub const LINE: u32 = 17;
pub const PAD: u32 = 8;
pub const GAP: u32 = 6;
/// Between a title and the detail beside it.
const SPACE: u32 = 8;
const POD_PAD: u32 = 3;
/// Puts a pod's text on the line of its node's title.
const BESIDE_PAD: u32 = GAP - POD_PAD;
const MOST_COLUMNS: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Group,
    Node,
    Pod,
}

/// What to draw: a labelled box with boxes inside it.
pub struct Block<'a> {
    role: Role,
    label: &'a Card,
    blocks: Vec<Block<'a>>,
    pods: Vec<&'a Card>,
}

/// A box with its size, at `x` and `y` within the box around it.
pub struct Placed<'a> {
    pub role: Role,
    pub label: &'a Card,
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    /// The first detail stands beside the title, and not under it.
    pub is_inline: bool,
    pub inner: Vec<Placed<'a>>,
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

impl Role {
    pub fn title_size(self) -> u32 {
        if self == Self::Group { TITLE_SIZE } else { DETAIL_SIZE }
    }

    /// Above the label and below the content.
    pub fn padding(self) -> u32 {
        if self == Self::Pod { POD_PAD } else { GAP }
    }

    /// The width of a box that holds only `label`, with a line for each of its parts.
    fn width_for(self, label: &Card) -> u32 {
        let details = label.details.iter().map(|detail| text_width(detail, DETAIL_SIZE, false));
        details.fold(text_width(&label.title, self.title_size(), true), u32::max) + 2 * PAD
    }

    fn inline_width_for(self, label: &Card) -> u32 {
        let first = label.details.first().map(|it| SPACE + text_width(it, DETAIL_SIZE, false));
        let line = text_width(&label.title, self.title_size(), true) + first.unwrap_or(0);
        self.width_for(label).max(line + 2 * PAD)
    }
}

impl<'a> Placed<'a> {
    fn new(role: Role, label: &'a Card, width: u32) -> Self {
        let is_inline = !label.details.is_empty() && role.inline_width_for(label) <= width;
        let lines = 1 + label.details.len() as u32 - u32::from(is_inline);
        let height = LINE * lines + 2 * role.padding();
        Self { role, label, x: 0, y: 0, width, height, is_inline, inner: Vec::new() }
    }

    /// A box with nothing in it, as wide as its label needs.
    pub fn card(role: Role, label: &'a Card, most: u32) -> Self {
        let inline = role.inline_width_for(label);
        Self::new(role, label, if inline <= most { inline } else { role.width_for(label) })
    }
}

impl<'a> Block<'a> {
    pub fn of(subgraph: &'a Subgraph) -> Self {
        let mut blocks: Vec<_> = subgraph.subgraphs.iter().map(Self::of).collect();
        let mut pods = Vec::new();
        for row in &subgraph.rows {
            match &row.node {
                Some(label) => {
                    let pods = row.pods.iter().collect();
                    blocks.push(Self { role: Role::Node, label, blocks: Vec::new(), pods });
                }
                None => pods.extend(&row.pods),
            }
        }
        Self { role: Role::Group, label: &subgraph.label, blocks, pods }
    }

    pub fn least_width(&self) -> u32 {
        let pods = self.pods.iter().map(|pod| Role::Pod.width_for(pod));
        let content = pods.fold(self.widest_block(), u32::max);
        self.role.width_for(self.label).max(content + 2 * PAD)
    }

    fn widest_block(&self) -> u32 {
        self.blocks.iter().map(Self::least_width).max().unwrap_or(0)
    }

    /// The width at which its groups stand side by side, as the counts in "2-1-1" do.
    pub fn side_by_side_width(&self) -> u32 {
        let count = self.blocks.iter().filter(|block| block.role == Role::Group).count();
        let columns = count.div_ceil(count.div_ceil(MOST_COLUMNS).max(1)).max(1) as u32;
        self.least_width().max(columns * (self.widest_block() + GAP) - GAP + 2 * PAD)
    }

    /// `width` is at least `least_width`.
    pub fn place(&self, width: u32) -> Placed<'a> {
        let mut placed = Placed::new(self.role, self.label, width);
        if let Some(pods) = self.pods_beside_title(width) {
            let height = LINE + 2 * POD_PAD + 2 * BESIDE_PAD;
            return Placed { height, inner: pods, ..placed };
        }
        let room = width - 2 * PAD;
        let most = ((room + GAP) / (self.widest_block() + GAP)) as usize;
        let grids = (1..=most.min(self.blocks.len())).rev().map(|columns| self.grid(columns, room));
        let lowest =
            grids.min_by_key(|rows| rows.iter().map(|row| row[0].height + GAP).sum::<u32>());
        for row in lowest.into_iter().flatten().chain(self.pod_rows(room)) {
            let (mut x, y) = (PAD, placed.height - 2);
            placed.height = y + row.iter().map(|it| it.height).max().unwrap_or(0) + PAD;
            for inner in row {
                let next = x + inner.width + GAP;
                placed.inner.push(Placed { x, y, ..inner });
                x = next;
            }
        }
        placed
    }

    /// A node takes one line if all of it fits there.
    fn pods_beside_title(&self, width: u32) -> Option<Vec<Placed<'a>>> {
        let mut x = self.role.width_for(self.label);
        let beside = |pod: &&'a Card| {
            let pod = Placed { x, y: BESIDE_PAD, ..Placed::card(Role::Pod, pod, u32::MAX) };
            x += pod.width + GAP;
            (x <= width && pod.label.details.len() <= 1).then_some(pod)
        };
        let is_bare_node = self.role == Role::Node && self.label.details.is_empty();
        is_bare_node.then(|| self.pods.iter().map(beside).collect())?
    }

    /// Rows of equal boxes, as evenly filled as can be.
    fn grid(&self, columns: usize, room: u32) -> Vec<Vec<Placed<'a>>> {
        let columns = self.blocks.len().div_ceil(self.blocks.len().div_ceil(columns));
        let width = (room + GAP) / columns as u32 - GAP;
        let row = |blocks: &[Self]| {
            let row: Vec<_> = blocks.iter().map(|block| block.place(width)).collect();
            let height = row.iter().map(|it| it.height).max().unwrap_or(0);
            row.into_iter().map(|placed| Placed { height, ..placed }).collect()
        };
        self.blocks.chunks(columns).map(row).collect()
    }

    /// Pods wrap as words do.
    fn pod_rows(&self, room: u32) -> Vec<Vec<Placed<'a>>> {
        let (mut rows, mut used) = (Vec::<Vec<Placed>>::new(), 0);
        for pod in self.pods.iter().map(|pod| Placed::card(Role::Pod, pod, room)) {
            used += GAP + pod.width;
            match rows.last_mut().filter(|_| used <= room) {
                Some(row) => row.push(pod),
                None => {
                    used = pod.width;
                    rows.push(vec![pod]);
                }
            }
        }
        rows
    }
}
