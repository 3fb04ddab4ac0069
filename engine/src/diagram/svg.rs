//! A flowchart as SVG, with no script, style sheet or outside reference.

use std::fmt::Write;

use super::layout::*;
use super::{Card, Flowchart, Row, Subgraph, Tone};

const MARGIN: u32 = 20;
/// The dotted line that shows above and below the arrow's label.
const STEM: u32 = 22;

struct Canvas {
    markup: String,
    dark: bool,
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn svg(chart: &Flowchart, dark: bool) -> String {
    let mut canvas = Canvas { markup: String::new(), dark };
    let (scheduler, cluster) = (card_size(&chart.scheduler), subgraph_size(&chart.cluster, 0));
    let label_width =
        chart.arrow.iter().map(|line| text_width(line, TITLE_SIZE, false)).max().unwrap_or(0);
    let main_width = cluster.width.max(scheduler.width).max(label_width);
    let middle = MARGIN + main_width / 2;
    canvas.card(&chart.scheduler, middle - scheduler.width / 2, MARGIN, scheduler, 8);

    let label_top = MARGIN + scheduler.height + STEM;
    let label_bottom = label_top + LINE * chart.arrow.len() as u32 + 8;
    let top = label_bottom + STEM + 4;
    let [_, accent, ink] = Tone::Scheduler.colours(dark);
    let dotted = format!(
        "fill=\"none\" stroke=\"{accent}\" stroke-width=\"2\" stroke-dasharray=\"1 5\" stroke-linecap=\"round\""
    );
    canvas.add(format_args!(
        "<path d=\"M{middle} {}V{label_top}M{middle} {label_bottom}V{}\" {dotted}/>",
        MARGIN + scheduler.height + 3,
        top - 8
    ));
    canvas.add(format_args!("<path d=\"M{middle} {}l-5 -9h10z\" fill=\"{accent}\"/>", top - 1));
    for (index, line) in (0..).zip(&chart.arrow) {
        canvas.text(
            line,
            middle,
            label_top + 4 + LINE * index,
            &format!("font-size=\"{TITLE_SIZE}\" text-anchor=\"middle\" fill=\"{ink}\""),
        );
    }
    canvas.subgraph(&chart.cluster, MARGIN, top, Size { width: main_width, ..cluster }, 0);

    let apart = stacked(chart.apart.iter().map(|tray| subgraph_size(tray, 1)));
    let mut y = top;
    for tray in &chart.apart {
        let size = Size { width: apart.width, ..subgraph_size(tray, 1) };
        canvas.subgraph(tray, main_width + 2 * MARGIN, y, size, 1);
        y += size.height + GAP;
    }
    let width =
        main_width + 2 * MARGIN + if chart.apart.is_empty() { 0 } else { apart.width + MARGIN };
    let height = top + cluster.height.max(apart.height) + MARGIN;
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
    fn text(&mut self, text: &str, x: u32, top: u32, attributes: &str) {
        self.add(format_args!(
            "<text x=\"{x}\" y=\"{}\" {attributes}>{}</text>",
            top + LINE - 4,
            escaped(text)
        ));
    }

    fn label(&mut self, card: &Card, x: u32, top: u32, anchor: &str) {
        let common =
            format!("text-anchor=\"{anchor}\" fill=\"{}\"", card.tone.colours(self.dark)[2]);
        self.text(
            &card.title,
            x,
            top,
            &format!("font-size=\"{TITLE_SIZE}\" font-weight=\"600\" {common}"),
        );
        for (index, detail) in (1..).zip(&card.details) {
            self.text(
                detail,
                x,
                top + LINE * index,
                &format!("font-size=\"{DETAIL_SIZE}\" opacity=\"0.85\" {common}"),
            );
        }
    }

    fn frame(
        &mut self,
        (x, y): (u32, u32),
        Size { width, height }: Size,
        radius: u32,
        [fill, stroke]: [&str; 2],
        extra: &str,
    ) {
        self.add(format_args!("<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"{radius}\" fill=\"{fill}\" stroke=\"{stroke}\"{extra}/>"));
    }

    fn card(&mut self, card: &Card, x: u32, y: u32, size: Size, radius: u32) {
        let [fill, stroke, _] = card.tone.colours(self.dark);
        let ink = Tone::Plain.colours(self.dark)[2];
        let extra =
            dashes(card.tone).to_owned() + if card.in_focus { " stroke-width=\"2.5\"" } else { "" };
        self.frame((x, y), size, radius, [fill, if card.in_focus { ink } else { stroke }], &extra);
        self.label(card, x + size.width / 2, y + CARD_PAD, "middle");
    }

    /// `size` may be larger than the subgraph needs, to line up with its neighbours.
    fn subgraph(&mut self, subgraph: &Subgraph, x: u32, y: u32, size: Size, depth: u32) {
        let washes = if self.dark {
            ["#161b25", "#1a2130", "#212a3b"]
        } else {
            ["#ffffff", "#f4f6fa", "#e9edf5"]
        };
        let [fill, stroke, _] = subgraph.label.tone.colours(self.dark);
        let plain = [
            washes[depth.min(2 - depth % 2) as usize],
            if self.dark { "#37425a" } else { "#cdd4e2" },
        ];
        self.frame(
            (x, y),
            size,
            10,
            if subgraph.label.tone == Tone::Plain { plain } else { [fill, stroke] },
            dashes(subgraph.label.tone),
        );
        self.label(&subgraph.label, x + PAD, y + PAD, "start");
        let mut top = y + PAD + label_size(&subgraph.label).height + GAP;
        for shelf in shelves(subgraph, depth) {
            let (needed, mut left) = (shelf_size(shelf, depth + 1), x + PAD);
            let spare = (size.width - 2 * PAD - needed.width) / shelf.len() as u32;
            for inner in shelf {
                let width = subgraph_size(inner, depth + 1).width + spare;
                self.subgraph(inner, left, top, Size { width, height: needed.height }, depth + 1);
                left += width + GAP;
            }
            top += needed.height + GAP;
        }
        for row in &subgraph.rows {
            self.row(row, x + PAD, top, columns(&subgraph.rows));
            top += row_height(row) + GAP;
        }
    }

    fn row(&mut self, row: &Row, x: u32, y: u32, (node_width, pod_width): (u32, u32)) {
        let (middle, line) = (y + row_height(row) / 2, Tone::Faded.colours(self.dark)[1]);
        if let Some(node) = &row.node {
            let height = card_size(node).height;
            self.card(node, x, middle - height / 2, Size { width: node_width, height }, 6);
        }
        let (start, mut top) =
            (x + node_width, middle - stacked(row.pods.iter().map(card_size)).height / 2);
        let left = if node_width > 0 { start + ARROW } else { x };
        for pod in &row.pods {
            let height = card_size(pod).height;
            self.card(pod, left, top, Size { width: pod_width, height }, 15);
            if row.node.is_some() {
                let (bend, level) = (start + ARROW / 2 - 3, top + height / 2);
                self.add(format_args!("<path d=\"M{start} {middle}C{bend} {middle} {bend} {level} {} {level}\" fill=\"none\" stroke=\"{line}\" stroke-width=\"1.5\"/>", left - 7));
                self.add(format_args!(
                    "<path d=\"M{} {level}l-7 -4v8z\" fill=\"{line}\"/>",
                    left - 1
                ));
            }
            top += height + GAP;
        }
    }
}

fn dashes(tone: Tone) -> &'static str {
    if tone.is_dashed() { " stroke-dasharray=\"5 4\"" } else { "" }
}
