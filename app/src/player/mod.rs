//! Play, pause, step and scrub.

mod chart;
mod clock;
mod keys;
mod time;
mod timeline;

use leptos::prelude::*;

pub use time::clock_time;
pub use timeline::outcome_look;

use crate::state::Viewpoint;
use crate::widgets::{Icon, IconButton};
use timeline::TimelineTrack;

const SPEEDS: [(&str, u32); 5] =
    [("0.5×", 2200), ("1×", 1100), ("2×", 550), ("4×", 275), ("16×", 70)];
const USUAL_STEP_MS: u32 = SPEEDS[1].1;

/// Any children stand beside the buttons.
#[component]
pub fn Player(#[prop(optional)] children: Option<Children>) -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let step_ms = RwSignal::new(USUAL_STEP_MS);
    clock::run(view, step_ms);
    keys::listen(view);

    let at_start = Memo::new(move |_| view.step() == 0);
    let at_end = Memo::new(move |_| view.is_at_outcome());
    let position = move || format!("Step {} of {}", view.step(), view.last_step());
    let speeds = SPEEDS
        .into_iter()
        .map(|(label, ms)| {
            view! {
                <option value=ms.to_string() selected={ms == USUAL_STEP_MS}>
                    {label}
                </option>
            }
        })
        .collect_view();
    view! {
        <section class="player" aria-label="Player">
            <div class="transport">
                <IconButton icon="first" label="First step" off=at_start action=move || view.seek(0) />
                <IconButton
                    icon="previous"
                    label="Previous step"
                    off=at_start
                    action=move || step_by(view, -1)
                />
                <button class="button primary play" on:click=move |_| toggle(view)>
                    {move || {
                        let (icon, label) = match (view.playing.get(), at_end.get()) {
                            (true, _) => ("pause", "Pause"),
                            (false, true) => ("play", "Replay"),
                            (false, false) => ("play", "Play"),
                        };
                        view! {
                            <Icon name=icon />
                            {label}
                        }
                    }}
                </button>
                <IconButton icon="next" label="Next step" off=at_end action=move || step_by(view, 1) />
                <IconButton icon="last" label="Last step" off=at_end action=move || view.seek_end() />
            </div>
            <span class="position">{position}</span>
            <strong class="step-title clipped">{move || view.frame.read().why.title.clone()}</strong>
            <select
                class="button speed"
                aria-label="Speed"
                on:change=move |event| {
                    step_ms.set(event_target_value(&event).parse().unwrap_or(USUAL_STEP_MS));
                }
            >
                {speeds}
            </select>
            {children.map(|children| children())}
            <TimelineTrack position=Memo::new(move |_| position()) />
        </section>
    }
}

fn step_by(view: Viewpoint, steps: i32) {
    view.seek((view.step() + u32::from(view.is_at_outcome())).saturating_add_signed(steps));
}

fn toggle(view: Viewpoint) {
    let play = !view.playing.get_untracked();
    if play && view.is_at_outcome() {
        view.advance_to(0);
    }
    view.playing.set(play);
}
