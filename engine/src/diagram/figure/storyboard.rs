//! The key moments of a run side by side, each with its time and caption.

use super::FigureTheme;
use super::canvas::*;
use super::legend::Legend;
use super::snapshot::{Condition, Look, Snapshot, Tile, TileKind};
use super::tiles::condition_paint;
use crate::diagram::{mermaid, one_line};
use crate::model::{keys, words};

const MOST_COLUMNS: usize = 16;
const GAP: i32 = 4;
const ARROW: i32 = 24;
const NARROWEST_PANEL: i32 = 140;

struct Panel<'a> {
    snapshot: &'a Snapshot,
    caption: String,
    /// Only the first `MOST_COLUMNS` are drawn.
    columns: Vec<&'a Tile>,
}

impl Panel<'_> {
    fn time(&self) -> String {
        clock(self.snapshot.frame.time_ms)
    }

    fn drawn(&self) -> &[&Tile] {
        &self.columns[..self.columns.len().min(MOST_COLUMNS)]
    }

    /// The lines under the columns, each with whether it is bad news.
    fn footer(&self) -> Vec<(String, bool)> {
        let Snapshot { frame, running, pending, quorums, tiles, .. } = self.snapshot;
        // No pod is Ready before the first placement ends.
        let mut lines = vec![match frame.workloads.iter().any(|it| it.placed.is_some()) {
            true => {
                (format!("{} placed", tiles.iter().map(|it| it.pods.total).sum::<u32>()), false)
            }
            false => (format!("{running} running"), false),
        }];
        lines.extend((pending.total > 0).then(|| (format!("{} Pending", pending.total), true)));
        let jobs: u32 = frame.queues.iter().map(|queue| queue.jobs.len() as u32 + queue.more).sum();
        lines.extend((jobs > 0).then(|| (format!("{} queued", words::count(jobs, "job")), true)));
        lines.extend(frame.root.fleet.summary(frame.root.node_count).map(|line| (line, false)));
        lines.extend(quorums.iter().map(|line| (line.clone(), false)));
        let rest = &self.columns[self.drawn().len()..];
        if !rest.is_empty() {
            let pods = words::count(rest.iter().map(|tile| tile.pods.total).sum::<u32>(), "pod");
            lines.push((format!("{pods} in {} more columns", rest.len()), false));
        }
        lines
    }

    /// Equal for panels that would be drawn alike.
    fn looks(&self) -> impl PartialEq {
        let column = |tile: &&Tile| {
            let pods = tile.pods.drawn.iter().map(|pod| (pod.look, pod.series.clone()));
            (tile.condition, tile.pods.total, Vec::from_iter(pods))
        };
        (Vec::from_iter(self.columns.iter().map(column)), self.footer())
    }
}

/// "5:40"
pub fn clock(ms: u64) -> String {
    format!("{}:{:02}", ms / 60_000, ms / 1000 % 60)
}

/// The panels, and what a column is.
fn panels(snapshots: &[Snapshot]) -> (Vec<Panel<'_>>, String) {
    let spreads_over_hosts = |snapshot: &Snapshot| {
        let frame = &snapshot.frame;
        let leading = frame.constraints.get(frame.leading_constraint as usize);
        leading.is_some_and(|it| !it.is_default && it.key == keys::HOSTNAME)
    };
    // Where nodes come and go, a column for each would not be the same from panel to panel.
    let is_small = |Snapshot { frame, .. }: &Snapshot| {
        frame.root.node_count as usize <= MOST_COLUMNS && !frame.root.fleet.can_grow
    };
    let by_node = snapshots.iter().all(is_small)
        && snapshots.iter().any(|it| spreads_over_hosts(it) || it.tiles.len() == 1);
    let mut panels: Vec<Panel> = Vec::new();
    for (index, snapshot) in snapshots.iter().enumerate() {
        let columns = if by_node { nodes(snapshot) } else { snapshot.tiles.iter().collect() };
        let before = index.checked_sub(1).map(|before| &snapshots[before]);
        let caption = before.and_then(|before| failure(before, snapshot));
        let caption = caption.unwrap_or_else(|| snapshot.frame.why.title.clone());
        let panel = Panel { snapshot, caption, columns };
        // The outcome's caption says more than that of a step that looks the same.
        if snapshot.frame.is_outcome && panels.len() > 2 {
            panels.pop_if(|last| last.looks() == panel.looks());
        }
        panels.push(panel);
    }
    let group = snapshots.first().and_then(|it| it.frame.root.groups.first()).filter(|_| !by_node);
    (panels, group.map_or("node".into(), |group| group.level.clone()))
}

