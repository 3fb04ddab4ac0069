//! Changed lines, among those around them.

use leptos::prelude::*;
use skewlab::playground::advice::{DiffLine, LineChange};

pub fn diff(lines: Vec<DiffLine>) -> impl IntoView {
    let indent = |line: &DiffLine| line.text.find(|letter| letter != ' ');
    let shown = lines.iter().filter(|line| line.change != LineChange::Gap);
    let margin = " ".repeat(shown.filter_map(indent).min().unwrap_or(0));
    let lines = lines
        .into_iter()
        .map(|DiffLine { change, text, .. }| {
            let (class, mark) = match change {
                LineChange::Same => ("same", ' '),
                LineChange::Removed => ("removed", '-'),
                LineChange::Added => ("added", '+'),
                LineChange::Gap => ("gap", '…'),
            };
            let text = format!("{mark} {}", text.strip_prefix(&margin).unwrap_or(&text));
            view! { <span class=class>{text}</span> }
        })
        .collect_view();
    view! { <pre class="diff">{lines}</pre> }
}
