//! Lays out and draws boxes, groups and nodes.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::FigureDetail;
use super::canvas::*;
use super::gpus::{LEAST_CELLS_WIDTH, Outline, draw_cells};
use super::legend::Legend;
use super::snapshot::{Condition, Pods, Snapshot, Tile, TileKind};
use crate::model::words;
use crate::view::Usage;

const PAD: i32 = 7;
const HEADER: i32 = 28;
const NAME_LINE: i32 = 17;
const WIDEST_NAME: i32 = 150;
const MOST_POD_ROWS: i32 = 4;
/// Room for the "+12" that stands for pods that are not drawn.
const REST_WIDTH: i32 = 30;
const TALLEST_CELL: i32 = 15;
const SHADES: u32 = 5;

/// The measures that all snapshots of a figure share, so that nothing jumps in an animation.
pub struct Tiles<'a> {
    pub detail: FigureDetail,
    legend: &'a Legend,
    most_pods: i32,
    /// Of a square in a heat map, with its gap.
    heat_pitch: i32,
    has_usage: bool,
    /// Groups of pods compete for GPUs, and every pod has some, so its cells stand for it.
    cells_are_pods: bool,
    /// Of the longest note at the foot of a node.
    note_width: i32,
}

impl<'a> Tiles<'a> {
    pub fn new(snapshots: &[Snapshot], legend: &'a Legend, detail: FigureDetail) -> Self {
        let roots = snapshots.iter().flat_map(roots);
        let all: Vec<_> = roots.flat_map(Tile::all).collect();
        let nodes = all.iter().filter(|tile| tile.kind == TileKind::Node);
        let drawn = nodes.clone().map(|node| node.pods.total);
        let most_pods =
            all.iter().flat_map(|tile| tile.heat.iter().flatten().copied()).chain(drawn);
        let node_count = snapshots.iter().map(|it| it.frame.root.node_count).max().unwrap_or(0);
        let has_cells = |node: &Tile| {
            let is_shown = |id: &str| node.cells.iter().any(|cell| cell.pod() == Some(id));
            node.pods.drawn.iter().all(|token| is_shown(&token.id))
        };
        let cells_are_pods = snapshots.iter().all(|it| it.frame.gpus.is_some())
            && nodes.clone().all(|node| has_cells(node));
        Self {
            detail,
            cells_are_pods,
            legend,
            most_pods: most_pods.max().unwrap_or(0).max(1) as i32,
            heat_pitch: match node_count {
                0..=300 => 16,
                301..=1200 => 9,
                _ => 5,
            },
            has_usage: detail == FigureDetail::Cards
                && !cells_are_pods
                && nodes.clone().any(|it| it.usage.is_some()),
            note_width: (nodes.filter_map(|node| node.note.as_ref()))
                .map(|note| SMALL.width(note).min(WIDEST_NAME))
                .max()
                .unwrap_or(0),
        }
    }

    /// What the shades mean, if any of these tiles is a heat map.
    pub fn heat_note(&self, tiles: &[Tile]) -> Option<String> {
        let mut all = tiles.iter().flat_map(Tile::all);
        all.any(|tile| self.is_heat_map(tile) && !tile.heat.is_empty()).then(|| {
            let most = words::count(self.most_pods, "pod");
            format!("A square is a node. The strongest shade is {most}, and red is down.")
        })
    }

    fn is_heat_map(&self, tile: &Tile) -> bool {
        match tile.children.first() {
            _ if tile.kind == TileKind::Node => self.detail == FigureDetail::Heat,
            Some(child) => self.detail == FigureDetail::Heat && child.kind == TileKind::Node,
            None => true,
        }
    }

    /// A pod's side, and that with the gap to the next.
    pub fn pod_size(&self) -> (i32, i32) {
        match self.detail {
            FigureDetail::Fit | FigureDetail::Cards => (26, 30),
            FigureDetail::Compact => (13, 16),
            FigureDetail::Dots | FigureDetail::Heat => (7, 10),
        }
    }

    fn has_names(&self) -> bool {
        matches!(self.detail, FigureDetail::Cards | FigureDetail::Compact)
    }

    fn node_pad(&self) -> i32 {
        if self.has_names() { PAD } else { 4 }
    }

