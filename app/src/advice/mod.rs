//! Diagnoses, lints and tried fixes: in a tab of their own, and beside a Pending pod.

mod card;
mod line_link;
mod state;

use leptos::prelude::*;
use skewlab::playground::Severity;

pub use line_link::line_link;
pub use state::AdviceState;

use crate::state::Viewpoint;
use crate::widgets::{count, notice};

#[component]
pub fn AdviceTab() -> impl IntoView {
    let advice_state = expect_context::<AdviceState>();
    let list = advice_state.list;
    let headline = move || match (advice_state.warnings(), list.read().items.len() as u32) {
        (_, 0) if !list.read().is_whole => "Looking…".into(),
        (_, 0) => "Nothing to warn of".into(),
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
        </div>
    }
}

/// The cause and the fixes, if the pod being explained ends up Pending.
#[component]
pub fn PodAdvice() -> impl IntoView {
    let advice_state = expect_context::<AdviceState>();
    let frame = expect_context::<Viewpoint>().frame;
    let advice = Memo::new(move |_| {
        let frame = frame.read();
        let pod = frame.why.pod.as_ref().filter(|_| frame.why.event.is_some())?;
        let list = advice_state.list.read();
        list.items.iter().find(|advice| advice.pending.contains(pod)).cloned()
    });
    move || advice.get().map(|advice| card::card(advice_state, advice, false))
}
