//! The advice for the current run, which the worker makes in slices once the picture is drawn.

use std::time::Duration;

use gloo_timers::future::sleep;
use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::Severity;
use skewlab::playground::advice::{AdviceList, ApplyFix, GetAdvice};

use crate::engine::{Engine, follow};
use crate::state::{Change, PendingPlayback, RunState, Viewpoint, Workspace};
use crate::widgets::Toaster;

/// The worker is left free this long after a run, for its frame and for the next keystroke.
const TYPING_PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub struct AdviceState {
    pub list: RwSignal<AdviceList>,
    pub playback: PendingPlayback,
    /// The list is of an older scenario.
    is_outdated: RwSignal<bool>,
    /// A fix of this list was asked for, and a second click means no second fix.
    is_applying: StoredValue<bool>,
    engine: Engine,
    workspace: Workspace,
    view: Viewpoint,
    toaster: Toaster,
}

impl AdviceState {
    pub fn provide() {
        let advice_state = Self {
            list: RwSignal::default(),
            playback: PendingPlayback::new(),
            is_outdated: RwSignal::new(true),
            is_applying: StoredValue::new(false),
            engine: expect_context(),
            workspace: expect_context(),
            view: expect_context(),
            toaster: expect_context(),
        };
        provide_context(advice_state);
        let run = expect_context::<RunState>();
        follow(
            move || (run.is_current(), run.busy.get()),
            move |(is_current, is_busy), superseded| async move {
                advice_state.is_outdated.set(true);
                if !is_current && !is_busy {
                    advice_state.list.set(AdviceList { is_whole: true, ..AdviceList::default() });
                }
                if is_current {
                    sleep(TYPING_PAUSE).await;
                }
                while is_current && !superseded.get() && untrack(|| advice_state.is_busy()) {
                    match advice_state.engine.ask(GetAdvice).await {
                        Ok(None) => {}
                        Ok(Some(list)) if !superseded.get() => {
                            advice_state.list.set(list);
                            advice_state.is_outdated.set(false);
                            advice_state.is_applying.set_value(false);
                        }
                        _ => break,
                    }
                }
            },
        );
    }

    pub fn is_busy(self) -> bool {
        self.is_outdated.get() || !self.list.read().is_whole
    }

    pub fn is_outdated(self) -> bool {
        self.is_outdated.get()
    }

    pub fn warnings(self) -> u32 {
        let list = self.list.read();
        let warnings = list.items.iter().filter(|it| it.diagnostic.severity != Severity::Note);
        (warnings.count() + list.of_run.len()) as u32
    }

    pub fn apply(self, fix: u32, title: String) {
        if std::mem::replace(&mut *self.is_applying.write_value(), true) {
            return;
        }
        let before = self.workspace.scenario.get_untracked();
        let is_outdated = self.is_outdated.get_untracked();
        spawn_local(async move {
            match self.engine.ask(ApplyFix { scenario: before.clone(), fix }).await {
                Ok(fixed)
                    if !is_outdated && *self.workspace.scenario.read_untracked() == before =>
                {
                    self.workspace.replace(Change::Alone, fixed);
                    // The cure may come after the step on show, as that of a stuck rollout does.
                    self.view.seek_end();
                    self.toaster.say(format!("Applied: {title}. Undo reverses it."));
                }
                _ => {
                    self.is_applying.set_value(false);
                    self.toaster.warn("The scenario has changed, so the fix was not applied.");
                }
            }
        });
    }
}