    fn least_width(&self, tile: &Tile) -> i32 {
        if tile.kind != TileKind::Node {
            let title = TITLE.width(&tile.title).min(WIDEST_NAME) + SMALL.width("00 pods");
            let children = tile.children.iter().map(|child| self.least_width(child));
            // A box keeps the outermost groups side by side, so that boxes can be compared.
            let inner = match tile.kind {
                _ if self.is_heat_map(tile) => 0,
                TileKind::Box => children.take(4).map(|width| width + PAD).sum::<i32>() - PAD,
                _ => children.max().unwrap_or(0),
            };
            return (inner.max(title) + 2 * PAD).min(INNER_WIDTH);
        }
        let (side, pitch) = self.pod_size();
        let pods = match self.cells_are_pods {
            true => LEAST_CELLS_WIDTH,
            false => (self.most_pods.min(if self.has_names() { 2 } else { 5 }) - 1) * pitch + side,
        };
        let name = SMALL.width(host_name(&tile.title)).min(WIDEST_NAME).max(self.note_width);
        let usage = if self.has_usage { SMALL.width("0/0 GPU") } else { 0 };
        2 * self.node_pad() + if self.has_names() { pods.max(name).max(usage) } else { pods }
    }

    /// The tiles in rows of equal columns, from the origin.
    pub fn grid(&self, tiles: &[Tile], width: i32) -> Vec<Rect> {
        let is_dots = !self.has_names() && tiles.iter().all(|tile| tile.kind == TileKind::Node);
        let gap = if is_dots { 4 } else { PAD };
        let least = tiles.iter().map(|tile| self.least_width(tile)).max().unwrap_or(1);
        let fitting = ((width + gap) / (least + gap)).max(1) as usize;
        let columns = tiles.len().div_ceil(tiles.len().div_ceil(fitting).max(1)).max(1);
        let width = (width + gap) / columns as i32 - gap;
        let (mut areas, mut y) = (Vec::new(), 0);
        for row in tiles.chunks(columns) {
            let height = row.iter().map(|tile| self.height(tile, width)).max().unwrap_or(0);
            let area = |column| Rect { x: column * (width + gap), y, width, height };
            areas.extend((0..row.len() as i32).map(area));
            y += height + gap;
        }
        areas
    }

    fn pods_per_row(&self, width: i32) -> i32 {
        let (side, pitch) = self.pod_size();
        ((width - side) / pitch + 1).max(1)
    }

    fn pod_rows(&self, width: i32) -> i32 {
        ((self.most_pods - 1) / self.pods_per_row(width) + 1).min(MOST_POD_ROWS)
    }

    fn height(&self, tile: &Tile, width: i32) -> i32 {
        if tile.kind == TileKind::Node {
            let ((side, pitch), pad) = (self.pod_size(), self.node_pad());
            let lines = i32::from(self.has_names()) * (1 + i32::from(self.note_width > 0));
            let pods = match self.cells_are_pods {
                true => side.min(TALLEST_CELL),
                false => (self.pod_rows(width - 2 * pad) - 1) * pitch + side,
            };
            return 2 * pad + lines * NAME_LINE + pods + if self.has_usage { 26 } else { 0 };
        }
        let inner = width - 2 * PAD;
        let content = match self.is_heat_map(tile) {
            true => tile.heat.len().div_ceil(self.squares_per_row(inner)) as i32 * self.heat_pitch,
            false => bottom(&self.grid(&tile.children, inner)),
        };
        HEADER + content + PAD + if tile.note.is_some() { NAME_LINE } else { 0 }
    }

    fn squares_per_row(&self, width: i32) -> usize {
        (width / self.heat_pitch).max(1) as usize
    }

    /// Returns the height.
    pub fn draw_all(&self, canvas: &mut Canvas, tiles: &[Tile], at: (i32, i32), width: i32) -> i32 {
        let areas = self.grid(tiles, width);
        canvas.layer += 2;
        for (tile, area) in tiles.iter().zip(&areas) {
            let area = Rect { x: at.0 + area.x, y: at.1 + area.y, ..*area };
            match tile.kind {
                TileKind::Node => self.draw_node(canvas, tile, area),
                _ => self.draw_group(canvas, tile, area),
            }
        }
        canvas.layer -= 2;
        bottom(&areas)
    }

