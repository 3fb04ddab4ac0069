//! Moves on a step at a time while playing.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;

use crate::state::{RunState, Viewpoint};

pub fn run(view: Viewpoint, step_ms: RwSignal<u32>) {
    let run = expect_context::<RunState>();
    // The timer stops when the effect's next run drops it.
    Effect::new(move |_| {
        // Waiting for each frame means that a slow one is never skipped.
        if !view.playing.get() || view.busy.get() || run.timeline.read().is_none() {
            return None;
        }
        let step = view.step();
        if view.is_at_outcome() {
            view.playing.set(false);
            return None;
        }
        Some(Timeout::new(step_ms.get(), move || view.advance_to(step + 1)))
    });
}
