//! Moves on a step at a time while playing.

use std::time::Duration;

use crate::state::{Run, Viewpoint};
use crate::ui::*;

pub fn run(view: Viewpoint, step_ms: RwSignal<u32>) {
    let run = expect_context::<Run>();
    effect(move || {
        // Waiting for each frame means that a slow one is never skipped.
        if !view.playing.get() || view.busy.get() || run.timeline.read().is_none() {
            return;
        }
        let step = view.step();
        if step == view.last_step() {
            return view.playing.set(false);
        }
        let wait = Duration::from_millis(step_ms.get().into());
        if let Ok(timer) = set_timeout_with_handle(move || view.advance_to(step + 1), wait) {
            on_cleanup(move || timer.clear());
        }
    });
}
