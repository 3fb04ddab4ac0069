//! The cluster at one step, under its headline and sentence.

use std::slice;

use super::canvas::*;
use super::columns::{self, Columns, GUTTER};
use super::gpus;
use super::legend::Legend;
use super::snapshot::Snapshot;
use super::tiles::{Tiles, roots};
use super::{FigureDetail, FigureTheme};

const TALLEST_FIT: i32 = 440;
const TRAY_HEIGHT: i32 = 36;

pub fn picture(snapshot: &Snapshot, theme: FigureTheme, detail: FigureDetail) -> String {
    let (mut canvases, height) = draw_each(slice::from_ref(snapshot), theme, detail, 0);
    canvases.remove(0).into_svg(height, &description(snapshot))
}

/// For those who cannot see it.
pub fn description(snapshot: &Snapshot) -> String {
    let why = &snapshot.frame.why;
    let counts =
        roots(snapshot).iter().take(24).map(|it| format!("{} {}", it.title, it.pods.total));
    format!("{}. {} Pods: {}.", why.title, why.sentence, Vec::from_iter(counts).join(", "))
}

/// The snapshots on one layout, and its height. The figure needs `reserved` pixels more.
pub fn draw_each(
    snapshots: &[Snapshot],
    theme: FigureTheme,
    detail: FigureDetail,
    reserved: i32,
) -> (Vec<Canvas>, i32) {
    if detail == FigureDetail::Fit {
        let richer = [FigureDetail::Cards, FigureDetail::Compact, FigureDetail::Dots];
        let mut drawn =
            richer.into_iter().map(|detail| draw_each(snapshots, theme, detail, reserved));
        return (drawn.find(|(_, height)| height + reserved <= TALLEST_FIT))
            .unwrap_or_else(|| draw_each(snapshots, theme, FigureDetail::Heat, reserved));
    }
    let legend = Legend::new(snapshots).with_gpus(snapshots);
    let tiles = Tiles::new(snapshots, &legend, detail);
    let is_one_row = |snapshot: &Snapshot| {
        tiles.grid(&snapshot.tiles, INNER_WIDTH - GUTTER).iter().all(|area| area.y == 0)
    };
    let layout = Layout {
        legend: &legend,
        columns: Columns::new(snapshots).filter(|_| snapshots.iter().all(is_one_row)),
        sentence_lines: snapshots.iter().map(|it| sentence(it).len()).max().unwrap_or(0) as i32,
        has_tray: snapshots.iter().any(|it| it.pending.total + it.waiting.total > 0),
        queues_height: gpus::queues_height(snapshots),
        tiles,
    };
    let mut canvases: Vec<_> = snapshots.iter().map(|_| Canvas::new(theme)).collect();
    let heights = canvases.iter_mut().zip(snapshots).map(|(canvas, it)| layout.draw(canvas, it));
    let height = heights.max().unwrap_or(0);
    (canvases, height)
}

fn sentence(snapshot: &Snapshot) -> Vec<String> {
    BODY.wrapped(&snapshot.frame.why.sentence, INNER_WIDTH, 3)
}

struct Layout<'a> {
    legend: &'a Legend,
    tiles: Tiles<'a>,
    columns: Option<Columns>,
    sentence_lines: i32,
    has_tray: bool,
    queues_height: i32,
}

impl Layout<'_> {
    /// Returns the height.
    fn draw(&self, canvas: &mut Canvas, snapshot: &Snapshot) -> i32 {
        let headline = HEADLINE.shortened(&snapshot.frame.why.title, INNER_WIDTH);
        canvas.text(&headline, (MARGIN, 28), HEADLINE, INK);
        for (index, line) in (0..).zip(sentence(snapshot)) {
            canvas.text(&line, (MARGIN, 48 + 18 * index), BODY, MUTED);
        }
        let (mut y, mut width) = (44 + 18 * self.sentence_lines, INNER_WIDTH);
        let mut notes = snapshot.quorums.clone();
        notes.extend(snapshot.frame.root.fleet_summary().map(|summary| summary + "."));
        let has_groups = snapshot.frame.features.groups;
        if snapshot.frame.workloads.len() > 1 && snapshot.boxes.is_empty() && !has_groups {
            notes.push("A group's count is of all workloads.".into());
        }
        if let Some(columns) = &self.columns {
            (y, width) = (y + columns.height(), width - GUTTER);
            columns.draw(
                canvas,
                self.legend,
                snapshot,
                &self.tiles.grid(&snapshot.tiles, width),
                y,
            );
            let counted = columns::constraint(snapshot).and(snapshot.frame.counted_workload());
            notes.extend(counted.map(|name| format!("The columns count for {name}.")));
        }
        y += self.tiles.draw_all(canvas, roots(snapshot), (MARGIN, y), width);
        if self.has_tray {
            self.draw_tray(canvas, snapshot, y + 10);
            y += TRAY_HEIGHT;
        }
        gpus::draw_queues(canvas, self.legend, &snapshot.frame, y);
        y += self.queues_height;
        notes.extend(gpus::summary(&snapshot.frame));
        notes.extend(self.tiles.heat_note(roots(snapshot)));
        // A box has its name on it, and a heat map has no pods.
        let names_colours = snapshot.boxes.is_empty() && self.tiles.detail != FigureDetail::Heat;
        y + self.legend.draw(canvas, y, names_colours, &notes) + MARGIN
    }

    fn draw_tray(&self, canvas: &mut Canvas, snapshot: &Snapshot, top: i32) {
        let shelves =
            [("Pending", &snapshot.pending, AMBER), ("Waiting", &snapshot.waiting, MUTED)];
        let shelves: Vec<_> = shelves.iter().filter(|(_, pods, _)| pods.total > 0).collect();
        let width = INNER_WIDTH / shelves.len().max(1) as i32;
        let (side, pitch) = self.tiles.pod_size();
        for (index, (name, pods, colour)) in (0..).zip(shelves) {
            let x = MARGIN + index * width;
            canvas.text(name, (x, top + 17), STRONG, *colour);
            let room = (width - 76).min(pitch * (pods.drawn.len() as i32 + 1) + 44);
            self.tiles.draw_pods(canvas, pods, (x + 64, top + 13 - side / 2), room, 1);
        }
    }
}
