//! What the engine measures for a page: its results, before and after, or a challenge's goal.

use leptos::prelude::*;
use skewlab::playground::lessons::{Fact, PageView};

use super::state::{LessonState, OpenPage};
use crate::widgets::Icon;

/// A longer value is a message, and gets a row's whole width.
const LONGEST_VALUE: usize = 14;

pub fn results(state: LessonState, current: &OpenPage) -> impl IntoView + use<> {
    let side = |label: &'static str, page: &PageView| {
        let (scenario, step) = (StoredValue::new(page.scenario.clone()), page.step);
        view! {
            <button
                class="button"
                aria-pressed=move || state.shows(&scenario.read_value()).to_string()
                on:click=move |_| state.show(&scenario.read_value(), step)
            >
                {label}
            </button>
        }
    };
    let switch = current.before().map(|before| {
        view! { <div class="fact-sides">{side("Before", before)} {side("After", current.page())}</div> }
    });
    view! { <div class="facts card">{switch} {rows(state, "Results", result)}</div> }
}

pub fn goal(state: LessonState) -> impl IntoView {
    view! { <div class="facts card">{rows(state, "Goal", condition)}</div> }
}

fn rows<V: IntoView + 'static>(
    state: LessonState,
    label: &'static str,
    row: fn(Fact) -> V,
) -> impl IntoView {
    let rows = move || match state.facts.get() {
        Ok(facts) => facts.into_iter().map(row).collect_view().into_any(),
        Err(reason) => view! { <li class="fact">{reason}</li> }.into_any(),
    };
    view! { <ul aria-label=label>{rows}</ul> }
}

fn result(Fact { label, found, before, .. }: Fact) -> impl IntoView {
    let is_long = found.len().max(before.as_ref().map_or(0, String::len)) > LONGEST_VALUE;
    // The picture may have these counts in another order.
    let is_sorted = label.starts_with("pods per ")
        && [Some(&found), before.as_ref()].into_iter().flatten().any(|counts| is_uneven(counts));
    let before = before.map(|before| {
        view! {
            <code class="muted">{before}</code>
            <span class="visually-hidden">" before, and after: "</span>
        }
    });
    view! {
        <li class="fact" data-long=is_long>
            <span>
                <span>{label}</span>
                {is_sorted.then(|| view! { <small class="muted">"fullest first"</small> })}
            </span>
            {before}
            <code>{found}</code>
        </li>
    }
}

fn is_uneven(counts: &str) -> bool {
    counts.split('-').next() != counts.split('-').next_back()
}

fn condition(Fact { sentence, wanted, found, holds, seed, .. }: Fact) -> impl IntoView {
    let state = match seed {
        _ if holds || wanted.is_empty() => String::new(),
        Some(seed) => format!("{found} on seed {seed}"),
        None => format!("now {found}"),
    };
    view! {
        <li class="fact" data-holds=holds.to_string()>
            <i role="img" aria-label=if holds { "Met" } else { "Not met" }>
                <Icon name=if holds { "check" } else { "cross" } />
            </i>
            <span>{sentence}</span>
            <small class="muted">{state}</small>
        </li>
    }
}
