//! Diagnoses, lints and tried fixes: in a tab of their own, and beside a Pending pod.

mod card;
mod counsel;

pub use counsel::Counsel;

use crate::state::Viewpoint;
use crate::ui::*;
use crate::widgets::{count, notice};

#[component]
pub fn AdviceTab() -> impl IntoView {
    let counsel = expect_context::<Counsel>();
    let list = counsel.list;
    let headline = move || match (counsel.warnings(), list.read().items.len() as u32) {
        (_, 0) if !list.read().is_whole => "Looking…".into(),
        (_, 0) => "Nothing to warn of".into(),
        (0, notes) => format!("No warnings, {}", count(notes, "note")),
        (warnings, all) => {
            format!("{}, {}", count(warnings, "warning"), count(all - warnings, "note"))
        }
    };
    view! {
        <div class="report" tabindex="0" aria-busy=move || counsel.is_busy().to_string()>
            <h2>{headline}</h2>
            <p class="muted">
                "A warning is harm that shows on this cluster, and a note is a trade-off. \
                A fix is offered only if the scenario, run again with it, ends better."
            </p>
            {move || each(list.get().items, |advice| card::card(counsel, advice, true))}
            {move || each(list.get().left_out, |text| notice("note", text))}
        </div>
    }
}

/// The cause and the cures, if the pod being explained ends up Pending.
#[component]
pub fn PodAdvice() -> impl IntoView {
    let counsel = expect_context::<Counsel>();
    let frame = expect_context::<Viewpoint>().frame;
    let advice = part(frame, move |frame| {
        let pod = frame.why.pod.as_ref().filter(|_| frame.why.event.is_some())?;
        let list = counsel.list.read();
        list.items.iter().find(|advice| advice.pending.contains(pod)).cloned()
    });
    move || advice.get().map(|advice| card::card(counsel, advice, false))
}
