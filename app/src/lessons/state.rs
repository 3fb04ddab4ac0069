//! Which lesson is open, at which page, and how much of that page is given away.

use std::collections::BTreeMap;
use std::sync::Arc;

use leptos::prelude::*;
use skewlab::playground::lessons::{CheckPage, Fact, GallerySection, PageView};
use skewlab::playground::{FrameRequest, Scenario};

use super::library::{self, LoadedLesson};
use super::{progress, quiz};
use crate::browser::prefers_reduced_motion;
use crate::engine::{Engine, EngineError, follow};
use crate::sharing::{LessonSource, Navigation};
use crate::state::{Highlights, LessonHighlight, StageState, Viewpoint, Workspace};
use crate::widgets::Toaster;

/// The answer of someone who watched without guessing.
const NO_GUESS: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    /// For a guess, for the presenter, or for a challenge to be passed.
    Waiting,
    Watching,
    Revealed,
}

/// How a page is first shown.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Challenge,
    Playing,
    /// Before its result, for a guess or for the presenter.
    HeldBack,
    AtResult,
}

#[derive(Clone)]
pub struct OpenPage {
    pub lesson: Arc<LoadedLesson>,
    pub index: usize,
}

impl OpenPage {
    pub fn page(&self) -> &PageView {
        &self.lesson.view.pages[self.index]
    }

    pub fn before(&self) -> Option<&PageView> {
        self.page().compare.then(|| &self.lesson.view.pages[self.index - 1])
    }

    pub fn is_last(&self) -> bool {
        self.index + 1 == self.lesson.view.pages.len()
    }

    pub fn is_challenge(&self) -> bool {
        self.page().solution.is_some()
    }
}

#[derive(Clone, Copy)]
pub struct LessonState {
    pub gallery_open: RwSignal<bool>,
    pub sections: RwSignal<Vec<GallerySection>>,
    pub current: RwSignal<Option<OpenPage>>,
    pub phase: RwSignal<Phase>,
    pub guess: RwSignal<Option<u32>>,
    /// In a quiz, the first guess on each page.
    pub answers: RwSignal<BTreeMap<usize, u32>>,
    /// The challenge's solution was asked for, so passing it does not count.
    pub gave_up: RwSignal<bool>,
    /// The error says why they could not be measured.
    pub facts: RwSignal<Result<Vec<Fact>, String>>,
    pub presenting: RwSignal<bool>,
    /// The learner asked for the editor and the tools.
    pub wants_editor: RwSignal<bool>,
    pub navigation: Navigation,
    pub engine: Engine,
    pub toaster: Toaster,
    pub workspace: Workspace,
    view: Viewpoint,
    stage: StageState,
}

pub fn provide() {
    let state = LessonState {
        gallery_open: RwSignal::new(false),
        sections: RwSignal::default(),
        current: RwSignal::new(None),
        phase: RwSignal::new(Phase::Waiting),
        guess: RwSignal::new(None),
        answers: RwSignal::default(),
        gave_up: RwSignal::new(false),
        facts: RwSignal::new(Ok(Vec::new())),
        presenting: RwSignal::new(false),
        wants_editor: RwSignal::new(false),
        navigation: expect_context(),
        engine: expect_context(),
        toaster: expect_context(),
        workspace: expect_context(),
        view: expect_context(),
        stage: expect_context(),
    };
    provide_context(state);
    state.follow_address();
    state.measure();
    state.reveal_at_last_step();
    state.highlight(expect_context());
    state.remember_the_end();
}

impl LessonState {
    pub async fn load_sections(self) -> Result<(), String> {
        if self.sections.read_untracked().is_empty() {
            self.sections.set(library::sections(self.engine).await?);
        }
        Ok(())
    }

    /// Whether the page has something to edit.
    pub fn is_editing(self) -> bool {
        let is_challenge = self.current.read().as_ref().is_some_and(OpenPage::is_challenge);
        self.wants_editor.get() || is_challenge && !self.presenting.get()
    }

    pub fn turn_to(self, index: usize) {
        let Some(OpenPage { lesson, .. }) = self.current.get_untracked() else { return };
        if index < lesson.view.pages.len() {
            self.enter(OpenPage { lesson, index });
        }
    }

