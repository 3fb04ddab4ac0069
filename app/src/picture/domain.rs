//! A domain's count and the arithmetic on it.

use skewlab::playground::{Domain, Working};

use crate::state::{Spotlight, Viewpoint};
use crate::ui::*;
use crate::widgets::{Icon, count};

/// The large number of a group: what its first rule counted or, without one, all its pods.
pub fn headline(domain: Option<Domain>, all_pods: u32) -> View {
    let Some(domain) = domain.filter(|domain| domain.working != Working::NotCounted) else {
        return view! { <span class="headline plain">{count(all_pods, "pod")}</span> };
    };
    let unit = if domain.count == 1 && !domain.gains { "pod" } else { "pods" };
    view! {
        <span class="headline" {..expect_context::<Spotlight>().on_domain(domain.id)}>
            {domain.holds_minimum.then(|| view! { <span class="minimum">"minimum"</span> })}
            <strong>{domain.count.to_string()}</strong>
            {domain.gains.then(|| view! { <span class="gain">"+1"</span> })}
            {unit}
        </span>
    }
}

/// The workings of one group or node, a line for each rule.
pub fn workings(domains: Memo<Vec<Domain>>) -> View {
    let lines = keyed(domains, key, |domain| {
        let frame = expect_context::<Viewpoint>().frame;
        let rule = domain.read_untracked().id.rule as usize;
        let level = part(frame, move |frame| {
            frame.rules.get(rule).map(|rule| rule.level.clone()).unwrap_or_default()
        });
        working(domain, level)
    });
    view! { <div class="workings">{lines}</div> }
}

/// The workings of one rule, a line for each domain.
pub fn named_workings(domains: Memo<Vec<Domain>>) -> View {
    let lines = keyed(domains, key, |domain| working(domain, part(domain, |it| it.name.clone())));
    view! { <div class="workings named">{lines}</div> }
}

fn key(domain: &Domain) -> String {
    format!("{}.{}", domain.id.rule, domain.id.domain)
}

fn working(domain: Memo<Domain>, label: Memo<String>) -> View {
    let passes = part(domain, |domain| match domain.working {
        Working::Hard { passes, .. } => Some(passes),
        Working::Soft { .. } | Working::NotCounted => None,
    });
    let tone = move || match passes.get() {
        Some(true) => "working good",
        Some(false) => "working bad",
        None => "working",
    };
    view! {
        <div
            class=tone
            tabindex="0"
            title=move || in_words(&domain.read())
            {..expect_context::<Spotlight>().on_domain(domain.read_untracked().id)}
        >
            <span class="working-label clipped">{label}</span>
            <code>{move || domain.read().text.clone()}</code>
            {move || passes.get().map(|passes| view! { <PassMark passes /> })}
        </div>
    }
}

fn in_words(domain: &Domain) -> String {
    let counted = format!("{} counted in {}", count(domain.count, "pod"), domain.name);
    match domain.working {
        Working::Hard { incoming, minimum, result, passes } => format!(
            "{counted}, plus {incoming} for this pod, less the minimum of {minimum}, is {result}: {} maxSkew.",
            if passes { "within" } else { "above" }
        ),
        Working::Soft { .. } => format!("{counted}. Fewer pods give a higher score."),
        Working::NotCounted => format!("The rule does not count {}.", domain.name),
    }
}

#[component]
pub fn PassMark(passes: bool) -> impl IntoView {
    let (icon, label) = if passes { ("check", "passes") } else { ("cross", "fails") };
    view! {
        <span class="pass-mark" role="img" aria-label=label>
            <Icon name=icon />
        </span>
    }
}
