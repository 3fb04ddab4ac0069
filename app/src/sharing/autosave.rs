//! Keeps the work in its entry of the browser's history, which outlasts a reload even without
//! storage, and from its first change in local storage too, which outlasts the tab.

use gloo_timers::callback::Timeout;
use leptos::ev;
use leptos::prelude::*;
use skewlab::playground::sharing::{self, Document, Saved};
use skewlab::playground::{ClusterSource, Scenario};

use super::document_state::DocumentState;
use super::history_state::{HistoryState, LessonPlace};
use super::saves::{self, Save};
use crate::browser::on_window;
use crate::engine::{Engine, follow};

/// Browsers ignore or refuse more frequent writes to the history.
const HISTORY_PAUSE_MS: u32 = 350;
/// Up to this size the page writes a save itself, since the worker may be busy when the user reloads.
const MOST_BYTES_AT_ONCE: usize = 100_000;
/// In the history, the id of what was only looked at.
pub const UNTOUCHED: u64 = 0;
const TOO_LARGE: &str =
    "Autosave takes up to 2 MB, so a reload would lose this work. Share offers it as a file.";
const NO_STORAGE: &str = "The browser's storage is full or blocked, so this work lasts only as \
    long as this tab. Share offers it as a link or a file.";

#[derive(Clone, Copy)]
pub struct Autosave {
    /// Why the work is not in storage.
    pub trouble: RwSignal<Option<&'static str>>,
    /// The save that is being written, if any.
    id: RwSignal<Option<u64>>,
    /// What was opened, until it is changed. Merely looking at a link saves nothing.
    untouched: StoredValue<Option<Document>>,
    /// The lesson that the work on show belongs to.
    pub(super) lesson: StoredValue<Option<LessonPlace>>,
    /// The work has changed since it was last kept.
    is_due: StoredValue<bool>,
    for_history: StoredValue<Option<Save>>,
    /// The id that was last written to this entry of the history.
    in_history: StoredValue<Option<u64>>,
    is_pausing: StoredValue<bool>,
    document_state: DocumentState,
}

/// The page's URL without its fragment.
pub fn bare_url() -> String {
    let url = window().location().href().unwrap_or_default();
    url.split('#').next().unwrap_or_default().into()
}

fn bytes(document: &Document) -> usize {
    let of_scenario = |scenario: &Scenario| match &scenario.cluster {
        ClusterSource::Nodes(text) => scenario.manifests.len() + text.len(),
        _ => scenario.manifests.len(),
    };
    of_scenario(&document.scenario) + document.pinned.as_ref().map_or(0, of_scenario)
}

impl Autosave {
    pub fn follow(document_state: DocumentState, engine: Engine) -> Self {
        let autosave = Self {
            trouble: RwSignal::new(None),
            id: RwSignal::new(None),
            untouched: StoredValue::new(None),
            lesson: StoredValue::new(None),
            is_due: StoredValue::new(false),
            for_history: StoredValue::new(None),
            in_history: StoredValue::new(None),
            is_pausing: StoredValue::new(false),
            document_state,
        };
        follow(
            move || {
                let (id, document) = (autosave.id.get()?, document_state.document());
                autosave.is_due.set_value(true);
                let is_touched = autosave.is_touched(&document);
                if bytes(&document) <= MOST_BYTES_AT_ONCE || !autosave.is_named_in_history() {
                    autosave.save_at_once(Some(id));
                    return None;
                }
                // Its save would be replaced at once, and the run would wait for it.
                if document_state.workspace.is_being_edited() {
                    return None;
                }
                Some((id, is_touched, document))
            },
            move |work, superseded| async move {
                if let Some((id, is_touched, document)) = work
                    && autosave.fits(&document)
                    && let Ok(saved) = engine.ask(sharing::Save(document)).await
                    && autosave.is_due.get_value()
                {
                    autosave.keep(id, is_touched, saved);
                    autosave.is_due.set_value(superseded.get());
                }
            },
        );
        on_window(ev::beforeunload, move |_| autosave.flush());
        autosave
    }

