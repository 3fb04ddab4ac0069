//! How the nodes that passed were ranked.

use leptos::prelude::*;
use skewlab::playground::{ScoreRow, Scores};

use super::table::{cells, expandable};
use crate::widgets::Icon;

/// Plugins that score every node alike decide nothing, so they share one column.
pub fn scores(Scores { plugins, rows, more_rows }: Scores) -> impl IntoView {
    let (deciding, alike): (Vec<_>, Vec<_>) =
        (0..plugins.len()).partition(|&at| plugins[at].differs);
    let mut head = vec!["Node".to_owned()];
    head.extend(deciding.iter().map(|&at| plugins[at].short.clone()));
    head.extend((!alike.is_empty()).then(|| "Other".to_owned()));
    head.push("Total".to_owned());

    let score = |row: &ScoreRow, at: usize| row.scores.get(at).copied().unwrap_or(0);
    let key = plugins
        .iter()
        .enumerate()
        .map(|(at, plugin)| {
            let column = match rows.first() {
                Some(row) if !plugin.differs => format!("{} on every node", score(row, at)),
                _ => plugin.short.clone(),
            };
            view! {
                <li>
                    <span>{format!("{} × {}", plugin.name, plugin.weight)}</span>
                    <span>{column}</span>
                </li>
            }
        })
        .collect_view();
    let given = rows.len();
    let draw = move |at: usize, row_index: Option<usize>| {
        let row = &rows[at];
        let mut numbers: Vec<i64> = deciding.iter().map(|&at| score(row, at)).collect();
        numbers.extend(
            (!alike.is_empty()).then(|| alike.iter().map(|&at| score(row, at)).sum::<i64>()),
        );
        numbers.push(row.total);
        let star = row.chosen.then(|| {
            view! {
                <span role="img" aria-label="chosen">
                    <Icon name="star" />
                </span>
            }
        });
        view! {
            <tr aria-rowindex=row_index data-chosen=row.chosen>
                <th scope="row">{row.node.clone()} {star}</th>
                {cells(numbers)}
            </tr>
        }
    };
    view! {
        <h3>"2 · Score"</h3>
        {expandable("Scores".to_owned(), head, "node", (given, more_rows), draw)}
        <details class="plugins">
            <summary>"Plugins and weights"</summary>
            <ul>{key}</ul>
        </details>
    }
}
