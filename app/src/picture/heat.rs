//! The nodes of a large cluster as one square each, shaded by their pods.

use std::fmt::Write;

use leptos::prelude::*;

use crate::state::Viewpoint;
use crate::widgets::count;

/// Shade 0 is a node without pods. `heat.css` has the colours.
const SHADES: u32 = 4;
const CELL: usize = 10;
const LARGEST_CELL_PX: usize = 16;

/// 1 for the fewest pods that any node has, and `SHADES` for the most.
pub fn shade(pods: u32, [fewest, most]: [u32; 2]) -> u32 {
    let fewest = fewest.max(1);
    match pods {
        0 => 0,
        _ if most <= fewest => 2,
        _ => 1 + (pods.clamp(fewest, most) - fewest) * (SHADES - 1) / (most - fewest),
    }
}

/// The fewest and the most pods on a node.
#[derive(Clone, Copy)]
pub struct HeatRange(pub Memo<[u32; 2]>);

impl HeatRange {
    pub fn of(view: Viewpoint) -> Self {
        Self(Memo::new(move |_| {
            let frame = view.frame.read();
            frame.heat_range.unwrap_or_else(|| {
                let pods = || frame.root.all_nodes().into_iter().map(|node| node.pods.total());
                [pods().min().unwrap_or(0), pods().max().unwrap_or(0)]
            })
        }))
    }
}

fn range_in_words(fewest: u32, most: u32) -> String {
    let most_pods = count(most, "pod");
    if fewest == most {
        format!("{most_pods} a node")
    } else {
        format!("{fewest} to {most_pods} a node")
    }
}

pub fn heat_map(cells: &[Option<u32>], range: [u32; 2]) -> impl IntoView + use<> {
    let columns = (2 * cells.len()).isqrt().max(12);
    // One path for each shade and one for the crosses, however many nodes there are.
    let mut paths = [const { String::new() }; SHADES as usize + 2];
    for (index, cell) in cells.iter().enumerate() {
        let (x, y) = (index % columns * CELL + 1, index / columns * CELL + 1);
        let (path, outline) = match cell {
            Some(pods) => (shade(*pods, range), "h8v8h-8z"),
            None => (SHADES + 1, "l8 8m0-8l-8 8"),
        };
        _ = write!(paths[path as usize], "M{x} {y}{outline}");
    }
    let up = || cells.iter().flatten().copied();
    let words = match up().min().zip(up().max()) {
        Some((fewest, most)) => range_in_words(fewest, most),
        None => "every node is down".into(),
    };
    let [empty, first, second, third, fourth, down] = paths;
    view! {
        <div class="heat">
            <svg
                aria-hidden="true"
                preserveAspectRatio="xMinYMin"
                viewBox=format!("0 0 {} {}", columns * CELL, cells.len().div_ceil(columns) * CELL)
                style:max-width=format!("{}px", columns * LARGEST_CELL_PX)
            >
                <path d=empty />
                <path d=first />
                <path d=second />
                <path d=third />
                <path d=fourth />
                <path d=down />
            </svg>
            <p>{words}</p>
        </div>
    }
}

#[component]
pub fn HeatLegend() -> impl IntoView {
    let range = expect_context::<HeatRange>().0;
    move || {
        let [fewest, most] = range.get();
        view! {
            <span class="heat-legend">
                <span>"A square is a node:"</span> <span class="heat-scale" hidden={fewest == most}></span> {range_in_words(fewest, most)}
            </span>
        }
    }
}
