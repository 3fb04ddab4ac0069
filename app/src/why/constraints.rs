//! How each spread constraint stands. Opened, it gives the sum of every domain.

use leptos::prelude::*;
use skewlab::playground::{ConstraintView, Domain, Working};

use super::pass_mark::PassMark;
use crate::state::{Highlights, Viewpoint};
use crate::widgets::{Icon, KeyedList, count};

#[component]
pub fn Constraints() -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    let all = Memo::new(move |_| (0..).zip(frame.get().constraints).collect::<Vec<_>>());
    let title = move || {
        frame
            .read()
            .counted_workload()
            .map_or("Constraints".into(), |name| format!("Constraints of {name}"))
    };
    view! {
        <div class="constraints" hidden=move || all.read().is_empty()>
            <h3>{title}</h3>
            <KeyedList each=all key=|(index, _)| *index children=constraint />
        </div>
    }
}

fn constraint(numbered: Memo<(u32, ConstraintView)>) -> impl IntoView {
    let (frame, highlights) = (expect_context::<Viewpoint>().frame, expect_context::<Highlights>());
    let index = numbered.read_untracked().0;
    let constraint = Memo::new(move |_| numbered.get().1);
    let sums =
        move || constraint.get().domains.into_iter().map(|it| sum(it, highlights)).collect_view();
    let more = move || Some(constraint.read().more_domains).filter(|more| *more > 0);
    view! {
        <details class="card constraint">
            <summary {..highlights.on_constraint(index)}>{move || standing(constraint.get())}</summary>
            <p>{move || constraint.with(meaning)}</p>
            <p>{move || format!("{}:", frame.read().caption)}</p>
            <div class="sums">{sums}</div>
            <p class="more">{move || more().map(|more| count(more, "more domain"))}</p>
        </details>
    }
}

fn standing(constraint: ConstraintView) -> impl IntoView {
    let ConstraintView {
        level, hard, is_default, distribution, skew, max_skew, note, domains, ..
    } = constraint;
    let kind =
        [if hard { "hard" } else { "soft" }, if is_default { ", default" } else { "" }].concat();
    let within = hard.then_some(skew <= max_skew);
    let words =
        if hard { format!("skew {skew}, maxSkew {max_skew}") } else { format!("skew {skew}") };
    view! {
        <strong>{level}</strong>
        <span class="tag">{kind}</span>
        <code class="clipped">{distribution}</code>
        <Icon name="down" />
        <span class="skew" hidden=domains.is_empty() data-within=within.map(|it| it.to_string())>
            {words}
            {within.map(|passes| view! { <PassMark passes /> })}
        </span>
        {note.map(|note| view! { <span class="constraint-note">{note}</span> })}
    }
}

fn meaning(constraint: &ConstraintView) -> String {
    let effect =
        if constraint.hard { "is a limit" } else { "is no limit here: the constraint only scores" };
    format!(
        "{} Spreads over {}. maxSkew {} {effect}.",
        constraint.counts, constraint.key, constraint.max_skew
    )
}

fn sum(domain: Domain, highlights: Highlights) -> impl IntoView {
    let passes = match domain.working {
        Working::Hard { passes, .. } => Some(passes),
        Working::Soft { .. } | Working::NotCounted => None,
    };
    view! {
        <div class="domain-sum" tabindex="0" data-within=passes.map(|it| it.to_string()) {..highlights.on_domain(domain.id)}>
            <span class="clipped">{domain.name}</span>
            <code>{domain.text}</code>
            {passes.map(|passes| view! { <PassMark passes /> })}
        </div>
    }
}
