//! The Resilience tab: survival, odds and capacity, worked out only while it is on show.

mod section;

use leptos::prelude::*;
use skewlab::playground::resilience::{Analyse, ResilienceReport, Topic};

use crate::commands::Commands;
use crate::engine::{Engine, follow};
use crate::state::{PendingPlayback, RunState, Viewpoint};
use crate::widgets::KeyedList;

const TOPICS: [(Topic, &str); 3] =
    [(Topic::Survival, "Survival"), (Topic::Odds, "Odds"), (Topic::Capacity, "Capacity and cost")];

#[component]
pub fn Resilience(shown: Signal<bool>) -> impl IntoView {
    let (topic, request) = (RwSignal::new(Topic::Survival), expect_context::<Viewpoint>().request);
    let chosen = Memo::new(move |_| request.read().workload);
    let report = inquire(shown, topic, chosen);
    provide_context(PendingPlayback::new());
    let settings_open = expect_context::<Commands>().settings_open;
    let topics = TOPICS
        .into_iter()
        .map(|(own, label)| {
            view! {
                <button
                    class="button"
                    aria-pressed=move || (topic.get() == own).to_string()
                    on:click=move |_| topic.set(own)
                >
                    {label}
                </button>
            }
        })
        .collect_view();
    let progress = Memo::new(move |_| report.read().progress);
    let number = move |part: usize| progress.get().map(|progress| progress[part].to_string());
    let sections =
        Memo::new(move |_| report.read().sections.iter().cloned().enumerate().collect::<Vec<_>>());
    let is_empty =
        Memo::new(move |_| report.with(|it| it.sections.is_empty() && it.progress.is_none()));
    view! {
        <div class="report" tabindex="0" aria-busy=move || progress.read().is_some().to_string()>
            <div class="report-bar">
                <div class="segments">{topics}</div>
                <span class="spacer"></span>
                <progress
                    aria-label="Simulations"
                    hidden=move || progress.read().is_none()
                    max=move || number(1)
                    value=move || number(0)
                ></progress>
                <button
                    class="button quiet"
                    hidden=move || topic.get() != Topic::Odds
                    on:click=move |_| settings_open.set(true)
                >
                    "Timing"
                </button>
            </div>
            <p class="muted" hidden=move || !is_empty.get()>
                "There are no pods to test."
            </p>
            <KeyedList each=sections key=|(index, _)| *index children=section::section />
        </div>
    }
}

/// An edit supersedes the work between any two slices.
fn inquire(
    shown: Signal<bool>,
    topic: RwSignal<Topic>,
    chosen: Memo<Option<u32>>,
) -> RwSignal<ResilienceReport> {
    let (engine, run) = (expect_context::<Engine>(), expect_context::<RunState>());
    let report = RwSignal::<ResilienceReport>::default();
    follow(
        move || {
            let request = Analyse { topic: topic.get(), workload: chosen.get() };
            shown.get().then(|| (request, run.is_current(), run.busy.get()))
        },
        move |wanted, superseded| async move {
            let Some((request, is_current, is_busy)) = wanted else { return };
            let progress = (is_current || is_busy).then_some([0, 1]);
            report.set(ResilienceReport { progress, ..ResilienceReport::default() });
            while is_current
                && report.read_untracked().progress.is_some()
                && let Ok(found) = engine.ask(request.clone()).await
                && !superseded.get()
            {
                report.set(found);
            }
        },
    );
    report
}
