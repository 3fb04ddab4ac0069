//! A run as one SVG that plays by CSS alone. Without the animations, it is the last picture.

use std::collections::BTreeMap;
use std::fmt::Write;

use indexmap::{IndexMap, IndexSet};

use super::canvas::*;
use super::picture::{description, draw_each};
use super::snapshot::Snapshot;
use super::storyboard::clock;
use super::{FigureDetail, FigureTheme};

const SECONDS_A_FRAME: f64 = 1.8;
/// The last frame stays for this many frames more.
const PAUSE: usize = 2;
/// The part of a frame in which pods move to their places.
const MOVING: f64 = 0.25;
const PLAYER_HEIGHT: i32 = 20;
const CLOCK_WIDTH: i32 = 104;

/// A pod through the frames.
struct Track<'a> {
    places: Vec<Option<(i32, i32)>>,
    /// The frames in which it has each look.
    looks: IndexMap<&'a str, Vec<bool>>,
}

pub fn animation(snapshots: &[Snapshot], theme: FigureTheme, detail: FigureDetail) -> String {
    let (mut canvases, height) = draw_each(snapshots, theme, detail, PLAYER_HEIGHT);
    let frames = snapshots.len();
    for (index, canvas) in canvases.iter_mut().enumerate() {
        draw_progress(canvas, snapshots, index, height);
    }
    // A shape is written once, with the frames that have it.
    let mut shapes = IndexMap::<_, Vec<bool>>::new();
    let mut tracks = IndexMap::new();
    for (index, canvas) in canvases.iter().enumerate() {
        for shape in &canvas.shapes {
            shapes.entry(shape).or_insert_with(|| vec![false; frames])[index] = true;
        }
        for Sprite { id, at, markup } in &canvas.sprites {
            let new = || Track { places: vec![None; frames], looks: IndexMap::new() };
            let track = tracks.entry(id).or_insert_with(new);
            track.places[index] = Some(*at);
            track.looks.entry(markup).or_insert_with(|| vec![false; frames])[index] = true;
        }
    }
    let mut layers = BTreeMap::<_, String>::new();
    for ((layer, markup), shown) in shapes {
        *layers.entry((*layer, shown)).or_default() += markup;
    }
    let mut sheet = StyleSheet { frames, keyframes: IndexSet::new() };
    let mut body = String::new();
    for ((_, shown), markup) in layers {
        _ = writeln!(body, "{}", sheet.shown_in(&shown, &markup));
    }
    for (id, Track { places, looks }) in tracks {
        let looks: String = looks.iter().map(|(look, shown)| sheet.shown_in(shown, look)).collect();
        _ = writeln!(body, r#"<g data-pod="{id}"{}>{looks}</g>"#, sheet.moving(&places));
    }
    let title = snapshots.last().map(description).unwrap_or_default();
    let body = sheet.into_markup() + &body;
    document(theme, height + PLAYER_HEIGHT, &format!("An animation that ends so: {title}"), &body)
}

fn draw_progress(canvas: &mut Canvas, snapshots: &[Snapshot], index: usize, top: i32) {
    let (frame, y, length) = (&snapshots[index].frame, top + 2, INNER_WIDTH - CLOCK_WIDTH);
    let done = length * (index + 1) as i32 / snapshots.len() as i32;
    canvas.line(&format!("M{MARGIN} {y}h{length}"), BORDER, "none");
    canvas.layer += 1;
    canvas.line(&format!("M{MARGIN} {y}h{done}"), SERIES[0], "none");
    let step = if frame.is_outcome { "Outcome".into() } else { format!("Step {}", frame.step) };
    let has_clock = snapshots.iter().any(|snapshot| snapshot.frame.time_ms >= 10_000);
    let text = if has_clock { format!("{step}, {}", clock(frame.time_ms)) } else { step };
    canvas.text(&text, (WIDTH - MARGIN, y + 4), SMALL.right(), MUTED);
}

struct StyleSheet {
    frames: usize,
    /// Each with its timing function.
    keyframes: IndexSet<(String, &'static str)>,
}

impl StyleSheet {
    fn percent(&self, frame: f64) -> String {
        format!("{:.2}%", 100.0 * frame / (self.frames + PAUSE) as f64)
    }

    /// An FNV-1a hash of its content, so that two figures pasted into one page do not clash.
    fn name(&self, keyframes: &str) -> String {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for byte in keyframes.bytes().chain(self.frames.to_string().bytes()) {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
        format!("k{hash:x}")
    }

    fn class(&mut self, keyframes: String, timing: &'static str) -> String {
        let attribute = format!(r#" class="{}""#, self.name(&keyframes));
        self.keyframes.insert((keyframes, timing));
        attribute
    }

    fn shown_in(&mut self, shown: &[bool], markup: &str) -> String {
        if !shown.contains(&false) {
            return markup.into();
        }
        let mut keyframes = String::new();
        for (index, is_shown) in shown.iter().enumerate() {
            if index == 0 || shown[index - 1] != *is_shown {
                let (at, opacity) = (self.percent(index as f64), u8::from(*is_shown));
                _ = write!(keyframes, "{at}{{opacity:{opacity}}}");
            }
        }
        let at_rest = if shown.last() == Some(&true) { "" } else { r#" opacity="0""# };
        format!("<g{}{at_rest}>{markup}</g>", self.class(keyframes, "step-end"))
    }

    /// The attributes of a pod that goes from place to place.
    fn moving(&mut self, places: &[Option<(i32, i32)>]) -> String {
        let key =
            |at: String, (x, y): (i32, i32)| format!("{at}{{transform:translate({x}px,{y}px)}}");
        let first = places.iter().flatten().next().copied().unwrap_or_default();
        let (mut moves, mut last) = (String::new(), first);
        for (index, place) in places.iter().enumerate() {
            if let Some(place) = place.filter(|place| *place != last) {
                moves += &key(self.percent(index as f64), last);
                moves += &key(self.percent(index as f64 + MOVING), place);
                last = place;
            }
        }
        let at_rest = format!(r#" transform="translate({} {})""#, last.0, last.1);
        if moves.is_empty() {
            return at_rest;
        }
        let keyframes = key("0%".into(), first) + &moves + &key("100%".into(), last);
        at_rest + &self.class(keyframes, "ease-in-out")
    }

    fn into_markup(self) -> String {
        let seconds = SECONDS_A_FRAME * (self.frames + PAUSE) as f64;
        let mut rules = String::new();
        for (keyframes, timing) in &self.keyframes {
            let name = self.name(keyframes);
            _ = writeln!(
                rules,
                ".{name}{{animation:{name} {seconds:.1}s {timing} infinite}}@keyframes {name}{{{keyframes}}}"
            );
        }
        format!("<style>@media (prefers-reduced-motion:no-preference){{\n{rules}}}</style>\n")
    }
}
