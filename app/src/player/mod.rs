//! Play, pause, step and scrub.

mod axis;
mod chart;
mod clock;
mod keys;
mod time;
mod timeline;
mod wait;

use leptos::prelude::*;

pub use time::clock_time;
pub use timeline::outcome_look;

use crate::state::{RunState, Viewpoint};
use crate::widgets::{Icon, IconButton};
use axis::Axis;
use clock::Clock;
use timeline::TimelineTrack;

const SPEEDS: [(&str, u32); 5] =
    [("0.5×", 2200), ("1×", 1100), ("2×", 550), ("4×", 275), ("16×", 70)];
const USUAL_STEP_MS: u32 = SPEEDS[1].1;

/// Any children stand at the end of the row.
#[component]
pub fn Player(#[prop(optional)] children: Option<Children>) -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let step_ms = RwSignal::new(USUAL_STEP_MS);
    let timeline = expect_context::<RunState>().timeline;
    let axis = Memo::new(move |_| timeline.read().as_ref().map(Axis::of).unwrap_or_default());
    let clock = Clock::start(view, axis, step_ms);
    keys::listen(view);

    let at_start = Memo::new(move |_| view.step() == 0);
    let at_end = Memo::new(move |_| view.is_at_outcome());
    let position = Memo::new(move |_| position_text(view));
    let play_label = move || match (view.playing.get(), at_end.get()) {
        (true, _) => "Pause",
        (false, true) => "Replay",
        (false, false) => "Play",
    };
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
                <button
                    class="button icon-button primary play"
                    aria-label=play_label
                    title=play_label
                    on:click=move |_| toggle(view)
                >
                    {move || {
                        let icon = if view.playing.get() { "pause" } else { "play" };
                        view! { <Icon name=icon /> }
                    }}
                </button>
                <IconButton
                    icon="previous"
                    label="Previous step"
                    off=at_start
                    action=move || step_back(view)
                />
                <IconButton icon="next" label="Next step" off=at_end action=move || step_on(view) />
            </div>
            <TimelineTrack axis clock position />
            <span class="position">{position}</span>
            <select
                class="speed"
                aria-label="Speed"
                on:change=move |event| {
                    step_ms.set(event_target_value(&event).parse().unwrap_or(USUAL_STEP_MS));
                }
            >
                {speeds}
            </select>
            {children.map(|children| children())}
        </section>
    }
}

/// The step on show, where the outcome counts as one after the last.
fn slider_value(view: Viewpoint) -> u32 {
    view.step() + u32::from(view.is_at_outcome())
}

fn position_text(view: Viewpoint) -> String {
    let (step, last) = (view.step(), view.last_step());
    match view.played_with(step).into_inner() {
        _ if view.is_at_outcome() => "Outcome".into(),
        (start, end) if start < end && end == step => format!("Steps {start}–{end} of {last}"),
        _ => format!("Step {step} of {last}"),
    }
}

fn step_on(view: Viewpoint) {
    view.seek(view.stop_after(slider_value(view)));
}

fn step_back(view: Viewpoint) {
    view.seek(view.played_with(slider_value(view)).start().saturating_sub(1));
}

fn toggle(view: Viewpoint) {
    let play = !view.playing.get_untracked();
    if play && view.is_at_outcome() {
        view.advance_to(0);
    }
    view.playing.set(play);
}