    /// Opens what the gallery lists under that name.
    pub fn open_listed(self, name: String) {
        self.navigation.open_named_lesson(if name == quiz::NAME {
            quiz::random_name()
        } else {
            name
        });
    }

    /// Answers the page's question, and plays it.
    pub fn choose(self, choice: u32) {
        self.guess.set(Some(choice));
        self.note_answer(choice);
        self.watch();
    }

    /// Only the first counts, since the run gives the answer away.
    fn note_answer(self, choice: u32) {
        if let Some(current) = self.current.get_untracked().filter(|it| it.lesson.view.is_quiz) {
            self.answers.update(|answers| _ = answers.entry(current.index).or_insert(choice));
            progress::keep_answers(&current.lesson.view.title, &self.answers.read_untracked());
        }
    }

    /// Plays the page's steps.
    pub fn watch(self) {
        let Some(current) = self.current.get_untracked() else { return };
        if self.phase.get_untracked() == Phase::Waiting && !current.is_challenge() {
            self.note_answer(NO_GUESS);
            self.phase.set(Phase::Watching);
        }
        self.seek(current.page().from);
        self.view.playing.set(true);
    }

    /// Goes on by one: from the question to the run, to its result, to the next page.
    pub fn step_on(self) {
        let Some(current) = self.current.get_untracked() else { return };
        match self.phase.get_untracked() {
            Phase::Waiting if !current.is_challenge() => self.watch(),
            Phase::Watching => self.seek(current.page().step),
            _ if current.is_last() => self.go_to_next_lesson(&current),
            _ => self.turn_to(current.index + 1),
        }
    }

    /// It can be undone, like any edit.
    pub fn show(self, scenario: &Scenario, step: u32) {
        self.workspace.present(scenario.clone());
        self.seek(step);
        if let Some(current) = &*self.current.read_untracked() {
            self.navigation.note_lesson_page(current.index as u32);
        }
    }

    pub fn shows(self, scenario: &Scenario) -> bool {
        *self.workspace.scenario.read() == *scenario
    }

    pub fn next_lesson(self, current: &OpenPage) -> Option<String> {
        let sections = self.sections.read_untracked();
        // The course ends with its quiz.
        current.lesson.name.as_ref().filter(|name| quiz::seed(name).is_none())?;
        let names = sections.iter().flat_map(|it| &it.lessons).map(|listed| &listed.name);
        names.skip_while(|name| Some(*name) != current.lesson.name.as_ref()).nth(1).cloned()
    }

    fn go_to_next_lesson(self, current: &OpenPage) {
        match self.next_lesson(current) {
            Some(name) => self.open_listed(name),
            None => self.gallery_open.set(true),
        }
    }

    /// Not `Viewpoint::seek`, which goes by the length of a run that may be about to be replaced.
    fn seek(self, step: u32) {
        self.view.playing.set(false);
        self.view.request.set(FrameRequest { step, plain: true, ..FrameRequest::default() });
    }

    fn enter(self, current: OpenPage) {
        self.current.set(Some(current.clone()));
        let page = current.page();
        let is_presented = self.presenting.get_untracked();
        // A quiz's question is asked once, and then shows how it was marked.
        let answered = self.answers.read_untracked().get(&current.index).copied();
        let answered = answered.filter(|_| current.lesson.view.is_quiz && !is_presented);
        let opening = match page.choices.is_empty() {
            _ if current.is_challenge() => Opening::Challenge,
            true if !prefers_reduced_motion() => Opening::Playing,
            false if answered.is_none() => Opening::HeldBack,
            _ if is_presented => Opening::HeldBack,
            _ => Opening::AtResult,
        };
        let (step, phase) = match opening {
            Opening::Challenge => (page.step, Phase::Waiting),
            Opening::Playing if is_presented => (page.from, Phase::Watching),
            Opening::Playing => (page.from, Phase::Revealed),
            Opening::HeldBack => (page.from, Phase::Waiting),
            Opening::AtResult => (page.step, Phase::Revealed),
        };
        self.show(&page.scenario, step);
        self.view.playing.set(opening == Opening::Playing);
        self.phase.set(phase);
        self.wants_editor.set(false);
        self.stage.show_cluster();
        self.guess.set(answered.filter(|choice| *choice != NO_GUESS));
        self.gave_up.set(false);
        self.facts.set(Ok(Vec::new()));
        if let Some(name) = &current.lesson.name {
            progress::reach(name, current.index);
        }
    }

