//! Which step of the run is on show, and its frame.

use std::ops::RangeInclusive;

use leptos::prelude::*;
use skewlab::playground::{Frame, FrameRequest, GetFrame};

use super::RunState;
use crate::engine::{Engine, follow};

/// Stands for the outcome, which follows the last step, so that a view of the result stays one when the run changes.
const END: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub request: RwSignal<FrameRequest>,
    pub frame: RwSignal<Frame>,
    /// The frame is not yet the one asked for.
    pub busy: RwSignal<bool>,
    pub playing: RwSignal<bool>,
    /// The virtual time, while a wait is being played and so runs ahead of the frame's.
    pub waited_until_ms: RwSignal<Option<u64>>,
    /// The request came with the scenario, as from a link, so the run's suggestion is not wanted.
    pub is_restored: RwSignal<bool>,
    /// A group moves as one step. Not while the working is open, since that is about one pod.
    by_group: Memo<bool>,
    run: RunState,
}

impl Viewpoint {
    pub fn follow(run: RunState, engine: Engine, shows_working: RwSignal<bool>) -> Self {
        let has_moves = move || run.timeline.read().iter().any(|it| !it.group_moves.is_empty());
        let view = Self {
            request: RwSignal::default(),
            frame: RwSignal::default(),
            busy: RwSignal::new(false),
            playing: RwSignal::new(false),
            waited_until_ms: RwSignal::new(None),
            is_restored: RwSignal::new(false),
            by_group: Memo::new(move |_| has_moves() && !shows_working.get()),
            run,
        };
        follow(
            move || view.answerable_request(),
            move |request, superseded| async move {
                let Some(request) = request else { return view.busy.set(false) };
                view.busy.set(true);
                // Even a superseded frame is shown, so that the picture moves while scrubbing.
                if let Ok(frame) = engine.ask(GetFrame(request)).await {
                    view.frame.set(frame);
                }
                view.busy.set(superseded.get());
            },
        );
        view.open_where_the_run_suggests();
        view
    }

    /// The request, if the worker has a run to answer it from. It changes with every new run.
    pub fn answerable_request(self) -> Option<FrameRequest> {
        let loaded = self.run.timeline.read().is_some() && self.run.failure.read().is_none();
        loaded.then(|| FrameRequest { by_group: self.by_group.get(), ..self.request.get() })
    }

    pub fn last_step(self) -> u32 {
        self.run.timeline.read().as_ref().map_or(0, |timeline| timeline.steps)
    }

    pub fn step(self) -> u32 {
        self.request.read().step.min(self.last_step())
    }

    pub fn is_at_outcome(self) -> bool {
        self.request.read().step > self.last_step()
    }

    /// The steps that are played together with this one, itself included.
    pub fn played_with(self, step: u32) -> RangeInclusive<u32> {
        let timeline = self.run.timeline.read();
        let mut moves = timeline.iter().flat_map(|it| &it.group_moves);
        let own = moves.find(|own| own.contains(&step)).filter(|_| self.by_group.get());
        own.cloned().unwrap_or(step..=step)
    }

    /// Where the player stops after this step.
    pub fn stop_after(self, step: u32) -> u32 {
        *self.played_with(step + 1).end()
    }

    /// Goes to a step, or past the last to the outcome, without stopping the player.
    pub fn advance_to(self, step: u32) {
        let at_end = step > untrack(|| self.last_step());
        self.request.update(|request| {
            request.step = if at_end { END } else { step };
            request.pod = None;
        });
    }

    pub fn seek(self, step: u32) {
        self.playing.set(false);
        self.advance_to(step);
    }

    pub fn seek_end(self) {
        self.seek(END);
    }

    /// Explains a pod, by its `PodView::id`, or with `None` the step.
    pub fn explain(self, pod: Option<String>) {
        self.playing.set(false);
        self.request.update(|request| request.pod = pod);
    }

    /// Goes to a `Timeline::opens_on`.
    pub fn open_on(self, suggestion: Option<(u32, String)>) {
        if let Some((step, pod)) = suggestion {
            self.seek(step);
            self.explain(Some(pod));
        }
    }

    fn open_where_the_run_suggests(self) {
        let suggested = Memo::new(move |_| self.run.timeline.read().as_ref()?.opens_on.clone());
        Effect::new(move || {
            self.open_on(suggested.get().filter(|_| !self.is_restored.get_untracked()))
        });
    }
}
