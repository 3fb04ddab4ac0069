//! A table with a row of column heads.

use leptos::prelude::*;

/// It scrolls sideways when too wide, and so takes the focus.
pub fn table(label: String, head: Vec<String>, rows: impl IntoView) -> impl IntoView {
    view! {
        <div class="table-scroll" tabindex="0">
            <table aria-label=label>
                <thead>
                    <tr>{column_heads(head)}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
}

pub(super) fn column_heads(head: Vec<String>) -> impl IntoView {
    head.into_iter().map(|cell| view! { <th scope="col">{cell}</th> }).collect_view()
}
