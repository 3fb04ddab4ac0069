//! Which nodes could take the pod.

use skewlab::playground::{Domain, Filter, Rejected, Rule, Working};

use super::table::{Rows, cells, expandable};
use crate::picture::PassMark;
use crate::state::Spotlight;
use crate::ui::*;
use crate::widgets::{Icon, count, list_with_more, prose};

pub fn filter(filter: Filter, spotlight: Option<Spotlight>) -> View {
    let verb = if filter.passed == 1 { "passes" } else { "pass" };
    view! {
        <h3>{format!("1 · Filter: {} of {} {verb}", filter.passed, count(filter.total, "node"))}</h3>
        {each(filter.rules, |hard| rule(hard, spotlight))}
        <ul class="rejections">{each(filter.rejected, rejected)}</ul>
    }
}

fn rule(rule: Rule, spotlight: Option<Spotlight>) -> impl IntoView {
    let limit = format!("Skew ≤ {}", rule.max_skew);
    let head = [rule.level.as_str(), "Pods", "+ this", "− min", &limit].map(String::from).to_vec();
    let (given, more) = (rule.domains.len(), rule.more_domains);
    let draw =
        Callback::new(move |(at, place): (usize, _)| row(&rule.domains[at], place, spotlight));
    view! {
        {expandable(format!("The {} rule", rule.level), head, "domain", Rows { given, more, draw })}
        {rule.note.map(|note| view! { <p class="aside">{note}</p> })}
    }
}

fn row(domain: &Domain, place: Vec<Attribute>, spotlight: Option<Spotlight>) -> View {
    let working = match domain.working {
        Working::Hard { incoming, minimum, result, passes } => view! {
            {cells([domain.count, incoming, minimum])}
            <td class=if passes { "passes" } else { "fails" }>{result.to_string()} <PassMark passes /></td>
        },
        _ => view! { <td class="muted" colspan="4">{domain.text.clone()}</td> },
    };
    // A spotlight of its own lights nothing.
    view! {
        <tr {..place} {..spotlight.unwrap_or_default().on_domain(domain.id)}>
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
