//! Keeps the work in its entry of the browser's history, which outlasts a reload even without
//! storage, and from its first change in local storage too, which outlasts the tab.

use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use skewlab::playground::sharing::{self, Document, Saved};
use skewlab::playground::{ClusterSource, Scenario};

use super::document_state::DocumentState;
use super::saves::{self, Save};
use crate::engine::{Engine, follow};

/// Browsers ignore or refuse more frequent writes to the history.
const HISTORY_PAUSE_MS: u32 = 350;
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
    for_history: StoredValue<Option<Save>>,
    is_pausing: StoredValue<bool>,
    document_state: DocumentState,
}

/// The page's URL without its fragment.
pub fn bare_url() -> String {
    let url = window().location().href().unwrap_or_default();
    url.split('#').next().unwrap_or_default().into()
}

fn bytes(scenario: &Scenario) -> usize {
    let nodes = match &scenario.cluster {
        ClusterSource::Nodes(text) => text.len(),
        _ => 0,
    };
    scenario.manifests.len() + nodes
}

impl Autosave {
    pub fn follow(document_state: DocumentState, engine: Engine) -> Self {
        let autosave = Self {
            trouble: RwSignal::new(None),
            id: RwSignal::new(None),
            untouched: StoredValue::new(None),
            for_history: StoredValue::new(None),
            is_pausing: StoredValue::new(false),
            document_state,
        };
        follow(
            move || {
                let (id, document) = (autosave.id.get()?, document_state.document());
                Some((id, autosave.is_touched(&document), document))
            },
            move |work, _| async move {
                if let Some((id, is_touched, document)) = work {
                    autosave.save(engine, id, is_touched, document).await;
                }
            },
        );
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
        self.trouble.set(None);
    }

    /// Suspends, with the lesson kept for a reload.
    pub fn keep_lesson(self, text: String) {
        self.suspend();
        self.for_history.set_value(Some(Save::now(saves::new_id(), String::new(), text)));
        self.write_history();
    }

    pub fn write_history(self) {
        let Some(save) = self.for_history.write_value().take() else { return };
        // A link in the address bar is dropped once it no longer leads to what is on show.
        let is_touched =
            self.id.read_untracked().is_some() && self.untouched.read_value().is_none();
        if let Ok(history) = window().history() {
            let url = is_touched.then(bare_url);
            _ = history.replace_state_with_url(&save.written().into(), "", url.as_deref());
        }
    }

    fn is_touched(self, now: &Document) -> bool {
        let mut untouched = self.untouched.write_value();
        untouched.take_if(|it| it.scenario != now.scenario || it.pinned != now.pinned);
        untouched.is_none()
    }

    async fn save(self, engine: Engine, id: u64, is_touched: bool, document: Document) {
        if bytes(&document.scenario) + document.pinned.as_ref().map_or(0, bytes) > saves::MOST_BYTES
        {
            return self.trouble.set(Some(TOO_LARGE));
        }
        let Ok(Saved { title, text }) = engine.ask(sharing::Save(document)).await else {
            return;
        };
        let save = Save::now(id, title, text);
        if is_touched {
            save.make_room();
        }
        self.trouble.set((is_touched && !save.store()).then_some(NO_STORAGE));
        if self.id.get_untracked() == Some(id) {
            let id = if is_touched { id } else { UNTOUCHED };
            self.for_history.set_value(Some(Save { id, ..save }));
            if !self.is_pausing.get_value() {
                self.write_history_and_pause();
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
