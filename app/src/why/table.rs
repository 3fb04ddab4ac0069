//! The tables of the why panel.

use skewlab::playground::Table;

use crate::state::Viewpoint;
use crate::ui::*;
use crate::widgets::{DrawRow, MOST_DRAWN_ROWS, count, long_table, table};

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

/// The rows that the engine has given, and a button that asks for the rest.
pub fn expandable(label: String, head: Vec<String>, noun: &str, rows: Rows) -> View {
    let request = expect_context::<Viewpoint>().request;
    let Rows { given, more, draw } = rows;
    let offer = match more {
        0 => "Show fewer".to_owned(),
        _ => format!("Show {}", count(more, &format!("more {noun}"))),
    };
    view! {
        {(given > 0).then(|| long_table(label, head, given, draw))}
        <p class="aside" hidden=more == 0 && given <= MOST_DRAWN_ROWS>
            <button class="link" on:click=move |_| request.update(|it| it.all_rows = more > 0)>
                {offer}
            </button>
        </p>
    }
}

pub struct Rows {
    pub given: usize,
    pub more: u32,
    pub draw: DrawRow,
}
