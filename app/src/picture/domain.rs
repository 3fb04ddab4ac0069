//! A domain's count and the arithmetic on it.

use leptos::prelude::*;
use skewlab::playground::{Domain, Working};

use crate::state::{Highlights, Viewpoint};
use crate::widgets::{Icon, KeyedList, count};

/// The large number of a group: what its first constraint counted or, without one, all its pods.
pub fn headline(domain: Option<Domain>, all_pods: u32) -> AnyView {
    let Some(domain) = domain.filter(|domain| domain.working != Working::NotCounted) else {
        return view! { <span class="headline plain">{count(all_pods, "pod")}</span> }.into_any();
    };
    let unit = if domain.count == 1 && !domain.gains { "pod" } else { "pods" };
    view! {
        <span class="headline" {..expect_context::<Highlights>().on_domain(domain.id)}>
            {domain.holds_minimum.then(|| view! { <span class="minimum">"minimum"</span> })}
            <strong>{domain.count.to_string()}</strong>
            {domain.gains.then(|| view! { <span class="gain">"+1"</span> })}
            {unit}
        </span>
    }
    .into_any()
}

/// The workings of one group or node, a line for each constraint.
pub fn workings(domains: Memo<Vec<Domain>>) -> impl IntoView {
    let line = |domain: Memo<Domain>| {
        let frame = expect_context::<Viewpoint>().frame;
        let constraint = domain.read_untracked().id.constraint as usize;
        let level = Memo::new(move |_| {
            let frame = frame.read();
            frame
                .constraints
                .get(constraint)
                .map(|constraint| constraint.level.clone())
                .unwrap_or_default()
        });
        working(domain, level)
    };
    view! {
        <div class="workings">
            <KeyedList each=domains key children=line />
        </div>
    }
}

/// The workings of one constraint, a line for each domain.
pub fn named_workings(domains: Memo<Vec<Domain>>) -> impl IntoView {
    let line =
        |domain: Memo<Domain>| working(domain, Memo::new(move |_| domain.read().name.clone()));
    view! {
        <div class="workings named">
            <KeyedList each=domains key children=line />
        </div>
    }
}

fn key(domain: &Domain) -> (u32, u32) {
    (domain.id.constraint, domain.id.domain)
}

fn working(domain: Memo<Domain>, label: Memo<String>) -> impl IntoView {
    let passes = Memo::new(move |_| {
        let domain = domain.read();
        match domain.working {
            Working::Hard { passes, .. } => Some(passes),
            Working::Soft { .. } | Working::NotCounted => None,
        }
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
            {..expect_context::<Highlights>().on_domain(domain.read_untracked().id)}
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
