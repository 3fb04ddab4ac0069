//! The engine's run of the current scenario.

use leptos::prelude::*;
use skewlab::playground::{Advance, Load, Outline, RunProgress, Scenario, Timeline};

use super::Workspace;
use crate::engine::{Engine, EngineError, Superseded, follow};

const CANCELLED: &str = "Cancelled. Your work is kept, but the picture does not show it.";

#[derive(Clone, Copy, PartialEq)]
pub struct Progress {
    pub steps: u32,
    pub pods_left: u32,
}

#[derive(Clone, Copy)]
pub struct RunState {
    /// Of the latest scenario that ran to its end or was refused.
    pub outline: RwSignal<Outline>,
    /// Of the last scenario that could be simulated, which is what frames show.
    pub timeline: RwSignal<Option<Timeline>>,
    /// The outline is of an older scenario.
    pub busy: RwSignal<bool>,
    /// Present while a run needs more than one slice.
    pub progress: RwSignal<Option<Progress>>,
    /// Why the engine gave no outline.
    pub failure: RwSignal<Option<EngineError>>,
    attempts: RwSignal<u32>,
    /// The scenario that `outline` is of.
    outlined: StoredValue<Option<Scenario>>,
    cancelled: StoredValue<bool>,
    engine: Engine,
}

impl RunState {
    pub fn follow(workspace: Workspace, engine: Engine) -> Self {
        let run = Self {
            outline: RwSignal::default(),
            timeline: RwSignal::new(None),
            busy: RwSignal::new(true),
            progress: RwSignal::new(None),
            failure: RwSignal::new(None),
            attempts: RwSignal::new(0),
            outlined: StoredValue::new(None),
            cancelled: StoredValue::new(false),
            engine,
        };
        // A scenario that an edit is about to replace is not worth a run.
        let settled = Memo::new(move |last: Option<&Scenario>| match last {
            Some(last) if workspace.is_being_edited() => last.clone(),
            _ => workspace.scenario.get(),
        });
        follow(
            move || {
                run.attempts.track();
                settled.get()
            },
            move |scenario, superseded| run.load(engine, scenario, superseded),
        );
        run.recover_from_deaths(workspace, engine);
        run
    }

    /// The picture does not show the current scenario.
    pub fn is_stale(self) -> bool {
        self.failure.read().is_some()
            || (self.outline.read().timeline.is_none() && self.timeline.read().is_some())
    }

    /// The worker holds the run of the current scenario.
    pub fn is_current(self) -> bool {
        !self.busy.get() && self.failure.read().is_none() && self.outline.read().timeline.is_some()
    }

    pub fn retry(self) {
        self.attempts.update(|count| *count += 1);
    }

    /// Ends the worker, since one that is reading a large text hears nothing.
    pub fn cancel(self) {
        self.cancelled.set_value(true);
        self.engine.stop();
        self.failure.set(Some(EngineError::Refused(CANCELLED.into())));
    }

    pub fn has_outlined(self, scenario: &Scenario) -> bool {
        self.outlined.read_value().as_ref() == Some(scenario)
    }

    async fn load(self, engine: Engine, scenario: Scenario, superseded: Superseded) {
        self.busy.set(true);
        self.progress.set(None);
        self.cancelled.set_value(false);
        let mut answer = engine.ask(Load(scenario.clone())).await;
        while let Ok(RunProgress::Running { steps, pods_left }) = answer {
            if superseded.get() {
                return;
            }
            self.progress.set(Some(Progress { steps, pods_left }));
            answer = engine.ask(Advance).await;
        }
        if superseded.get() {
            return;
        }
        if !self.cancelled.get_value() {
            self.failure.set(answer.as_ref().err().cloned());
        }
        if let Ok(RunProgress::Finished(outline)) = answer {
            if outline.timeline.is_some() {
                self.timeline.set(outline.timeline.clone());
            }
            self.outlined.set_value(Some(scenario));
            self.outline.set(*outline);
        }
        self.progress.set(None);
        self.busy.set(false);
    }

    /// One new attempt for each scenario: one that kills the worker must not do so for ever.
    fn recover_from_deaths(self, workspace: Workspace, engine: Engine) {
        let retried = StoredValue::new(false);
        Effect::new(move || {
            workspace.scenario.track();
            retried.set_value(false);
        });
        Effect::new(move || {
            if engine.deaths.get() == 0 {
                return;
            }
            if retried.get_value() {
                self.failure.set(Some(EngineError::Stopped));
            } else {
                retried.set_value(true);
                self.retry();
            }
        });
    }
}