    fn draw_group(&self, canvas: &mut Canvas, tile: &Tile, area: Rect) {
        let (paint, ink) = match tile.kind {
            TileKind::Box => {
                let colour = self.legend.colour(&tile.title);
                (Paint::solid(PAPER, colour), colour)
            }
            _ => condition_paint(tile.condition, WASH, INK),
        };
        let whole = tile.outlines.iter().find(|outline| outline.is_whole);
        canvas.rect(area, 8, self.outlined(tile, paint, whole));
        let (left, inner, baseline) = (area.x + PAD, area.width - 2 * PAD, area.y + 19);
        let (count, font, colour) =
            self.corner(tile, inner - TITLE.width(&tile.title).min(inner / 2) - 10);
        let title = TITLE.shortened(&tile.title, inner - font.width(&count));
        canvas.text(&title, (left + 2, baseline), TITLE, ink);
        canvas.text(&count, (left + inner - 2, baseline), font.right(), colour);
        if let Some(note) = &tile.note {
            let at = (left + inner - 2, area.y + area.height - PAD - 1);
            canvas.text(&SMALL.shortened(note, inner), at, SMALL.right(), MUTED);
        }
        if self.is_heat_map(tile) {
            self.draw_heat(canvas, &tile.heat, (left + 1, area.y + HEADER), inner);
        } else {
            self.draw_all(canvas, &tile.children, (left, area.y + HEADER), inner);
        }
    }

    /// What stands beside a group's title: the groups of pods in it, or else the number of its pods.
    fn corner(&self, tile: &Tile, width: i32) -> (String, Font, Colour) {
        let Some(first) = tile.outlines.first() else {
            return (words::count(tile.pods.total, "pod"), SMALL, MUTED);
        };
        let labels: Vec<_> = tile.outlines.iter().map(|outline| outline.label.as_str()).collect();
        let is_one_series = tile.outlines.iter().all(|outline| outline.series == first.series);
        let colour = if is_one_series { self.legend.colour(&first.series) } else { MUTED };
        (STRONG.shortened(&labels.join(", "), width), STRONG, colour)
    }

    fn outlined(&self, tile: &Tile, paint: Paint, outline: Option<&Outline>) -> Paint {
        let outline = outline.filter(|_| tile.condition == Condition::Up);
        outline.map_or(paint, |own| Paint::solid(paint.fill, self.legend.colour(&own.series)))
    }

    fn draw_heat(&self, canvas: &mut Canvas, heat: &[Option<u32>], at: (i32, i32), width: i32) {
        let (pitch, per_row) = (self.heat_pitch, self.squares_per_row(width) as i32);
        let side = pitch - 1 - pitch / 9;
        let mut paths = BTreeMap::<_, String>::new();
        for (index, pods) in (0..).zip(heat) {
            let (x, y) = (at.0 + index % per_row * pitch, at.1 + index / per_row * pitch);
            let shade = pods.map(|pods| (pods * SHADES).div_ceil(self.most_pods as u32));
            _ = write!(paths.entry(shade).or_default(), "M{x} {y}h{side}v{side}h-{side}z");
        }
        canvas.layer += 1;
        for (shade, path) in paths {
            match shade {
                None => canvas.area(&path, RED, 1.0),
                Some(0) => canvas.area(&path, BORDER, 0.6),
                Some(shade) => canvas.area(&path, SERIES[0], 0.15 + 0.17 * shade as f32),
            }
        }
        canvas.layer -= 1;
    }

