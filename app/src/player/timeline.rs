//! The run from left to right: its commands, the scrubber, the waits and the charts.

use leptos::ev::PointerEvent;
use leptos::html;
use leptos::prelude::*;
use skewlab::playground::{CommandMark, CommandOutcome};
use web_sys::Element;

use super::axis::Axis;
use super::chart::Charts;
use super::clock::Clock;
use super::wait::band;
use super::{clock_time, slider_value};
use crate::state::{RunState, Viewpoint};
use crate::widgets::Icon;

/// A tone, an icon and a word.
pub fn outcome_look(outcome: &CommandOutcome) -> (&'static str, &'static str, &'static str) {
    match outcome {
        CommandOutcome::Done => ("done", "check", "Done"),
        CommandOutcome::Stuck(_) => ("stuck", "warning", "Stuck"),
        CommandOutcome::Failed(_) => ("refused", "error", "Refused"),
    }
}

#[component]
pub fn TimelineTrack(axis: Memo<Axis>, clock: Clock, position: Memo<String>) -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let timeline = expect_context::<RunState>().timeline;
    let commands = Memo::new(move |_| {
        timeline.read().as_ref().map(|it| it.commands.clone()).unwrap_or_default()
    });
    let has_clock = Memo::new(move |_| {
        timeline.read().as_ref().is_some_and(|it| it.has_autoscaler || !it.commands.is_empty())
    });
    let slider = NodeRef::<html::Input>::new();
    // In this order, because the browser clamps the value to the maximum.
    Effect::new(move || {
        if let Some(slider) = slider.get() {
            slider.set_max(&(view.last_step() + 1).to_string());
            slider.set_value(&slider_value(view).to_string());
        }
    });
    // The slider's own steps are evenly spaced, and those of the axis are not.
    let scrub = move |event: PointerEvent| {
        let Some(slider) = slider.get_untracked() else { return };
        let bounds = slider.get_bounding_client_rect();
        let share = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
        let step = axis.read_untracked().nearest_step(share);
        view.seek(*untrack(|| view.played_with(step)).end());
    };
    let grab = move |event: PointerEvent| {
        if let Some(slider) = slider.get_untracked().filter(|_| event.button() == 0) {
            event.prevent_default();
            _ = slider.focus();
            _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
            scrub(event);
        }
    };
    let drag = move |event: PointerEvent| {
        if event_target::<Element>(&event).has_pointer_capture(event.pointer_id()) {
            scrub(event);
        }
    };
    let marks = move || commands.get().into_iter().map(|it| mark(it, axis, view)).collect_view();
    let bands = move || axis.get().waits().map(|wait| band(wait, axis, clock)).collect_view();
    view! {
        <div class="timeline" style=("--at", move || clock.playhead().to_string())>
            <Show when=move || has_clock.get()>
                <div class="marks">
                    <span class="track-label" title="Virtual time, in minutes and seconds">
                        "time"
                        <strong class="clock">{move || clock_time(clock.time_ms())}</strong>
                    </span>
                    {marks}
                </div>
            </Show>
            <div class="tracks" on:pointerdown=grab on:pointermove=drag>
                <div class="rail">{bands}</div>
                <Show when=move || has_clock.get()>
                    <Charts axis />
                </Show>
                <input
                    class="scrubber"
                    type="range"
                    node_ref=slider
                    aria-label="Step"
                    aria-valuetext=position
                    on:input=move |event| view.seek(event_target_value(&event).parse().unwrap_or(0))
                />
                <i class="playhead" />
            </div>
        </div>
    }
}

/// It spans from the step before the command, so that even one of a single step has a width.
fn mark(command: CommandMark, axis: Memo<Axis>, view: Viewpoint) -> impl IntoView {
    let CommandMark { text, first_step, last_step, time_ms, outcome } = command;
    let (tone, icon, word) = outcome_look(&outcome);
    let time = clock_time(time_ms);
    let description = format!("{time} {text}: {word}");
    view! {
        <button
            class=format!("mark {tone}")
            style=("--from", axis.read().share(first_step.saturating_sub(1)).to_string())
            style=("--to", axis.read().share(last_step).to_string())
            title=description.clone()
            aria-label=description
            aria-current=move || (first_step..=last_step).contains(&view.step()).then_some("step")
            on:click=move |_| view.seek(first_step)
        >
            <Icon name=icon />
            <span class="clipped">{time} " " <code>{text}</code></span>
        </button>
    }
}
