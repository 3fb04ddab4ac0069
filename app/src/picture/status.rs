//! Says when the picture is not that of the current scenario, and why.

use std::time::Duration;

use crate::engine::Failure;
use crate::state::{Run, Workspace};
use crate::ui::*;
use crate::widgets::{Icon, count};

const STOPPED: &str = "The engine stopped again, perhaps for lack of memory. Your work is kept: \
    undo or change it, or try again. If the site was updated meanwhile, copy your manifests and reload.";

/// Shorter work is not worth a word.
const SLOW: Duration = Duration::from_millis(400);

#[component]
pub fn RunStatus() -> impl IntoView {
    let run = expect_context::<Run>();
    let slow = slow(run);
    let trouble = memo(move || match run.failure.get() {
        _ if slow.get() => None,
        Some(Failure::Stopped) => Some(STOPPED.to_owned()),
        Some(Failure::Refused(reason)) => Some(reason),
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
            {move || slow.get().then(|| progress(run))}
        </div>
    }
}

/// Whether the engine has been at work for a while.
fn slow(run: Run) -> Memo<bool> {
    let workspace = expect_context::<Workspace>();
    let busy = memo(move || run.busy.get() || workspace.is_being_edited());
    let waited = RwSignal::new(false);
    effect(move || {
        waited.set(false);
        if busy.get()
            && let Ok(timer) = set_timeout_with_handle(move || waited.set(true), SLOW)
        {
            on_cleanup(move || timer.clear());
        }
    });
    memo(move || busy.get() && waited.get())
}

fn progress(run: Run) -> impl IntoView {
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
