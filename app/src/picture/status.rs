//! Says when the picture is not that of the current scenario, and why.

use leptos::prelude::*;

use crate::engine::Failure;
use crate::state::Run;
use crate::widgets::{Icon, count};

const STOPPED: &str = "The engine stopped again. Your work is kept: undo or change it, or try \
    again. If the site was updated meanwhile, copy your manifests and reload.";

#[component]
pub fn RunStatus() -> impl IntoView {
    let run = expect_context::<Run>();
    let status = Memo::new(move |_| {
        if let Some(progress) = run.progress.get() {
            let (done, left) = (count(progress.steps, "step"), count(progress.pods_left, "pod"));
            return Some(("note", format!("Simulating: {done} done, {left} to go.")));
        }
        let text = match run.failure.get() {
            Some(Failure::Stopped) => STOPPED.to_owned(),
            Some(Failure::Refused(reason)) => reason,
            None if run.is_stale() => "Out of date: this is the last input that could run.".into(),
            None if run.timeline.read().is_some() => return None,
            None if run.busy.get() => return Some(("note", "Starting the engine…".into())),
            None => "This input cannot be simulated.".into(),
        };
        Some(("warning", text))
    });
    let draw = move |(kind, text): (&'static str, String)| {
        view! {
            <p class=format!("notice {kind}")>
                <Icon name=kind />
                <span>{text}</span>
                <button
                    class="button"
                    hidden=move || *run.failure.read() != Some(Failure::Stopped)
                    on:click=move |_| run.retry()
                >
                    "Try again"
                </button>
            </p>
        }
    };
    view! {
        <div class="run-status" role="status" aria-label="Run">
            {move || status.get().map(draw)}
        </div>
    }
}
