//! How a pod is drawn, and the key that says so.

use std::collections::BTreeSet;

use indexmap::IndexSet;

use super::canvas::*;
use super::gpus::stranded_paint;
use super::snapshot::{Look, Snapshot, Token, series_of};

const LINE: i32 = 20;

/// The colours and looks in all the snapshots of a figure.
pub struct Legend {
    series: IndexSet<String>,
    looks: BTreeSet<Look>,
    has_stranded: bool,
}

impl Legend {
    pub fn new(snapshots: &[Snapshot]) -> Self {
        let tokens: Vec<_> = snapshots.iter().flat_map(Snapshot::tokens).collect();
        let mut series: IndexSet<_> = tokens.iter().map(|token| token.series.clone()).collect();
        for Snapshot { frame, .. } in snapshots {
            let jobs = frame.queues.iter().flat_map(|queue| &queue.jobs);
            series.extend(jobs.filter_map(|job| series_of(frame, job.workload)));
        }
        series.sort();
        Self { series, looks: tokens.iter().map(|token| token.look).collect(), has_stranded: false }
    }

    /// A colour stands for one series only, so the last ones share a neutral one.
    pub fn colour(&self, series: &str) -> Colour {
        self.series.get_index_of(series).and_then(|at| SERIES.get(at)).copied().unwrap_or(MUTED)
    }

    /// For a figure that draws GPUs.
    pub fn with_gpus(self, snapshots: &[Snapshot]) -> Self {
        let mut summaries = snapshots.iter().filter_map(|it| it.frame.gpus.as_ref());
        Self { has_stranded: summaries.any(|summary| summary.stranded.is_some()), ..self }
    }

    pub fn paint_of(&self, token: &Token) -> Paint {
        paint(token.look, self.colour(&token.series)).0
    }

    /// The number is left out where it would be smaller than other text.
    pub fn draw_pod(&self, canvas: &mut Canvas, token: &Token, area: Rect) {
        let (paint, ink) = paint(token.look, self.colour(&token.series));
        canvas.rect(area, area.height * 3 / 10, paint);
        if area.height >= 22 && STRONG.width(&token.badge) <= area.width + 1 {
            let at = (area.x + area.width / 2, area.y + area.height / 2 + 4);
            canvas.text(&token.badge, at, STRONG.centred(), ink);
        }
    }

    /// Returns its height, which is 0 if the pods are all alike and there is no note.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        top: i32,
        names_colours: bool,
        notes: &[String],
    ) -> i32 {
        let mut entries: Vec<(Option<Paint>, &str)> = Vec::new();
        let swatch = |look, colour| Some(paint(look, colour).0);
        if names_colours && self.series.len() > 1 {
            let named = self.series.iter().zip(SERIES);
            entries.extend(named.map(|(name, colour)| (swatch(Look::Running, colour), &**name)));
        }
        if names_colours && self.series.len() > SERIES.len() {
            entries.push((swatch(Look::Running, MUTED), "others"));
        }
        let sample = if self.series.len() > 1 { MUTED } else { SERIES[0] };
        let looks = self.looks.iter();
        entries.extend(looks.filter_map(|look| Some((swatch(*look, sample), name(*look)?))));
        entries.extend(self.has_stranded.then(|| (Some(stranded_paint()), "stranded GPU")));
        entries.extend(notes.iter().map(|note| (None, note.as_str())));
        let (mut x, mut y) = (MARGIN, top + 10);
        for (swatch, name) in &entries {
            let name = SMALL.shortened(name, INNER_WIDTH - 18);
            let indent = if swatch.is_some() { 18 } else { 0 };
            let width = indent + SMALL.width(&name);
            if x + width > WIDTH - MARGIN {
                (x, y) = (MARGIN, y + LINE);
            }
            if let Some(paint) = swatch {
                canvas.rect(Rect::square(x, y + 1, 12), 4, *paint);
            }
            canvas.text(&name, (x + indent, y + 11), SMALL, MUTED);
            x += width + 14;
        }
        if entries.is_empty() { 0 } else { y + 14 - top }
    }
}

/// With the colour of its number.
fn paint(look: Look, colour: Colour) -> (Paint, Colour) {
    match look {
        Look::Running => (Paint::solid(colour, colour), PAPER),
        Look::Old => (Paint::solid(PAPER, colour), colour),
        Look::Starting => (Paint::dashed(PAPER, colour), colour),
        Look::Down => (Paint::solid(GREY, GREY), INK),
        Look::Terminating => (Paint::dashed(BORDER, MUTED), INK),
        Look::Preempted => (Paint::dashed(RED_WASH, RED), RED),
        Look::Finished => (Paint::solid(WASH, GREY), MUTED),
        Look::Pending => (Paint::dashed(AMBER_WASH, AMBER), AMBER),
        Look::Waiting => (Paint::dashed(PAPER, MUTED), MUTED),
    }
}

/// Pods without a node are named where they are drawn.
fn name(look: Look) -> Option<&'static str> {
    match look {
        Look::Running | Look::Pending | Look::Waiting => None,
        Look::Old => Some("old revision"),
        Look::Starting => Some("starting"),
        Look::Down => Some("down or not Ready"),
        Look::Terminating => Some("Terminating"),
        Look::Preempted => Some("preempted"),
        Look::Finished => Some("finished"),
    }
}
