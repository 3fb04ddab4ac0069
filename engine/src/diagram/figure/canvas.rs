//! Shapes, text and colours, and the SVG document around them.

use std::fmt::Write;

use super::FigureTheme;
use crate::diagram::layout;

/// That of a column of text in most documentation themes.
pub const WIDTH: i32 = 688;
pub const MARGIN: i32 = 16;
pub const INNER_WIDTH: i32 = WIDTH - 2 * MARGIN;

/// In the light theme and in the dark one. No two have the same light value, which names the colour
/// in the style sheet of a figure that follows the reader's scheme.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(&'static str, &'static str);

pub const NONE: Colour = Colour("none", "none");
pub const PAPER: Colour = Colour("#ffffff", "#161b25");
pub const WASH: Colour = Colour("#f4f6fa", "#1f2736");
pub const BORDER: Colour = Colour("#d3d9e5", "#3b4760");
pub const INK: Colour = Colour("#192030", "#e7ebf3");
pub const MUTED: Colour = Colour("#566179", "#a6b1c7");
pub const GREY: Colour = Colour("#b4bdce", "#505c75");
pub const RED: Colour = Colour("#b3261a", "#ff9d92");
pub const RED_WASH: Colour = Colour("#fdebe8", "#3a1f22");
pub const AMBER: Colour = Colour("#945800", "#f2c366");
pub const AMBER_WASH: Colour = Colour("#fff5dc", "#332a17");
pub const GREEN: Colour = Colour("#14753a", "#74d69a");
pub const SERIES: [Colour; 6] = [
    Colour("#2b59d9", "#8fb0ff"),
    Colour("#b4470f", "#f5a56e"),
    Colour("#0b7568", "#5fd0bf"),
    Colour("#8a3fc4", "#cfa3f5"),
    Colour("#b8266b", "#f79ac4"),
    Colour("#5c6b12", "#bfd063"),
];
const OTHERS: [Colour; 11] =
    [PAPER, WASH, BORDER, INK, MUTED, GREY, RED, RED_WASH, AMBER, AMBER_WASH, GREEN];

#[derive(Clone, Copy)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn square(x: i32, y: i32, side: i32) -> Self {
        Self { x, y, width: side, height: side }
    }
}

#[derive(Clone, Copy)]
pub struct Paint {
    pub fill: Colour,
    pub stroke: Colour,
    pub is_dashed: bool,
}

impl Paint {
    pub fn solid(fill: Colour, stroke: Colour) -> Self {
        Self { fill, stroke, is_dashed: false }
    }

    pub fn dashed(fill: Colour, stroke: Colour) -> Self {
        Self { fill, stroke, is_dashed: true }
    }
}

#[derive(Clone, Copy)]
pub struct Font {
    size: i32,
    is_bold: bool,
    anchor: &'static str,
}

pub const HEADLINE: Font = Font { size: 15, ..TITLE };
pub const TITLE: Font = Font { is_bold: true, ..BODY };
pub const BODY: Font = Font { size: 13, ..SMALL };
pub const STRONG: Font = Font { is_bold: true, ..SMALL };
pub const SMALL: Font = Font { size: 12, is_bold: false, anchor: "start" };

impl Font {
    pub fn centred(self) -> Self {
        Self { anchor: "middle", ..self }
    }

    pub fn right(self) -> Self {
        Self { anchor: "end", ..self }
    }

    pub fn width(self, text: &str) -> i32 {
        layout::text_width(text, self.size as u32, self.is_bold) as i32
    }

    /// Cuts the middle of a name that is too wide, since names of nodes differ at their ends.
    pub fn shortened(self, text: &str, width: i32) -> String {
        if self.width(text) <= width {
            return text.into();
        }
        let letters: Vec<char> = text.chars().collect();
        let keeping = |kept: usize| -> String {
            let (start, end) = (&letters[..kept / 2], &letters[letters.len() - kept.div_ceil(2)..]);
            start.iter().chain(&['…']).chain(end).collect()
        };
        let mut candidates = (0..letters.len().min(200)).rev().map(keeping);
        candidates.find(|text| self.width(text) <= width).unwrap_or_default()
    }

    /// The last of `most` lines takes all that is left, shortened.
    pub fn wrapped(self, text: &str, width: i32, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            let is_last = lines.len() == most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(&format!("{line} {word}")) <= width => {
                    *line += &format!(" {word}");
                }
                _ => lines.push(word.into()),
            }
        }
        lines.iter().map(|line| self.shortened(line, width)).collect()
    }
}

/// A pod, drawn at the origin so that an animation can move it.
pub struct Sprite {
    pub id: String,
    pub at: (i32, i32),
    pub markup: String,
}

pub struct Canvas {
    pub theme: FigureTheme,
    /// Shapes of a higher layer cover those of a lower one, in whichever order they were drawn.
    pub layer: usize,
    pub shapes: Vec<(usize, String)>,
    pub sprites: Vec<Sprite>,
}