    fn draw_node(&self, canvas: &mut Canvas, tile: &Tile, area: Rect) {
        let ((paint, ink), pad) = (condition_paint(tile.condition, PAPER, MUTED), self.node_pad());
        canvas.rect(area, pad, self.outlined(tile, paint, tile.outlines.first()));
        let (left, inner, mut top) = (area.x + pad, area.width - 2 * pad, area.y + pad);
        if self.is_heat_map(tile) {
            return self.draw_heat(canvas, &tile.heat, (left - 3, top - 3), inner);
        }
        if self.has_names() {
            canvas.text(
                &SMALL.shortened(host_name(&tile.title), inner),
                (left, top + 10),
                SMALL,
                ink,
            );
            top += NAME_LINE;
            let note = SMALL.shortened(tile.note.as_deref().unwrap_or_default(), inner);
            canvas.text(&note, (left, area.y + area.height - pad), SMALL, ink);
        }
        let (rows, (side, pitch)) = (self.pod_rows(inner), self.pod_size());
        if self.cells_are_pods {
            let area = Rect { x: left, y: top, width: inner, height: side.min(TALLEST_CELL) };
            return draw_cells(canvas, self.legend, &tile.cells, area, true);
        }
        self.draw_pods(canvas, &tile.pods, (left, top), inner, rows);
        if let Some((unit, usage)) = tile.usage.filter(|_| self.has_usage) {
            let y = top + rows * pitch + 2;
            match tile.cells.is_empty() {
                true => draw_bar(canvas, usage, (left, y), inner),
                false => {
                    let area = Rect { x: left, y: y - 1, width: inner, height: 7 };
                    draw_cells(canvas, self.legend, &tile.cells, area, false);
                }
            }
            canvas.text(&usage_text(unit, usage), (left, y + 19), SMALL, MUTED);
        }
    }

    /// Those that do not fit are given as a number.
    pub fn draw_pods(
        &self,
        canvas: &mut Canvas,
        pods: &Pods,
        at: (i32, i32),
        width: i32,
        rows: i32,
    ) {
        let ((side, pitch), per_row) = (self.pod_size(), self.pods_per_row(width));
        let (room, total) = (per_row * rows, pods.total as i32);
        let mut drawn = pods.drawn.len() as i32;
        let place = |index| (at.0 + index % per_row * pitch, at.1 + index / per_row * pitch);
        if drawn < total || drawn > room {
            drawn = drawn.min(room - (REST_WIDTH - 1) / pitch - 1).max(0);
            let at = (at.0 + width, at.1 + (rows - 1) * pitch + side / 2 + 4);
            canvas.text(&format!("+{}", total - drawn), at, SMALL.right(), MUTED);
        }
        for (index, token) in (0..drawn).zip(&pods.drawn) {
            let draw =
                |own: &mut Canvas| self.legend.draw_pod(own, token, Rect::square(0, 0, side));
            canvas.sprite(&token.id, place(index), draw);
        }
    }
}

/// What the picture of a snapshot draws.
pub fn roots(snapshot: &Snapshot) -> &[Tile] {
    if snapshot.boxes.is_empty() { &snapshot.tiles } else { &snapshot.boxes }
}

/// A long name loses its DNS domain.
fn host_name(name: &str) -> &str {
    let host = name.split_once('.').map(|(host, _)| host);
    host.filter(|host| name.len() > 20 && host.contains('-')).unwrap_or(name)
}

fn bottom(areas: &[Rect]) -> i32 {
    areas.last().map_or(0, |area| area.y + area.height)
}

/// With the colour of its name. `fill` and `ink` are those of a tile that is up.
pub fn condition_paint(condition: Condition, fill: Colour, ink: Colour) -> (Paint, Colour) {
    match condition {
        Condition::Up => (Paint::solid(fill, BORDER), ink),
        Condition::Arriving => (Paint::dashed(fill, SERIES[0]), SERIES[0]),
        Condition::Possible => (Paint::dashed(PAPER, GREY), MUTED),
        Condition::Cordoned | Condition::Leaving => (Paint::dashed(AMBER_WASH, AMBER), AMBER),
        Condition::Down | Condition::NotReady => (Paint::dashed(RED_WASH, RED), RED),
    }
}

fn share(Usage { used, total }: Usage) -> f64 {
    (used as f64 / total.max(1) as f64).min(1.0)
}

fn draw_bar(canvas: &mut Canvas, usage: Usage, (x, y): (i32, i32), width: i32) {
    let bar = |width| format!("M{x} {y}h{width}v4h-{width}z");
    canvas.layer += 1;
    canvas.area(&bar(width), BORDER, 1.0);
    canvas.layer += 1;
    canvas.area(&bar((share(usage) * f64::from(width)) as i32), MUTED, 1.0);
    canvas.layer -= 2;
}

fn usage_text(unit: &str, usage: Usage) -> String {
    match unit {
        "GPU" => format!("{}/{} GPU", usage.used, usage.total),
        _ => format!("{:.0}% {unit}", share(usage) * 100.0),
    }
}
