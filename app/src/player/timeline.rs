//! The run from left to right: its commands, the scrubber and the charts.

use leptos::html;
use leptos::prelude::*;
use skewlab::playground::{CommandMark, CommandOutcome};

use super::chart::chart;
use super::clock_time;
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
pub fn TimelineTrack(position: Memo<String>) -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let timeline = expect_context::<RunState>().timeline;
    let marks = Memo::new(move |_| timeline.with(|it| it.as_ref().map(|it| it.commands.clone())));
    let charts = Memo::new(move |_| {
        timeline.with(|it| it.as_ref().map(|it| (it.charts.clone(), it.steps.max(1))))
    });
    let end =
        Memo::new(move |_| timeline.with(|it| clock_time(it.as_ref().map_or(0, |it| it.end_ms))));
    let slider = NodeRef::<html::Input>::new();
    // In this order, because the browser clamps the value to the maximum.
    Effect::new(move || {
        if let Some(slider) = slider.get() {
            slider.set_max(&view.last_step().to_string());
            slider.set_value(&view.step().to_string());
        }
    });
    let marks = move || {
        marks
            .get()
            .unwrap_or_default()
            .into_iter()
            .map(|command| mark(command, view))
            .collect_view()
    };
    let charts = move || {
        charts
            .get()
            .map(|(all, steps)| all.into_iter().map(|one| chart(one, steps, view)).collect_view())
    };
    view! {
        <div
            class="timeline"
            style=("--step", move || view.step().to_string())
            style=("--steps", move || view.last_step().max(1).to_string())
        >
            <div class="marks">
                {marks}
            </div>
            <div class="tracks">
                <div class="rail">
                    <span class="chart-value" title="Virtual time, in minutes and seconds">
                        "time"
                        <strong class="clock">{move || clock_time(view.frame.read().time_ms)}</strong>
                    </span>
                    <i />
                    <span class="chart-limit">{end}</span>
                </div>
                {charts}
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
fn mark(command: CommandMark, view: Viewpoint) -> impl IntoView {
    let CommandMark { text, first_step, last_step, time_ms, outcome } = command;
    let (tone, icon, word) = outcome_look(&outcome);
    let time = clock_time(time_ms);
    let description = format!("{time} {text}: {word}");
    view! {
        <button
            class=format!("mark {tone}")
            style=("--from", first_step.saturating_sub(1).to_string())
            style=("--to", last_step.to_string())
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
