//! GPUs as cells, the outlines of groups of pods, and the queues of waiting jobs.

use super::canvas::*;
use super::legend::Legend;
use super::snapshot::{Snapshot, Token, series_of};
use crate::view::{Frame, GpuCell, PodGroupView};

const QUEUE_HEIGHT: i32 = 30;
const MOST_QUEUES: usize = 3;
const WIDEST_CELL: i32 = 12;
/// Eight cells of the narrowest kind.
pub const LEAST_CELLS_WIDTH: i32 = 46;

pub enum Cell {
    Pod(Token),
    /// Its pod is not drawn.
    Taken,
    Free,
    Stranded,
}

/// A group of pods, with the series that gives its colour.
pub struct Outline {
    pub series: String,
    pub label: String,
    pub is_whole: bool,
}

pub fn cells(cells: &[GpuCell], drawn: &[Token]) -> Vec<Cell> {
    let cell = |cell: &GpuCell| match cell {
        GpuCell::Used { pod, .. } => {
            drawn.iter().find(|token| token.id == *pod).cloned().map_or(Cell::Taken, Cell::Pod)
        }
        GpuCell::Free => Cell::Free,
        GpuCell::Stranded => Cell::Stranded,
    };
    cells.iter().map(cell).collect()
}

pub fn outlines(frame: &Frame, groups: &[PodGroupView]) -> Vec<Outline> {
    let outline = |group: &PodGroupView| {
        let series = series_of(frame, group.workload)?;
        Some(Outline { series, label: group.label.clone(), is_whole: group.is_whole })
    };
    groups.iter().filter_map(outline).collect()
}

impl Cell {
    pub fn pod(&self) -> Option<&str> {
        if let Self::Pod(token) = self { Some(&token.id) } else { None }
    }
}

pub fn stranded_paint() -> Paint {
    Paint::solid(AMBER_WASH, AMBER)
}

/// Where they `are_pods`, each pod's cells are its sprite, which an animation moves.
pub fn draw_cells(
    canvas: &mut Canvas,
    legend: &Legend,
    cells: &[Cell],
    area: Rect,
    are_pods: bool,
) {
    let pitch = ((area.width + 2) / cells.len().max(1) as i32).min(WIDEST_CELL);
    let draw = |canvas: &mut Canvas, run: &[Cell], (x, y): (i32, i32)| {
        for (index, cell) in (0..).zip(run) {
            let paint = match cell {
                Cell::Pod(token) => legend.paint_of(token),
                Cell::Taken => Paint::solid(GREY, GREY),
                Cell::Free => Paint::solid(PAPER, GREY),
                Cell::Stranded => stranded_paint(),
            };
            canvas.rect(Rect { x: x + index * pitch, y, width: pitch - 2, ..area }, 2, paint);
        }
    };
    canvas.layer += 1;
    let mut x = area.x;
    for run in cells.chunk_by(|one, other| one.pod() == other.pod()) {
        match run[0].pod().filter(|_| are_pods) {
            Some(id) => canvas.sprite(id, (x, area.y), |own| draw(own, run, (0, 0))),
            None => draw(canvas, run, (x, area.y)),
        }
        x += run.len() as i32 * pitch;
    }
    canvas.layer -= 1;
}

/// The same for all snapshots of a figure, so that nothing jumps.
pub fn queues_height(snapshots: &[Snapshot]) -> i32 {
    let most = snapshots.iter().map(|it| it.frame.queues.len()).max().unwrap_or(0);
    most.min(MOST_QUEUES) as i32 * QUEUE_HEIGHT
}

pub fn draw_queues(canvas: &mut Canvas, legend: &Legend, frame: &Frame, top: i32) {
    for (row, queue) in (0..).zip(frame.queues.iter().take(MOST_QUEUES)) {
        let (y, name) =
            (top + 8 + row * QUEUE_HEIGHT, STRONG.shortened(&format!("Queue {}", queue.name), 160));
        canvas.text(&name, (MARGIN, y + 15), STRONG, MUTED);
        let (mut x, mut left) =
            (MARGIN + STRONG.width(&name) + 10, queue.jobs.len() as u32 + queue.more);
        for job in &queue.jobs {
            let text = format!("{} · {}", SMALL.shortened(&job.name, 160), job.size);
            let width = SMALL.width(&text) + 14;
            if x + width > WIDTH - MARGIN - 40 {
                break;
            }
            let colour =
                series_of(frame, job.workload).map_or(MUTED, |series| legend.colour(&series));
            canvas.rect(Rect { x, y, width, height: 22 }, 7, Paint::dashed(PAPER, colour));
            canvas.text(&text, (x + 7, y + 15), SMALL, colour);
            (x, left) = (x + width + 6, left - 1);
        }
        if left > 0 {
            canvas.text(&format!("+{left}"), (x, y + 15), SMALL, MUTED);
        }
    }
}

pub fn summary(frame: &Frame) -> Option<String> {
    let summary = frame.gpus.as_ref()?;
    Some(match &summary.stranded {
        Some(stranded) => format!("{}, {stranded}.", summary.totals),
        None => format!("{}.", summary.totals),
    })
}