    /// Starts a save of what is on show. `own` is the save that it continues.
    pub fn begin(self, own: Option<u64>) {
        self.suspend();
        let id = saves::new_id();
        // Under a new id, because a duplicated tab has the same history.
        if let Some(earlier) = own.and_then(saves::find) {
            saves::remove(earlier.id);
            let save = Save { id, ..earlier };
            save.store();
            self.for_history.set_value(Some(save));
        }
        self.untouched.set_value(own.is_none().then(|| untrack(|| self.document_state.document())));
        self.id.set(Some(id));
        self.write_history();
    }

    pub fn suspend(self) {
        self.id.set(None);
        self.for_history.set_value(None);
        self.in_history.set_value(None);
        self.trouble.set(None);
    }

    /// For when the browser has already moved to another entry, so that only storage can be written.
    pub fn leave(self) {
        let id = self.id.get_untracked();
        self.suspend();
        self.save_at_once(id);
    }

    /// The save of the work on show, once that has been changed.
    pub fn own(self) -> Option<u64> {
        self.id.get_untracked().filter(|_| self.untouched.read_value().is_none())
    }

    /// Until it is, nothing may wait: Back or a link leaves an entry without notice, and the entry
    /// finds its later saves by that id.
    fn is_named_in_history(self) -> bool {
        self.in_history.get_value() == Some(self.own().unwrap_or(UNTOUCHED))
    }

    fn write_history(self) {
        let Some(save) = self.for_history.write_value().take() else { return };
        self.in_history.set_value(Some(save.id));
        // A link in the address bar is dropped once it no longer leads to what is on show.
        let lesson = self.lesson.get_value();
        let url = (self.own().is_some() && lesson.is_none()).then(bare_url);
        HistoryState { lesson, save: Some(save) }.write(url);
    }

    /// For when this entry of the history is left, and cannot wait for the worker or a pause.
    pub fn flush(self) {
        self.save_at_once(self.id.get_untracked());
        self.write_history();
    }

    fn save_at_once(self, id: Option<u64>) {
        let document = untrack(|| self.document_state.document());
        if let Some(id) = id.filter(|_| self.is_due.get_value())
            && self.fits(&document)
        {
            self.keep(id, self.is_touched(&document), Saved::of(&document));
            self.is_due.set_value(false);
        }
    }

    fn is_touched(self, now: &Document) -> bool {
        let mut untouched = self.untouched.write_value();
        untouched.take_if(|it| it.scenario != now.scenario || it.pinned != now.pinned);
        untouched.is_none()
    }

    fn fits(self, document: &Document) -> bool {
        let all = bytes(document);
        if all > saves::MOST_BYTES {
            self.trouble.set(Some(TOO_LARGE));
        }
        all <= saves::MOST_BYTES
    }

    fn keep(self, id: u64, is_touched: bool, Saved { title, text }: Saved) {
        let save = Save::now(id, title, text);
        if is_touched {
            save.make_room();
        }
        self.trouble.set((is_touched && !save.store()).then_some(NO_STORAGE));
        if self.id.get_untracked() == Some(id) {
            let id = if is_touched { id } else { UNTOUCHED };
            self.for_history.set_value(Some(Save { id, ..save }));
            let is_only_copy = self.trouble.read_untracked().is_some();
            if !self.is_pausing.get_value() {
                self.write_history_and_pause();
            } else if is_only_copy || !self.is_named_in_history() {
                self.write_history();
            }
        }
    }

    fn write_history_and_pause(self) {
        let is_due = self.for_history.read_value().is_some();
        self.is_pausing.set_value(is_due);
        if is_due {
            self.write_history();
            Timeout::new(HISTORY_PAUSE_MS, move || self.write_history_and_pause()).forget();
        }
    }
}
