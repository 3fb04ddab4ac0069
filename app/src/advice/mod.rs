//! Diagnoses, lints and tried fixes: in a tab of their own, and beside a Pending pod.

mod card;
mod line_link;
mod state;

use leptos::prelude::*;
use skewlab::playground::Severity;
use skewlab::playground::advice::{Advice, Fix};

pub use line_link::line_link;
pub use state::AdviceState;

use crate::state::{StageState, StageTab, Viewpoint};
use crate::widgets::{Tab, count, notice};

#[component]
pub fn AdviceTab() -> impl IntoView {
    let advice_state = expect_context::<AdviceState>();
    let list = advice_state.list;
    let headline = move || match (advice_state.warnings(), list.read().items.len() as u32) {
        (_, 0) if !list.read().is_whole => "Looking…".into(),
        (_, 0) => "No warnings".into(),
        (0, notes) => format!("No warnings, {}", count(notes, "note")),
        (warnings, all) => {
            format!("{}, {}", count(warnings, "warning"), count(all - warnings, "note"))
        }
    };
    let cards = move || {
        list.get()
            .items
            .into_iter()
            .map(|advice| card::card(advice_state, advice, true))
            .collect_view()
    };
    let left_out = move || {
        list.get().left_out.into_iter().map(|text| notice(Severity::Note, text)).collect_view()
    };
    view! {
        <div class="report" tabindex="0" aria-busy=move || advice_state.is_busy().to_string()>
            <h2>{headline}</h2>
            <p class="muted">
                "A warning is harm that shows on this cluster, and a note is a trade-off. \
                A fix is offered only if the scenario, run again with it, ends better."
            </p>
            {cards}
            {left_out}
            <div class="report-bar">
                <FurtherQuestions />
            </div>
        </div>
    }
}

/// The ways to the tabs that are not listed until they are used.
#[component]
pub fn FurtherQuestions() -> impl IntoView {
    let current = expect_context::<StageState>().tab;
    let tabs = [
        (StageTab::Resilience, "What survives a failure, the odds of each outcome, and capacity"),
        (StageTab::Compare, "This scenario beside a changed one"),
    ];
    tabs.map(|(tab, title)| view! { <button class="button" title=title on:click=move |_| current.set(tab)>{tab.label()}</button> })
}

/// The advice on the pod being explained, if it ends up Pending. An embed has none.
fn advice_on_pod() -> Option<(AdviceState, Memo<Option<Advice>>)> {
    let advice_state = use_context::<AdviceState>()?;
    let frame = expect_context::<Viewpoint>().frame;
    let advice = Memo::new(move |_| {
        let frame = frame.read();
        let pod = frame.why.pod.as_ref().filter(|_| frame.why.event.is_some())?;
        let list = advice_state.list.read();
        list.items.iter().find(|advice| advice.pending.contains(pod)).cloned()
    });
    Some((advice_state, advice))
}

/// A Pending pod's cause, with all its fixes.
#[component]
pub fn PodAdvice() -> impl IntoView {
    let (advice_state, advice) = advice_on_pod()?;
    Some(move || advice.get().map(|advice| card::card(advice_state, advice, false)))
}

#[component]
pub fn BestFix() -> impl IntoView {
    let (advice_state, advice) = advice_on_pod()?;
    Some(move || {
        let Fix { id, title, gains, .. } = advice.get()?.fixes.into_iter().next()?;
        let applied = title.clone();
        Some(view! {
            <p class="best-fix">
                <span title=gains.join(". ")>"Best fix: " <strong>{title}</strong></span>
                <button
                    class="button primary"
                    aria-disabled=move || advice_state.is_outdated().then_some("true")
                    on:click=move |_| advice_state.apply(id, applied.clone())
                >
                    "Apply the fix"
                </button>
            </p>
        })
    })
}