fn nodes(snapshot: &Snapshot) -> Vec<&Tile> {
    snapshot.tiles.iter().flat_map(Tile::all).filter(|tile| tile.kind == TileKind::Node).collect()
}

/// "zone-b fails", which is shorter than the command.
fn failure(before: &Snapshot, after: &Snapshot) -> Option<String> {
    let failed = after.frame.root.failed_nodes.checked_sub(before.frame.root.failed_nodes)?;
    let [before, after] = [before, after].map(|it| it.tiles.iter().flat_map(Tile::all));
    let is_down = |tile: &Tile| matches!(tile.condition, Condition::Down | Condition::NotReady);
    let was_up: Vec<_> = before.filter(|tile| !is_down(tile)).map(|tile| &tile.title).collect();
    let mut newly = after.filter(|tile| is_down(tile) && was_up.contains(&&tile.title));
    match newly.find(|tile| tile.heat.len() == failed as usize) {
        Some(tile) if failed > 1 => Some(format!("{} fails", tile.title)),
        Some(tile) => Some(format!("{} fails", tile.all().last()?.title)),
        None => (failed > 1).then(|| format!("{failed} nodes fail")),
    }
}

/// What all the names start with, up to a hyphen: "zone-".
fn shared_prefix<'a>(names: &[&'a str]) -> &'a str {
    let first = names.first().copied().unwrap_or_default();
    let mut prefixes = first.rmatch_indices('-').map(|(at, _)| &first[..=at]);
    let is_shared = |prefix: &&str| {
        names.iter().all(|name| name.len() > prefix.len() && name.starts_with(prefix))
    };
    prefixes.find(is_shared).unwrap_or_default()
}

/// The measures that all panels share.
struct Layout<'a> {
    legend: Legend,
    prefix: &'a str,
    column_width: i32,
    /// A pod's side, and how many stand side by side and above each other.
    side: i32,
    across: i32,
    rows: i32,
}

pub fn storyboard_svg(snapshots: &[Snapshot], theme: FigureTheme) -> String {
    let (panels, level) = panels(snapshots);
    let tiles = panels.iter().flat_map(Panel::drawn);
    let names: Vec<_> = tiles.clone().map(|tile| tile.title.as_str()).collect();
    let prefix = shared_prefix(&names);
    let columns = panels.iter().map(|panel| panel.drawn().len()).max().unwrap_or(0).max(1) as i32;
    let label = names.iter().map(|name| SMALL.width(&name[prefix.len()..]) + 6).max().unwrap_or(0);
    let least = (columns * (label.clamp(32, 90) + GAP) - GAP).clamp(NARROWEST_PANEL, INNER_WIDTH);
    let fitting = ((INNER_WIDTH + ARROW) / (least + ARROW)) as usize;
    let per_row = panels.len().div_ceil(panels.len().div_ceil(fitting).max(1)).max(1);
    let width = (INNER_WIDTH + ARROW) / per_row as i32 - ARROW;
    let column_width = (width + GAP) / columns - GAP;
    let most = tiles.map(|tile| tile.pods.total as i32).max().unwrap_or(0).max(1);
    let side = if most <= 3 * ((column_width - 4) / 24) { 21 } else { 10 };
    let across = if side > 10 && most <= 3 { 1 } else { ((column_width - 4) / (side + 3)).max(1) };
    let rows = ((most - 1) / across + 1).min(6);
    let layout =
        Layout { legend: Legend::new(snapshots), prefix, column_width, side, across, rows };

    let (mut canvas, mut y) = (Canvas::new(theme), MARGIN);
    for (number, row) in panels.chunks(per_row).enumerate() {
        let captions: Vec<_> =
            row.iter().map(|it| STRONG.wrapped(&it.caption, width + 12, 3)).collect();
        let top = y + 22 + 16 * captions.iter().map(Vec::len).max().unwrap_or(0) as i32;
        let (foot, mut bottom) = (top + layout.column_height(), 0);
        for (index, (panel, caption)) in row.iter().zip(&captions).enumerate() {
            let x = MARGIN + index as i32 * (width + ARROW);
            canvas.text(&panel.time(), (x, y + 10), SMALL, MUTED);
            for (line, text) in (0..).zip(caption) {
                canvas.text(text, (x, y + 28 + 16 * line), STRONG, INK);
            }
            for (column, tile) in (0..).zip(panel.drawn()) {
                layout.draw_column(&mut canvas, tile, x + column * (column_width + GAP), top);
            }
            let mut baseline = foot + 2;
            for (text, is_bad) in panel.footer() {
                for line in SMALL.wrapped(&text, width, 2) {
                    baseline += 16;
                    canvas.text(&line, (x, baseline), SMALL, if is_bad { AMBER } else { MUTED });
                }
            }
            bottom = bottom.max(baseline);
            if number * per_row + index + 1 < panels.len() {
                let path = format!(
                    "M{} {}l6 6l-6 6",
                    x + width + 5 + i32::from(index + 1 < per_row) * 3,
                    (top + foot) / 2 - 6
                );
                canvas.line(&path, MUTED, "none");
            }
        }
        y = bottom + 20;
    }
    let note = match names.first().filter(|_| !prefix.is_empty()) {
        Some(name) => format!("A column is a {level}: {} is {name}.", &name[prefix.len()..]),
        None => format!("A column is a {level}."),
    };
    let notes: Vec<_> = [note].into_iter().chain(price_note(snapshots)).collect();
    let height = y - 14 + layout.legend.draw(&mut canvas, y - 14, true, &notes) + MARGIN;
    let moments = panels.iter().map(|panel| format!("{} {}.", panel.time(), panel.caption));
    canvas.into_svg(height, &Vec::from_iter(moments).join(" "))
}

