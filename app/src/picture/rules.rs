//! Each spread rule's standing. Opened, it lists every domain, whatever the picture groups by.

use skewlab::playground::Rule;

use super::domain::{PassMark, named_workings};
use crate::state::{Spotlight, Viewpoint};
use crate::ui::*;
use crate::widgets::{Icon, count};

#[component]
pub fn Rules() -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    let rules = part(frame, |frame| (0..).zip(frame.rules.iter().cloned()).gather());
    view! { <div class="rules">{keyed(rules, |(index, _)| index.to_string(), rule)}</div> }
}

fn rule(numbered: Memo<(u32, Rule)>) -> View {
    let index = numbered.read_untracked().0;
    let rule = part(numbered, |(_, rule)| rule.clone());
    let kind = part(rule, |rule| match (rule.hard, rule.is_default) {
        (true, false) => "hard",
        (false, false) => "soft",
        (true, true) => "hard, default",
        (false, true) => "soft, default",
    });
    let within = part(rule, |rule| rule.hard.then_some(rule.skew <= rule.max_skew));
    let skew = part(rule, |rule| match rule.hard {
        true => format!("skew {} of {}", rule.skew, rule.max_skew),
        false => format!("skew {}", rule.skew),
    });
    let more =
        part(rule, |rule| (rule.more_domains > 0).then(|| count(rule.more_domains, "more domain")));
    let note = part(rule, |rule| rule.note.clone());
    view! {
        <details class="card rule">
            <summary {..expect_context::<Spotlight>().on_rule(index)}>
                <strong>{part(rule, |rule| rule.level.clone())}</strong>
                <span class="tag">{move || kind.get()}</span>
                <code class="clipped">{part(rule, |rule| rule.distribution.clone())}</code>
                <span class="skew" hidden=move || rule.read().domains.is_empty() data-within=move || within.get().map(|it| it.to_string())>
                    {skew}
                    {move || within.get().map(|passes| view! { <PassMark passes /> })}
                </span>
                <Icon name="down" />
                {move || note.get().map(|note| view! { <span class="rule-note">{note}</span> })}
            </summary>
            <p>{part(rule, meaning)}</p>
            {named_workings(part(rule, |rule| rule.domains.clone()))}
            <p class="more">{move || more.get()}</p>
        </details>
    }
}

fn meaning(rule: &Rule) -> String {
    let effect = if rule.hard { "is a limit" } else { "is no limit here: the rule only scores" };
    format!("{} Spreads over {}. maxSkew {} {effect}.", rule.counts, rule.key, rule.max_skew)
}
