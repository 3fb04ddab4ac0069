//! The engine as the worker runs it: one run at a time, and the last good one to answer about.

use super::{Refusal, Request, advice, resilience};
use crate::lesson::Checklist;
use crate::simulation::{Replay, Run};

#[derive(Default)]
pub struct Session {
    pub(super) running: Option<Run>,
    pub(super) shown: Option<ShownRun>,
    /// Milliseconds. With it, a run goes on for a whole turn before it replies.
    pub(super) clock: Option<fn() -> f64>,
}

/// The last run that could be simulated, and the work on it so far.
pub(super) struct ShownRun {
    pub run: Run,
    pub replay: Replay,
    pub advice: advice::AdviceHandler,
    pub checklist: Option<Checklist>,
    pub resilience: resilience::ResilienceHandler,
}

impl Session {
    pub fn with_clock(clock: fn() -> f64) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }

    pub fn ask<R: Request>(&mut self, request: R) -> Result<R::Reply, Refusal> {
        request.answer(self)
    }

    pub(super) fn shown(&mut self) -> Result<&mut ShownRun, Refusal> {
        self.shown.as_mut().ok_or_else(|| Refusal("There is no run to show yet.".into()))
    }
}

impl ShownRun {
    pub fn new(run: Run) -> Self {
        let (replay, advice, resilience) = Default::default();
        Self { run, replay, advice, checklist: None, resilience }
    }
}
