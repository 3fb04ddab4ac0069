//! Which panes of the playground are open.

use leptos::prelude::*;
use skewlab::playground::Severity;

use crate::browser::{local_storage, media_matches};
use crate::lessons::LessonState;
use crate::state::{DisplayOptions, Highlights, RunState};

/// As in `layout.css`.
const IS_NARROW: &str = "(width < 900px)";
const WORKING_KEY: &str = "skewlab-working";

#[derive(Clone, Copy)]
pub struct Layout {
    pub editor_open: RwSignal<bool>,
    lesson: LessonState,
}

impl Layout {
    pub fn new() -> Self {
        let layout = Self { editor_open: RwSignal::new(false), lesson: expect_context() };
        layout.open_editor_when_wanted();
        remember(expect_context::<DisplayOptions>().working);
        layout
    }

    pub fn is_teaching(self) -> bool {
        self.lesson.current.read().is_some()
    }

    /// A lesson has the playground's tools only when there is something to edit.
    pub fn has_tools(self) -> bool {
        !self.is_teaching() || self.lesson.is_editing()
    }

    fn open_editor_when_wanted(self) {
        let (run, destination) =
            (expect_context::<RunState>(), expect_context::<Highlights>().destination);
        // `None` outside a lesson.
        let is_wanted = Memo::new(move |_| self.is_teaching().then(|| self.lesson.is_editing()));
        Effect::new(move || {
            self.editor_open.set(is_wanted.get().unwrap_or_else(|| !media_matches(IS_NARROW)));
        });
        let has_error = Memo::new(move |_| {
            run.outline
                .read()
                .diagnostics
                .iter()
                .any(|diagnostic| diagnostic.severity == Severity::Error)
        });
        Effect::new(move || {
            if destination.read().is_some() || has_error.get() && !self.is_teaching() {
                self.editor_open.set(true);
            }
        });
    }
}

/// The working stays open from one visit to the next.
fn remember(working: RwSignal<bool>) {
    let Some(storage) = local_storage() else { return };
    working.set(storage.get_item(WORKING_KEY).is_ok_and(|stored| stored.is_some()));
    Effect::new(move || match working.get() {
        true => _ = storage.set_item(WORKING_KEY, "open"),
        false => _ = storage.remove_item(WORKING_KEY),
    });
}