fn price_note(snapshots: &[Snapshot]) -> Option<String> {
    let has_examples = snapshots.iter().any(|it| it.frame.root.fleet.has_example_prices);
    has_examples.then(|| "The prices are examples.".into())
}

impl Layout<'_> {
    fn column_height(&self) -> i32 {
        self.rows * (self.side + 3) + 28
    }

    fn draw_column(&self, canvas: &mut Canvas, tile: &Tile, x: i32, y: i32) {
        let (width, height, pitch) = (self.column_width, self.column_height(), self.side + 3);
        let (paint, ink) = condition_paint(tile.condition, WASH, MUTED);
        canvas.rect(Rect { x, y, width, height }, 7, paint);
        let name = SMALL.shortened(&tile.title[self.prefix.len()..], width - 2);
        canvas.text(&name, (x + width / 2, y + height - 7), SMALL.centred(), ink);
        let total = tile.pods.total as i32;
        if total > self.across * self.rows || total > tile.pods.drawn.len() as i32 {
            let at = (x + width / 2, y + height / 2 - 4);
            return canvas.text(&total.to_string(), at, TITLE.centred(), INK);
        }
        let left = x + (width - self.across * pitch + 3) / 2;
        for (index, token) in (0..).zip(&tile.pods.drawn) {
            let (column, row) = (index % self.across, self.rows - 1 - index / self.across);
            let area = Rect::square(left + column * pitch, y + 7 + row * pitch, self.side);
            self.legend.draw_pod(canvas, token, area);
        }
    }
}

pub fn storyboard_mermaid(snapshots: &[Snapshot]) -> String {
    let mut source = String::from("flowchart LR\n");
    for (index, panel) in panels(snapshots).0.iter().enumerate() {
        let columns = panel.drawn().iter().map(|tile| {
            let with_look = |look, name| {
                let pods = tile.pods.drawn.iter().filter(|pod| pod.look == look).count();
                (pods > 0).then(|| format!("{pods} {name}"))
            };
            let parts = [
                Some(words::count(tile.pods.total, "pod")),
                with_look(Look::Terminating, "Terminating"),
                with_look(Look::Preempted, "preempted"),
                tile.condition.name().map(String::from),
            ];
            format!(
                "{}: {}",
                one_line(&tile.title),
                Vec::from_iter(parts.into_iter().flatten()).join(", ")
            )
        });
        let footer = panel.footer().into_iter().map(|(line, _)| one_line(&line));
        let lines: Vec<_> = [panel.time(), one_line(&panel.caption)]
            .into_iter()
            .chain(columns)
            .chain(footer)
            .collect();
        source += &format!("  m{index}[{}]\n", mermaid::label(&lines, "<br/>"));
        if index > 0 {
            source += &format!("  m{} --> m{index}\n", index - 1);
        }
    }
    if let Some(note) = price_note(snapshots) {
        source += &format!("  note[{}]\n", mermaid::label([&note], ""));
    }
    source
}
