//! A flowchart as SVG, with no script, style sheet or outside reference.

use std::fmt::Write;

use super::layout::*;
use super::{Card, Flowchart, Tone};

const MARGIN: u32 = 10;
/// A column of a docs site. A picture is wider only if its labels need it.
const WIDTH: u32 = 688;
/// From the left edge to the scheduler's arrow, and from there to the arrow's label.
const STEM: u32 = 18;

struct Canvas {
    markup: String,
    dark: bool,
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn svg(chart: &Flowchart, dark: bool) -> String {
    let mut canvas = Canvas { markup: String::new(), dark };
    let cluster = Block::of(&chart.cluster);
    let trays: Vec<_> = chart.apart.iter().map(Block::of).collect();
    // A frame around the groups says nothing, unless an arrow has to end on it.
    let is_framed = chart.has_scheduler() || chart.cluster.subgraphs.is_empty();
    let unframed = if is_framed { 0 } else { PAD };
    let lines = chart.constraints.iter().map(|it| text_width(it, DETAIL_SIZE, false) + 2 * STEM);
    let room = (lines.chain(trays.iter().map(Block::least_width)))
        .chain([Placed::card(Role::Group, &chart.heading, 0).width])
        .fold(cluster.side_by_side_width() - 2 * unframed, u32::max)
        .max(WIDTH - 2 * MARGIN);

    let mut y = canvas.heading(chart, room);
    let placed = cluster.place(room + 2 * unframed);
    if is_framed {
        canvas.draw(&placed, (MARGIN, y), 0);
        y += placed.height;
    } else {
        let top = placed.inner.first().map_or(0, |first| first.y);
        for inner in &placed.inner {
            canvas.draw(inner, (MARGIN + inner.x - PAD, y + inner.y - top), 1);
        }
        y += placed.height - top - PAD;
    }
    for tray in trays.iter().map(|tray| tray.place(room)) {
        canvas.draw(&tray, (MARGIN, y + GAP), 1);
        y += GAP + tray.height;
    }
    let (width, height) = (room + 2 * MARGIN, y + MARGIN);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\" \
         font-family=\"Inter, system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif\">\n<title>{}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"12\" fill=\"{}\"/>\n{}</svg>\n",
        escaped(&chart.description),
        if dark { "#161b25" } else { "#ffffff" },
        canvas.markup,
    )
}

impl Canvas {
    fn add(&mut self, element: std::fmt::Arguments) {
        let _ = writeln!(self.markup, "{element}");
    }

    /// `top` is that of the line, not the baseline.
    fn text(&mut self, text: &str, (x, top): (u32, u32), tone: Tone, attributes: &str) {
        self.add(format_args!(
            "<text x=\"{x}\" y=\"{}\" fill=\"{}\" {attributes}>{}</text>",
            top + LINE - 4,
            tone.colours(self.dark)[2],
            escaped(text)
        ));
    }

    fn title(&mut self, card: &Card, at: (u32, u32), size: u32, anchor: &str) {
        let attributes =
            format!("font-size=\"{size}\" font-weight=\"600\" text-anchor=\"{anchor}\"");
        self.text(&card.title, at, card.tone, &attributes);
    }

    fn detail(&mut self, text: &str, at: (u32, u32), tone: Tone, anchor: &str) {
        let attributes =
            format!("font-size=\"{DETAIL_SIZE}\" opacity=\"0.85\" text-anchor=\"{anchor}\"");
        self.text(text, at, tone, &attributes);
    }

    /// The heading and the constraints under it. Returns where the cluster begins.
    fn heading(&mut self, chart: &Flowchart, room: u32) -> u32 {
        let lines = LINE * chart.constraints.len() as u32;
        let (x, top, end) = if chart.has_scheduler() {
            let card = Placed::card(Role::Group, &chart.heading, room);
            self.draw(&card, (MARGIN, MARGIN), 0);
            let (x, top) = (MARGIN + STEM, MARGIN + card.height);
            let (end, accent) =
                (top + lines.max(LINE) + 2 * GAP, Tone::Scheduler.colours(self.dark)[1]);
            self.add(format_args!(
                "<path d=\"M{x} {}V{}\" stroke=\"{accent}\" stroke-width=\"2\" stroke-dasharray=\"1 5\" stroke-linecap=\"round\"/>",
                top + 3,
                end - 8
            ));
            self.add(format_args!("<path d=\"M{x} {}l-5 -9h10z\" fill=\"{accent}\"/>", end - 1));
            (x + STEM, top + GAP, end)
        } else {
            self.title(&chart.heading, (MARGIN + 2, MARGIN), TITLE_SIZE, "start");
            (MARGIN + 2, MARGIN + LINE, MARGIN + LINE + lines + GAP)
        };
        for (index, line) in (0..).zip(&chart.constraints) {
            self.detail(line, (x, top + LINE * index), Tone::Plain, "start");
        }
        end
    }

    fn draw(&mut self, placed: &Placed, (x, y): (u32, u32), depth: usize) {
        let Placed { role, label, width, height, .. } = *placed;
        let [mut fill, mut stroke, _] = label.tone.colours(self.dark);
        if role == Role::Group && label.tone == Tone::Plain {
            let (washes, edge) = match self.dark {
                true => (["#161b25", "#1a2130", "#212a3b"], "#37425a"),
                false => (["#ffffff", "#f4f6fa", "#e9edf5"], "#cdd4e2"),
            };
            (fill, stroke) = (washes[depth.min(2 - depth % 2)], edge);
        }
        let mut extra = if label.tone.is_dashed() { " stroke-dasharray=\"5 4\"" } else { "" };
        if label.in_focus {
            (stroke, extra) = (Tone::Plain.colours(self.dark)[2], " stroke-width=\"2.5\"");
        }
        let radius = if role == Role::Node { 6 } else { 10 };
        self.add(format_args!(
            "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\" fill=\"{fill}\" stroke=\"{stroke}\"{extra}/>"
        ));
        self.label(placed, x, y + role.padding());
        for inner in &placed.inner {
            self.draw(inner, (x + inner.x, y + inner.y), depth + 1);
        }
    }

    fn label(&mut self, placed: &Placed, x: u32, top: u32) {
        let Placed { role, label, width, is_inline, .. } = *placed;
        let (left, anchor) = match role == Role::Pod && !is_inline {
            true => (x + width / 2, "middle"),
            false => (x + PAD, "start"),
        };
        self.title(label, (left, top), role.title_size(), anchor);
        let mut details = label.details.iter();
        if is_inline && let Some(first) = details.next() {
            self.detail(first, (x + width - PAD, top), label.tone, "end");
        }
        for (index, detail) in (1..).zip(details) {
            self.detail(detail, (left, top + LINE * index), label.tone, anchor);
        }
    }
}
