//! Opens links, files, saves and lessons, each as an entry of the browser's history.

use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::sharing::{Content, Document, OpenFile};
use wasm_bindgen::JsValue;

use super::autosave::{Autosave, bare_url};
use super::destination::{Destination, InitialContent, LESSON_PREFIX, example};
use super::document_state::DocumentState;
use super::saves::Save;
use crate::browser::on_window;
use crate::engine::Engine;
use crate::widgets::Toaster;

#[derive(Clone, PartialEq)]
pub enum LessonSource {
    /// One of the gallery's.
    Named(String),
    /// The text of a lesson file.
    Text(String),
}

#[derive(Clone, Copy)]
pub struct Navigation {
    /// The lesson that this entry of the history is about. Autosave rests while there is one.
    pub lesson: RwSignal<Option<LessonSource>>,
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
            navigation.autosave.suspend();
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

    pub fn open_lesson(self, source: LessonSource) {
        match source {
            LessonSource::Named(name) => {
                self.push(&format!("#{LESSON_PREFIX}{name}"));
                self.enter(Destination::NamedLesson(name));
            }
            LessonSource::Text(text) => self.go(Destination::Opened(Content::Lesson(text), None)),
        }
    }

    /// Keeps the scenario on show, as one that was just opened.
    pub fn leave_lesson(self) {
        if self.lesson.read_untracked().is_some() {
            self.push("");
            self.lesson.set(None);
            self.autosave.begin(None);
        }
    }

    /// Opens a scenario or lesson file.
    pub fn open_file(self, text: String) {
        spawn_local(async move {
            self.go(Destination::ask(self.engine, OpenFile(text), "The file", None).await);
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
        self.autosave.write_history();
        if let Ok(history) = window().history() {
            _ = history.push_state_with_url(&JsValue::NULL, "", Some(&(bare_url() + fragment)));
        }
    }

    fn enter(self, destination: Destination) {
        match destination {
            Destination::Example => {
                self.show(example(), None);
                self.document_state.play();
            }
            Destination::Opened(Content::Scenario(document), own) => self.show(*document, own),
            Destination::Opened(Content::Lesson(text), _) => {
                self.autosave.keep_lesson(text.clone());
                self.lesson.set(Some(LessonSource::Text(text)));
            }
            Destination::NamedLesson(name) => {
                self.autosave.suspend();
                self.lesson.set(Some(LessonSource::Named(name)));
            }
            Destination::Failed(reason) => {
                self.toaster.warn(reason);
                if self.lesson.read_untracked().is_none() {
                    self.autosave.begin(None);
                }
            }
        }
    }

    fn show(self, document: Document, own: Option<u64>) {
        if self.lesson.read_untracked().is_some() {
            self.lesson.set(None);
        }
        self.document_state.show(document);
        self.autosave.begin(own);
    }
}
