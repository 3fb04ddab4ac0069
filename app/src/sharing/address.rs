//! Opens links, files, saves and lessons, each as an entry of the browser's history.

use leptos::ev;
use skewlab::playground::sharing::{Content, Document, Question};
use wasm_bindgen::JsValue;

use super::arrival::{Arrival, LESSON_PREFIX, Start, example};
use super::autosave::{Autosave, bare_url};
use super::saves::Save;
use super::scene::Scene;
use crate::engine::Engine;
use crate::ui::*;
use crate::widgets::Toaster;

#[derive(Clone, PartialEq)]
pub enum LessonSource {
    /// One of the gallery's.
    Named(String),
    /// The text of a lesson file.
    Text(String),
}

#[derive(Clone, Copy)]
pub struct Address {
    /// The lesson that this entry of the history is about. Autosave rests while there is one.
    pub lesson: RwSignal<Option<LessonSource>>,
    pub(super) autosave: Autosave,
    pub(super) scene: Scene,
    engine: Engine,
    toaster: Toaster,
}

impl Address {
    pub fn provide(start: Start) {
        let (scene, engine) = (Scene::provide(), expect_context());
        let address = Self {
            lesson: RwSignal::new(None),
            autosave: Autosave::follow(scene, engine),
            scene,
            engine,
            toaster: expect_context(),
        };
        provide_context(address);
        address.autosave.begin(None);
        address.arrive(start.arrival);
        let moves = StoredValue::new(0_u32);
        on_window(ev::popstate, move |_| {
            address.autosave.suspend();
            moves.update_value(|count| *count += 1);
            let this_move = moves.get_value();
            spawn_local(async move {
                let arrival = Arrival::read(engine).await;
                if moves.get_value() == this_move {
                    address.toaster.clear();
                    address.arrive(arrival);
                }
            });
        });
    }

    pub fn open_lesson(self, source: LessonSource) {
        match source {
            LessonSource::Named(name) => {
                self.push(&format!("#{LESSON_PREFIX}{name}"));
                self.arrive(Arrival::NamedLesson(name));
            }
            LessonSource::Text(text) => self.go(Arrival::Opened(Content::Lesson(text), None)),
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
            self.go(Arrival::ask(self.engine, Question::OpenFile(text), "The file", None).await);
        });
    }

    pub(super) fn open_save(self, save: Save) {
        spawn_local(async move { self.go(Arrival::of_save(self.engine, save, None).await) });
    }

    pub(super) fn start_anew(self) {
        self.go(Arrival::Example);
    }

    fn go(self, arrival: Arrival) {
        match arrival {
            Arrival::Failed(reason) => self.toaster.warn(reason),
            arrival => {
                self.push("");
                self.arrive(arrival);
            }
        }
    }

    fn push(self, fragment: &str) {
        self.autosave.write_history();
        if let Ok(history) = window().history() {
            _ = history.push_state_with_url(&JsValue::NULL, "", Some(&(bare_url() + fragment)));
        }
    }

    fn arrive(self, arrival: Arrival) {
        match arrival {
            Arrival::Example => {
                self.show(example(), None);
                self.scene.play();
            }
            Arrival::Opened(Content::Scenario(document), own) => self.show(*document, own),
            Arrival::Opened(Content::Lesson(text), _) => {
                self.autosave.keep_lesson(text.clone());
                self.lesson.set(Some(LessonSource::Text(text)));
            }
            Arrival::NamedLesson(name) => {
                self.autosave.suspend();
                self.lesson.set(Some(LessonSource::Named(name)));
            }
            Arrival::Failed(reason) => {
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
        self.scene.show(document);
        self.autosave.begin(own);
    }
}
