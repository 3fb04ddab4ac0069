//! Moves on a step at a time while playing, and through the time of each wait.

use gloo_timers::callback::Interval;
use leptos::prelude::*;
use skewlab::playground::Wait;

use super::axis::{Axis, weight};
use super::slider_value;
use crate::state::{RunState, Viewpoint, Workspace};

const WAIT_TICK_MS: u32 = 40;

#[derive(Clone, Copy)]
pub struct Clock {
    view: Viewpoint,
    axis: Memo<Axis>,
    /// The wait being played, and the share of it that is over.
    crossing: RwSignal<Option<(Wait, f64)>>,
}

impl Clock {
    pub fn start(view: Viewpoint, axis: Memo<Axis>, step_ms: RwSignal<u32>) -> Self {
        let clock = Self { view, axis, crossing: RwSignal::new(None) };
        let run = expect_context::<RunState>();
        let scenario = expect_context::<Workspace>().scenario;
        // Until then the steps are those of another scenario.
        let has_run = Memo::new(move |_| {
            !run.busy.get() && run.has_outlined(&scenario.read()) && run.timeline.read().is_some()
        });
        // The timer stops when the effect's next run drops it.
        Effect::new(move |_| {
            if !view.playing.get() || !has_run.get() {
                clock.crossing.set(None);
                return None;
            }
            // Waiting for each frame means that a slow one is never skipped.
            if view.busy.get() {
                return None;
            }
            if view.is_at_outcome() {
                view.playing.set(false);
                return None;
            }
            let (step, step_ms) = (view.step(), step_ms.get());
            let next = view.stop_after(step);
            Some(match axis.read().wait_after(step) {
                Some(wait) => Interval::new(WAIT_TICK_MS, move || clock.tick(wait, step_ms)),
                None => Interval::new(step_ms, move || view.advance_to(next)),
            })
        });
        Effect::new(move || view.waited_until_ms.set(clock.crossing().map(|_| clock.time_ms())));
        clock
    }

    fn tick(self, wait: Wait, step_ms: u32) {
        let share = untrack(|| self.share_played(wait)).unwrap_or(0.0)
            + f64::from(WAIT_TICK_MS) / (f64::from(step_ms) * weight(wait));
        self.crossing.set((share < 1.0).then_some((wait, share)));
        if share >= 1.0 {
            self.view.advance_to(untrack(|| self.view.stop_after(wait.after_step)));
        }
    }

    fn crossing(self) -> Option<(Wait, f64)> {
        self.crossing.get().filter(|(wait, _)| wait.after_step == self.view.step())
    }

    /// Present while this wait is being played.
    pub fn share_played(self, wait: Wait) -> Option<f64> {
        self.crossing().filter(|(played, _)| *played == wait).map(|(_, share)| share)
    }

    /// As a share of the axis.
    pub fn playhead(self) -> f64 {
        let (axis, step) = (self.axis.read(), slider_value(self.view));
        let onward = self.crossing().map_or(0.0, |(_, share)| share);
        axis.share(step) + onward * (axis.share(step + 1) - axis.share(step))
    }

    pub fn time_ms(self) -> u64 {
        if let Some((wait, share)) = self.crossing() {
            return wait.from_ms + (wait.duration_ms() as f64 * share) as u64;
        }
        // Just after a wait, the frame may still be the one from before it.
        let before = self.view.step().checked_sub(1);
        let ended = before.and_then(|step| self.axis.read().wait_after(step));
        ended.map_or_else(|| self.view.frame.read().time_ms, |wait| wait.to_ms)
    }
}
