//! A table of any length, of which only the rows in sight are in the page.

use leptos::html;
use leptos::prelude::*;

use super::table::{column_heads, table};

/// A table of up to this many rows is drawn whole.
pub const MOST_DRAWN_ROWS: usize = 32;
const ROWS_ABOVE: usize = 10;
const ROW_PX: usize = 28;

/// `draw` takes a row's index and its `aria-rowindex`, which a row needs if others are left out.
pub fn long_table<V: IntoView + 'static>(
    label: String,
    head: Vec<String>,
    length: usize,
    draw: impl Fn(usize, Option<usize>) -> V + Send + 'static,
) -> AnyView {
    if length <= MOST_DRAWN_ROWS {
        return table(label, head, (0..length).map(|index| draw(index, None)).collect_view())
            .into_any();
    }
    let scroller = NodeRef::<html::Div>::new();
    let scrolled = Trigger::new();
    // Read from the element, which outlasts this table when another takes its place.
    let first = Memo::new(move |_| {
        scrolled.track();
        let above = scroller.get().map_or(0, |it| it.scroll_top()) as usize / ROW_PX;
        above.saturating_sub(ROWS_ABOVE).min(length - MOST_DRAWN_ROWS)
    });
    let rows = move || {
        let shown = first.get()..first.get() + MOST_DRAWN_ROWS;
        shown.map(|index| draw(index, Some(index + 2))).collect_view()
    };
    let height = |rows: usize| format!("{}px", rows * ROW_PX);
    view! {
        <div
            class="table-scroll long"
            tabindex="0"
            style=("--row", height(1))
            style=("--undrawn", height(length - MOST_DRAWN_ROWS))
            // Last, since it reads the scroll position, which a table short of its height would lose.
            style=("--above", move || height(first.get()))
            node_ref=scroller
            on:scroll=move |_| scrolled.notify()
        >
            <table aria-label=label aria-rowcount=(length + 1).to_string()>
                <thead>
                    <tr aria-rowindex="1">{column_heads(head)}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}
