//! A table of any length, of which only the rows in sight are in the page.

use super::table::{column_heads, table};
use crate::ui::*;

/// A table of up to this many rows is drawn whole.
pub const MOST_DRAWN_ROWS: usize = 32;
const ROWS_ABOVE: usize = 10;
const ROW_PX: usize = 28;

/// Draws the row of an index, with the attributes that tell a screen reader where it is.
pub type DrawRow = Callback<(usize, Vec<Attribute>), View>;

pub fn long_table(label: String, head: Vec<String>, length: usize, draw: DrawRow) -> View {
    if length <= MOST_DRAWN_ROWS {
        return table(label, head, each(0..length, |index| draw.run((index, Vec::new()))));
    }
    let scroller = <NodeRef>::new();
    let scrolled = RwSignal::new(());
    // Read from the element, which outlasts this table when another takes its place.
    let first = memo(move || {
        scrolled.track();
        let above = scroller.get().map_or(0, |it| it.scroll_top()) as usize / ROW_PX;
        above.saturating_sub(ROWS_ABOVE).min(length - MOST_DRAWN_ROWS)
    });
    let rows = move || {
        each(first.get()..first.get() + MOST_DRAWN_ROWS, |index| {
            draw.run((index, vec![Attribute::new("aria-rowindex", (index + 2).to_string())]))
        })
    };
    let height = |rows: usize| format!("{}px", rows * ROW_PX);
    view! {
        <div
            class="table-scroll long"
            tabindex="0"
            var:row=height(1)
            var:above=move || height(first.get())
            var:below=move || height(length - MOST_DRAWN_ROWS - first.get())
            node_ref=scroller
            on:scroll=move |_| scrolled.set(())
        >
            <table aria-label=label aria-rowcount=(length + 1).to_string()>
                <thead>
                    <tr aria-rowindex="1">{column_heads(head)}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
}
