//! The tables of the why panel.

use skewlab::playground::Table;

use crate::ui::*;
use crate::widgets::table;

pub fn cells(values: impl IntoIterator<Item = impl ToString>) -> Vec<View> {
    each(values, |value| view! { <td>{value.to_string()}</td> })
}

pub fn titled(Table { title, head, rows }: Table) -> impl IntoView {
    let rows = each(rows, |row| view! { <tr class="words">{cells(row)}</tr> });
    view! {
        <h3>{title.clone()}</h3>
        {table(title, head, rows)}
    }
}
