//! The tables of the working.

use leptos::prelude::*;
use skewlab::playground::{WorkingPart, WorkingTable};

use crate::state::Viewpoint;
use crate::widgets::{MOST_DRAWN_ROWS, count, long_table, prose, table};

pub fn cells(values: impl IntoIterator<Item = impl ToString>) -> impl IntoView {
    values.into_iter().map(|value| view! { <td>{value.to_string()}</td> }).collect_view()
}

pub fn part(part: WorkingPart) -> impl IntoView {
    match part {
        WorkingPart::Heading(text) => view! { <h3>{text}</h3> }.into_any(),
        WorkingPart::Sentence(text) => view! { <p class="reasoning">{prose(&text)}</p> }.into_any(),
        WorkingPart::Table(table) => titled(table).into_any(),
    }
}

fn titled(WorkingTable { title, head, rows }: WorkingTable) -> impl IntoView {
    let row = |row: Vec<String>| {
        let cells = row.iter().map(|cell| view! { <td>{prose(cell)}</td> }).collect_view();
        view! { <tr class="words">{cells}</tr> }
    };
    let rows = rows.into_iter().map(row).collect_view();
    view! {
        <h3>{title.clone()}</h3>
        {table(title, head, rows)}
    }
}

/// The `given` rows, and a button that asks the engine for the `more` that it left out.
pub fn expandable<V: IntoView + 'static>(
    label: String,
    head: Vec<String>,
    noun: &'static str,
    (given, more): (usize, u32),
    draw: impl Fn(usize, Option<usize>) -> V + Send + 'static,
) -> impl IntoView {
    let request = expect_context::<Viewpoint>().request;
    let offer = match more {
        0 => "Show fewer".to_owned(),
        _ => format!("Show {}", count(more, &format!("more {noun}"))),
    };
    view! {
        {(given > 0).then(|| long_table(label, head, given, draw))}
        <p class="aside" hidden={more == 0 && given <= MOST_DRAWN_ROWS}>
            <button class="link" on:click=move |_| request.update(|it| it.all_rows = more > 0)>
                {offer}
            </button>
        </p>
    }
}
