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
use crate::widgets::{KeyedList, Tab, count, notice};

#[component]
pub fn AdviceTab() -> impl IntoView {
    let advice_state = expect_context::<AdviceState>();
    let list = advice_state.list;
    let headline = move || {
        let is_note = |advice: &&Advice| advice.diagnostic.severity == Severity::Note;
        match (advice_state.warnings(), list.read().items.iter().filter(is_note).count() as u32) {
            (0, 0) if !list.read().is_whole => "Looking…".into(),
            (0, 0) => "No warnings".into(),
            (0, notes) => format!("No warnings, {}", count(notes, "note")),
            (warnings, notes) => {
                format!("{}, {}", count(warnings, "warning"), count(notes, "note"))
            }
        }
    };
    // A card is redrawn only when it changes, so that its buttons last while further advice comes in.
    let cards = move |are_warnings: bool| {
        let is_wanted =
            move |advice: &Advice| (advice.diagnostic.severity != Severity::Note) == are_warnings;
        let items = Memo::new(move |_| {
            let list = list.read();
            list.items.iter().filter(|it| is_wanted(it)).cloned().enumerate().collect::<Vec<_>>()
        });
        let card =
            move |item: Memo<(usize, Advice)>| move || card::card(advice_state, item.get().1, true);
        view! { <KeyedList each=items key=|(index, _)| *index children=card /> }
    };
    let of_run = move || {
        list.get().of_run.into_iter().map(|it| notice(it.severity, it.message)).collect_view()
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
            {cards(true)}
            {of_run}
            {cards(false)}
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
