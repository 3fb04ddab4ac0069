//! The tables of the why panel.

use leptos::prelude::*;
use skewlab::playground::Table;

use crate::widgets::each;

/// It scrolls sideways when too wide, and so takes the focus.
pub fn table(label: String, head: Vec<String>, rows: Vec<AnyView>) -> AnyView {
    view! {
        <div class="table-scroll" tabindex="0">
            <table aria-label=label>
                <thead>
                    <tr>{each(head, |cell| view! { <th scope="col">{cell}</th> })}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
    .into_any()
}

pub fn cells(values: impl IntoIterator<Item = impl ToString>) -> Vec<AnyView> {
    each(values, |value| view! { <td>{value.to_string()}</td> })
}

pub fn titled(Table { title, head, rows }: Table) -> impl IntoView {
    let rows = each(rows, |row| view! { <tr class="words">{cells(row)}</tr> });
    view! {
        <h3>{title.clone()}</h3>
        {table(title, head, rows)}
    }
}
