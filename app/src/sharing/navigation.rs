//! Opens links, files, saves and lessons, each as an entry of the browser's history.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::sharing::OpenFile;
use wasm_bindgen::JsValue;

use super::autosave::{Autosave, bare_url};
use super::destination::{
    Destination, InitialContent, LESSON_PREFIX, LessonProgress, LessonSource, Opened, example,
};
use super::document_state::DocumentState;
use super::history_state::{HistoryState, LessonPlace};
use super::saves::Save;
use crate::browser::on_window;
use crate::engine::Engine;
use crate::widgets::Toaster;

const LACKS_SECRETS: &str = "Restored without the values of its Secrets, which are never saved.";

#[derive(Clone, Copy)]
pub struct Navigation {
    /// The lesson that this entry of the history is about.
    pub lesson: RwSignal<Option<LessonSource>>,
    progress: StoredValue<LessonProgress>,
    pub(super) autosave: Autosave,
    pub(super) document_state: DocumentState,
    engine: Engine,
    toaster: Toaster,
}

impl Navigation {
    pub fn provide(start: InitialContent) {
        let (document_state, engine) = (DocumentState::new(), expect_context());
        let navigation = Self {
            lesson: RwSignal::new(None),
            progress: StoredValue::default(),
            autosave: Autosave::follow(document_state, engine),
            document_state,
            engine,
            toaster: expect_context(),
        };
        provide_context(navigation);
        navigation.autosave.begin(None);
        navigation.enter(start.destination);
        let moves = StoredValue::new(0_u32);
        on_window(ev::popstate, move |_| {
            navigation.autosave.leave();
            moves.update_value(|count| *count += 1);
            let this_move = moves.get_value();
            spawn_local(async move {
                let destination = Destination::read(engine).await;
                if moves.get_value() == this_move {
                    navigation.toaster.clear();
                    navigation.enter(destination);
                }
            });
        });
    }

    pub fn open_named_lesson(self, name: String) {
        self.push(&format!("#{LESSON_PREFIX}{name}"));
        self.enter(Destination::Lesson(LessonSource::Named(name), Default::default()));
    }

    /// The page that this entry of the history had reached, if it is one that was left before.
    pub fn page_reached(self) -> Option<u32> {
        self.progress.read_value().page
    }

    /// What is on show is now this page as its lesson gives it, and is saved once it is changed.
    pub fn note_lesson_page(self, page: u32) {
        self.autosave.lesson.write_value().get_or_insert_default().page = Some(page);
        self.autosave.begin(None);
    }

    /// Puts back the edits that had been made to that page. Returns whether there were any.
    pub fn restore_lesson_edit(self) -> bool {
        let edit = self.progress.write_value().edit.take();
        edit.map(|opened| self.show(*opened)).is_some()
    }

    /// Keeps the scenario on show.
    pub fn leave_lesson(self) {
        if self.lesson.read_untracked().is_some() {
            self.push("");
            self.abandon_lesson();
        }
    }

    /// The same within this entry of the history, so that Back does not lead to the lesson.
    pub fn abandon_lesson(self) {
        HistoryState { lesson: None, save: None }.write(Some(bare_url()));
        self.close_lesson();
        self.autosave.begin(self.autosave.own());
    }

    /// Opens a scenario or lesson file.
    pub fn open_file(self, text: String) {
        spawn_local(async move {
            let destination = Destination::ask(self.engine, OpenFile(text), "The file").await;
            self.toaster.clear();
            self.go(destination);
        });
    }

    pub(super) fn open_save(self, save: Save) {
        spawn_local(async move { self.go(Destination::of_save(self.engine, save, None).await) });
    }

    pub(super) fn start_anew(self) {
        self.go(Destination::Example);
    }

    fn go(self, destination: Destination) {
        match destination {
            Destination::Failed(reason) => self.toaster.warn(reason),
            destination => {
                self.push("");
                self.enter(destination);
            }
        }
    }

    fn push(self, fragment: &str) {
        self.autosave.flush();
        if let Ok(history) = window().history() {
            _ = history.push_state_with_url(&JsValue::NULL, "", Some(&(bare_url() + fragment)));
        }
    }

    fn enter(self, destination: Destination) {
        match destination {
            Destination::Example => {
                self.close_lesson();
                self.show(Opened { document: example(), own: None, lacks_secrets: false });
                self.document_state.play();
            }
            Destination::Scenario(opened) => {
                self.close_lesson();
                self.show(*opened);
            }
            // Until the lesson is in, what is on show can still be changed, and is saved.
            Destination::Lesson(source, progress) => {
                let place = match &source {
                    LessonSource::Text(text) => {
                        Some(LessonPlace { text: Some(text.clone()), page: None })
                    }
                    LessonSource::Named(_) => None,
                };
                // Saving now would overwrite the progress that this entry holds.
                if progress.page.is_none() {
                    self.autosave.begin(None);
                } else {
                    self.autosave.suspend();
                }
                self.autosave.lesson.set_value(place);
                self.progress.set_value(progress);
                self.lesson.set(Some(source));
            }
            Destination::Failed(reason) => {
                self.toaster.warn(reason);
                self.close_lesson();
                self.autosave.begin(None);
            }
        }
    }

    fn close_lesson(self) {
        self.autosave.lesson.set_value(None);
        if self.lesson.read_untracked().is_some() {
            self.lesson.set(None);
        }
    }

    fn show(self, Opened { document, own, lacks_secrets }: Opened) {
        self.document_state.show(document);
        self.autosave.begin(own);
        if lacks_secrets {
            self.toaster.warn(LACKS_SECRETS);
        }
    }
}
