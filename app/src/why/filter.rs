//! Which nodes could take the pod.

use leptos::prelude::*;
use skewlab::playground::{ConstraintView, Domain, FilterTable, Rejected, Working};

use super::pass_mark::PassMark;
use super::table::{cells, expandable};
use crate::state::Highlights;
use crate::widgets::{Icon, count, list_with_more, prose};

pub fn filter(filter: FilterTable, highlights: Option<Highlights>) -> impl IntoView {
    let verb = if filter.passed == 1 { "passes" } else { "pass" };
    view! {
        <h3>{format!("1 · Filter: {} of {} {verb}", filter.passed, count(filter.total, "node"))}</h3>
        {filter.constraints.into_iter().map(|hard| constraint(hard, highlights)).collect_view()}
        <ul class="rejections">{filter.rejected.into_iter().map(rejected).collect_view()}</ul>
    }
}

fn constraint(constraint: ConstraintView, highlights: Option<Highlights>) -> impl IntoView {
    let limit = format!("Skew ≤ {}", constraint.max_skew);
    let head =
        [constraint.level.as_str(), "Pods", "+ this", "− min", &limit].map(String::from).to_vec();
    let (given, more) = (constraint.domains.len(), constraint.more_domains);
    let draw = move |at: usize, row_index| row(&constraint.domains[at], row_index, highlights);
    view! {
        {expandable(format!("The {} constraint", constraint.level), head, "domain", (given, more), draw)}
        {constraint.note.map(|note| view! { <p class="aside">{note}</p> })}
    }
}

fn row(
    domain: &Domain,
    row_index: Option<usize>,
    highlights: Option<Highlights>,
) -> impl IntoView + use<> {
    let working = match domain.working {
        Working::Hard { incoming, minimum, result, passes } => view! {
            {cells([domain.count, incoming, minimum])}
            <td class=if passes { "passes" } else { "fails" }>{result.to_string()} <PassMark passes /></td>
        }.into_any(),
        _ => view! { <td class="muted" colspan="4">{domain.text.clone()}</td>
        }.into_any(),
    };
    // Highlights that are not the page's change nothing.
    view! {
        <tr aria-rowindex={row_index} {..highlights.unwrap_or_default().on_domain(domain.id)}>
            <th scope="row">{domain.name.clone()}</th>
            {working}
        </tr>
    }
}

fn rejected(rejected: Rejected) -> impl IntoView {
    view! {
        <li>
            <Icon name="cross" />
            <div>
                <strong>{rejected.short}</strong>
                {prose(&format!(": {}", list_with_more(&rejected.nodes, rejected.more_nodes)))}
                <small>{format!("{}: {}", rejected.plugin, rejected.reason)}</small>
            </div>
        </li>
    }
}