    fn resume(self, lesson: LoadedLesson) {
        let reached = (self.navigation.page_reached().map(|page| page as usize))
            .or_else(|| lesson.name.as_deref().map(progress::page));
        let index = reached.unwrap_or(0).min(lesson.view.pages.len() - 1);
        if lesson.view.is_quiz {
            // Opening a quiz at its start is a new attempt.
            if index == 0 && self.navigation.page_reached().is_none() {
                progress::keep_answers(&lesson.view.title, &BTreeMap::new());
            }
            self.answers.set(progress::answers(&lesson.view.title));
        }
        self.enter(OpenPage { lesson: lesson.into(), index });
        if self.navigation.restore_lesson_edit() {
            self.view.request.update(|request| request.plain = true);
            self.wants_editor.set(true);
        }
    }

    async fn open(self, source: LessonSource) -> Result<LoadedLesson, String> {
        if matches!(source, LessonSource::Named(_)) {
            self.load_sections().await?;
        }
        library::lesson(self.engine, source, &self.sections.get_untracked()).await
    }

    fn follow_address(self) {
        follow(
            move || self.navigation.lesson.get(),
            move |source, superseded| async move {
                let Some(source) = source else {
                    self.presenting.set(false);
                    self.view.request.update(|request| request.plain = false);
                    return self.current.set(None);
                };
                self.toaster.say("Opening the lesson…");
                match self.open(source).await {
                    _ if superseded.get() => {}
                    Ok(lesson) => {
                        self.toaster.clear();
                        self.resume(lesson);
                    }
                    Err(reason) => {
                        self.navigation.abandon_lesson();
                        self.toaster.warn(format!("The lesson was not opened. {reason}"));
                    }
                }
            },
        );
    }

    fn measure(self) {
        follow(
            move || Some((self.current.get()?, self.workspace.scenario.get())),
            move |input, superseded| async move {
                let Some((current, mut scenario)) = input else { return };
                // While the picture shows the "before", the table goes on showing both.
                if current.before().is_some_and(|before| before.scenario == scenario) {
                    scenario = current.page().scenario.clone();
                }
                let (text, page) = (current.lesson.text.clone(), current.index as u32);
                let facts = self
                    .engine
                    .ask(CheckPage { text, page, scenario })
                    .await
                    .map_err(EngineError::message);
                if superseded.get() {
                    return;
                }
                if current.is_challenge() {
                    let passed = facts.as_ref().is_ok_and(|all| all.iter().all(|it| it.holds));
                    self.phase.set(if passed { Phase::Revealed } else { Phase::Waiting });
                }
                self.facts.set(facts);
            },
        );
    }

    fn reveal_at_last_step(self) {
        Effect::new(move || {
            let Some(current) = self.current.get().filter(|it| !it.is_challenge()) else { return };
            let step = self.view.request.read().step;
            let is_unanswered =
                !current.page().choices.is_empty() && self.phase.get() == Phase::Waiting;
            if step == current.page().step && !is_unanswered {
                self.view.playing.set(false);
            }
            if step >= current.page().step && !is_unanswered && self.phase.get() != Phase::Revealed
            {
                self.phase.set(Phase::Revealed);
            }
        });
    }

    fn highlight(self, highlights: Highlights) {
        Effect::new(move || {
            let in_lesson = self.current.get().map(|current| {
                let page = current.page();
                let mut names = page.light.clone();
                // That pods will be Pending is often the answer.
                if self.phase.get() != Phase::Revealed {
                    names.retain(|name| name != "Pending");
                }
                let is_as_given =
                    self.workspace.scenario.read().manifests == page.scenario.manifests;
                let hides_problems =
                    !page.choices.is_empty() && self.phase.get() != Phase::Revealed;
                LessonHighlight { names, lines: page.lines.filter(|_| is_as_given), hides_problems }
            });
            highlights.in_lesson.set(in_lesson.unwrap_or_default());
        });
    }

    fn remember_the_end(self) {
        Effect::new(move || {
            if let Some(current) = self.current.get().filter(OpenPage::is_last)
                && self.phase.get() == Phase::Revealed
                && !self.gave_up.get_untracked()
                && let Some(name) = &current.lesson.name
            {
                progress::finish(name);
            }
        });
    }
}
