//! The tables of the why panel.

use leptos::prelude::*;
use skewlab::playground::Table;

use crate::widgets::{each, table};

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