impl Canvas {
    pub fn new(theme: FigureTheme) -> Self {
        Self { theme, layer: 0, shapes: Vec::new(), sprites: Vec::new() }
    }

    fn value(&self, Colour(light, dark): Colour) -> &'static str {
        if self.theme == FigureTheme::Dark { dark } else { light }
    }

    pub fn rect(&mut self, Rect { x, y, width, height }: Rect, radius: i32, paint: Paint) {
        let (fill, stroke) = (self.value(paint.fill), self.value(paint.stroke));
        let dashes = if paint.is_dashed { r#" stroke-dasharray="3 2""# } else { "" };
        let markup = format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}" stroke="{stroke}"{dashes}/>"#
        );
        self.shapes.push((self.layer, markup));
    }

    pub fn line(&mut self, path: &str, colour: Colour, dashes: &str) {
        let stroke = self.value(colour);
        let markup = format!(
            r#"<path d="{path}" fill="none" stroke="{stroke}" stroke-width="1.5" stroke-dasharray="{dashes}"/>"#
        );
        self.shapes.push((self.layer, markup));
    }

    pub fn area(&mut self, path: &str, colour: Colour, opacity: f32) {
        let fill = self.value(colour);
        let markup = format!(r#"<path d="{path}" fill="{fill}" fill-opacity="{opacity:.2}"/>"#);
        self.shapes.push((self.layer, markup));
    }

    /// `y` is the baseline.
    pub fn text(&mut self, text: &str, (x, y): (i32, i32), font: Font, colour: Colour) {
        if text.is_empty() {
            return;
        }
        let (size, fill) = (font.size, self.value(colour));
        let mut markup = format!(r#"<text x="{x}" y="{y}" font-size="{size}" fill="{fill}""#);
        if font.is_bold {
            markup += r#" font-weight="600""#;
        }
        if font.anchor != "start" {
            _ = write!(markup, r#" text-anchor="{}""#, font.anchor);
        }
        self.shapes.push((self.layer + 1, format!("{markup}>{}</text>", escaped(text))));
    }

    pub fn sprite(&mut self, id: &str, at: (i32, i32), draw: impl FnOnce(&mut Self)) {
        let mut own = Self::new(self.theme);
        draw(&mut own);
        let markup = own.shapes.into_iter().map(|(_, markup)| markup).collect();
        self.sprites.push(Sprite { id: escaped(id), at, markup });
    }

    pub fn into_svg(mut self, height: i32, description: &str) -> String {
        self.shapes.sort_by_key(|(layer, _)| *layer);
        let mut body: String = self.shapes.into_iter().map(|(_, shape)| shape + "\n").collect();
        for Sprite { id, at: (x, y), markup } in self.sprites {
            _ = writeln!(body, r#"<g data-pod="{id}" transform="translate({x} {y})">{markup}</g>"#);
        }
        document(self.theme, height, description, &body)
    }
}

/// Characters that XML forbids become spaces.
fn escaped(text: &str) -> String {
    let is_forbidden = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.replace(is_forbidden, " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn document(theme: FigureTheme, height: i32, description: &str, body: &str) -> String {
    let canvas = Canvas::new(theme);
    let (paper, border) = (canvas.value(PAPER), canvas.value(BORDER));
    let (class, style) = match theme {
        FigureTheme::System => (r#" class="skewlab-system""#, dark_style()),
        _ => ("", String::new()),
    };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\"{class} \
         font-family=\"Inter, system-ui, -apple-system, 'Segoe UI', Helvetica, Arial, sans-serif\">\n<title>{}</title>\n{style}\
         <rect x=\"0.5\" y=\"0.5\" width=\"{}\" height=\"{}\" rx=\"12\" fill=\"{paper}\" stroke=\"{border}\"/>\n{body}</svg>\n",
        escaped(description),
        WIDTH - 1,
        height - 1,
    )
}

/// The class keeps the rules to this figure when it is pasted into a page.
fn dark_style() -> String {
    let rules = OTHERS.iter().chain(&SERIES).flat_map(|Colour(light, dark)| {
        ["fill", "stroke"]
            .map(|part| format!(".skewlab-system [{part}='{light}']{{{part}:{dark}}}"))
    });
    format!("<style>@media (prefers-color-scheme:dark){{{}}}</style>\n", String::from_iter(rules))
}

/// One SVG that shows either of two of the same size.
pub fn by_colour_scheme(light: &str, dark: &str) -> String {
    let start = light.split_inclusive("</title>").next().unwrap_or_default();
    format!(
        "{start}\n<style>@media (prefers-color-scheme:dark){{.skewlab-light{{display:none}}.skewlab-dark{{display:inline}}}}</style>\n\
         <g class=\"skewlab-light\">{light}</g>\n<g class=\"skewlab-dark\" display=\"none\">{dark}</g>\n</svg>\n"
    )
}
