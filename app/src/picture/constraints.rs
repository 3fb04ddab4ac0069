//! Each spread constraint's standing. Opened, it lists every domain, whatever the picture
//! groups by.

use leptos::prelude::*;
use skewlab::playground::ConstraintView;

use super::domain::{PassMark, named_workings};
use crate::state::{Highlights, Viewpoint};
use crate::widgets::{Icon, KeyedList, count};

#[component]
pub fn Constraints() -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    let constraints =
        Memo::new(move |_| (0..).zip(frame.read().constraints.iter().cloned()).collect::<Vec<_>>());
    view! {
        <div class="rules">
            <KeyedList each=constraints key=|(index, _)| *index children=constraint />
        </div>
    }
}

fn constraint(numbered: Memo<(u32, ConstraintView)>) -> impl IntoView {
    let index = numbered.read_untracked().0;
    let constraint = Memo::new(move |_| numbered.with(|(_, constraint)| constraint.clone()));
    let kind = Memo::new(move |_| {
        let constraint = constraint.read();
        match (constraint.hard, constraint.is_default) {
            (true, false) => "hard",
            (false, false) => "soft",
            (true, true) => "hard, default",
            (false, true) => "soft, default",
        }
    });
    let within = Memo::new(move |_| {
        constraint
            .with(|constraint| constraint.hard.then_some(constraint.skew <= constraint.max_skew))
    });
    let skew = Memo::new(move |_| {
        let constraint = constraint.read();
        match constraint.hard {
            true => format!("skew {} of {}", constraint.skew, constraint.max_skew),
            false => format!("skew {}", constraint.skew),
        }
    });
    let more = Memo::new(move |_| {
        let constraint = constraint.read();
        (constraint.more_domains > 0).then(|| count(constraint.more_domains, "more domain"))
    });
    let note = Memo::new(move |_| constraint.read().note.clone());
    view! {
        <details class="card rule">
            <summary {..expect_context::<Highlights>().on_constraint(index)}>
                <strong>{move || constraint.read().level.clone()}</strong>
                <span class="tag">{move || kind.get()}</span>
                <code class="clipped">{move || constraint.read().distribution.clone()}</code>
                <span
                    class="skew"
                    hidden=move || constraint.read().domains.is_empty()
                    data-within=move || within.get().map(|it| it.to_string())
                >
                    {skew}
                    {move || within.get().map(|passes| view! { <PassMark passes /> })}
                </span>
                <Icon name="down" />
                {move || note.get().map(|note| view! { <span class="rule-note">{note}</span> })}
            </summary>
            <p>{move || constraint.with(meaning)}</p>
            {named_workings(Memo::new(move |_| constraint.read().domains.clone()))}
            <p class="more">{move || more.get()}</p>
        </details>
    }
}

fn meaning(constraint: &ConstraintView) -> String {
    let effect =
        if constraint.hard { "is a limit" } else { "is no limit here: the rule only scores" };
    format!(
        "{} Spreads over {}. maxSkew {} {effect}.",
        constraint.counts, constraint.key, constraint.max_skew
    )
}
