//! Each spread rule's standing. Opened, it lists every domain, whatever the picture groups by.

use leptos::prelude::*;
use skewlab::playground::Rule;

use super::domain::{PassMark, named_workings};
use crate::state::{Highlights, Viewpoint};
use crate::widgets::{Icon, KeyedList, count};

#[component]
pub fn Rules() -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    let rules =
        Memo::new(move |_| (0..).zip(frame.read().rules.iter().cloned()).collect::<Vec<_>>());
    view! {
        <div class="rules">
            <KeyedList each=rules key=|(index, _)| *index children=rule />
        </div>
    }
}

fn rule(numbered: Memo<(u32, Rule)>) -> impl IntoView {
    let index = numbered.read_untracked().0;
    let rule = Memo::new(move |_| numbered.with(|(_, rule)| rule.clone()));
    let kind = Memo::new(move |_| {
        let rule = rule.read();
        match (rule.hard, rule.is_default) {
            (true, false) => "hard",
            (false, false) => "soft",
            (true, true) => "hard, default",
            (false, true) => "soft, default",
        }
    });
    let within =
        Memo::new(move |_| rule.with(|rule| rule.hard.then_some(rule.skew <= rule.max_skew)));
    let skew = Memo::new(move |_| {
        let rule = rule.read();
        match rule.hard {
            true => format!("skew {} of {}", rule.skew, rule.max_skew),
            false => format!("skew {}", rule.skew),
        }
    });
    let more = Memo::new(move |_| {
        let rule = rule.read();
        (rule.more_domains > 0).then(|| count(rule.more_domains, "more domain"))
    });
    let note = Memo::new(move |_| rule.read().note.clone());
    view! {
        <details class="card rule">
            <summary {..expect_context::<Highlights>().on_rule(index)}>
                <strong>{move || rule.read().level.clone()}</strong>
                <span class="tag">{move || kind.get()}</span>
                <code class="clipped">{move || rule.read().distribution.clone()}</code>
                <span
                    class="skew"
                    hidden=move || rule.read().domains.is_empty()
                    data-within=move || within.get().map(|it| it.to_string())
                >
                    {skew}
                    {move || within.get().map(|passes| view! { <PassMark passes /> })}
                </span>
                <Icon name="down" />
                {move || note.get().map(|note| view! { <span class="rule-note">{note}</span> })}
            </summary>
            <p>{move || rule.with(meaning)}</p>
            {named_workings(Memo::new(move |_| rule.read().domains.clone()))}
            <p class="more">{move || more.get()}</p>
        </details>
    }
}

fn meaning(rule: &Rule) -> String {
    let effect = if rule.hard { "is a limit" } else { "is no limit here: the rule only scores" };
    format!("{} Spreads over {}. maxSkew {} {effect}.", rule.counts, rule.key, rule.max_skew)
}
