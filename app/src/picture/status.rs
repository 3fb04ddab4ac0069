//! Says when the picture is not that of the current scenario, and why.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use crate::engine::EngineError;
use crate::state::{RunState, Workspace};
use crate::widgets::{Icon, count};

const STOPPED: &str = "The engine stopped again, perhaps for lack of memory. Your work is kept: \
    undo or change it, or try again. If the site was updated meanwhile, copy your manifests and reload.";

/// Shorter work is not worth a word.
const SLOW_MS: u32 = 400;

#[component]
pub fn RunStatus() -> impl IntoView {
    let run = expect_context::<RunState>();
    let slow = slow(run);
    let trouble = Memo::new(move |_| match run.failure.get() {
        _ if slow.get() => None,
        Some(EngineError::Stopped) => Some(STOPPED.to_owned()),
        Some(EngineError::Refused(reason)) => Some(reason),
        None if run.is_stale() => {
            Some("Out of date: this is the last input that could run.".into())
        }
        None if run.timeline.read().is_some() || run.busy.get() => None,
        None => Some("This input cannot be simulated.".into()),
    });
    let draw = move |text: String| {
        view! {
            <p class="notice warning">
                <Icon name="warning" />
                <span>{text}</span>
                <button
                    class="button"
                    hidden=move || run.failure.read().is_none()
                    on:click=move |_| run.retry()
                >
                    "Try again"
                </button>
            </p>
        }
    };
    view! {
        <div class="run-status" role="status" aria-label="Run">
            {move || trouble.get().map(draw)}
            <Show when=move || slow.get()>{progress(run)}</Show>
        </div>
    }
}

/// Whether the engine has been at work for a while.
fn slow(run: RunState) -> Memo<bool> {
    let workspace = expect_context::<Workspace>();
    let busy = Memo::new(move |_| run.busy.get() || workspace.is_being_edited());
    let waited = RwSignal::new(false);
    // The timer stops when the effect's next run drops it.
    Effect::new(move |_| {
        waited.set(false);
        busy.get().then(|| Timeout::new(SLOW_MS, move || waited.set(true)))
    });
    Memo::new(move |_| busy.get() && waited.get())
}

fn progress(run: RunState) -> impl IntoView {
    let numbers = move || {
        let progress = run.progress.get()?;
        Some(format!(
            " {} done, {} to go.",
            count(progress.steps, "step"),
            count(progress.pods_left, "pod")
        ))
    };
    // Without a value the bar only shows that work goes on.
    let share = move || {
        let progress = run.progress.get().filter(|progress| progress.pods_left > 0)?;
        Some((progress.steps * 1000 / (progress.steps + progress.pods_left)).to_string())
    };
    view! {
        <p class="notice progress">
            <progress max="1000" value=share aria-label="Simulation"></progress>
            // A screen reader has the bar, and would never finish reading the numbers.
            <span>"Working…" <span aria-hidden="true">{numbers}</span></span>
            <button class="button" on:click=move |_| run.cancel()>
                "Cancel"
            </button>
        </p>
    }
}
