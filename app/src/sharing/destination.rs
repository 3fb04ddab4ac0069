//! What the current entry of the browser's history asks the page to show.

use leptos::prelude::*;
use skewlab::playground::sharing::{Content, Document, OpenFile, OpenLink, SECRETS_LEFT_OUT};
use skewlab::playground::{Request, Scenario};

use super::autosave::UNTOUCHED;
use super::history_state::HistoryState;
use super::saves::{self, Save};
use crate::engine::Engine;

const EXAMPLE: &str = include_str!("../../../static/example.yaml");
pub const LESSON_PREFIX: &str = "lesson=";
/// The fragment that starts without anything saved.
const NEW: &str = "new";

#[derive(Clone, PartialEq)]
pub enum LessonSource {
    /// One of the gallery's.
    Named(String),
    /// The text of a lesson file.
    Text(String),
}

#[derive(Clone)]
pub enum Destination {
    Example,
    Scenario(Box<Opened>),
    Lesson(LessonSource, LessonProgress),
    Failed(String),
}

#[derive(Clone)]
pub struct Opened {
    pub document: Document,
    /// The id of its save, if it is this tab's own work.
    pub own: Option<u64>,
    pub lacks_secrets: bool,
}

/// Where this entry of the history had come to in its lesson.
#[derive(Clone, Default)]
pub struct LessonProgress {
    pub page: Option<u32>,
    pub edit: Option<Box<Opened>>,
}

/// What the page is first drawn with.
#[derive(Clone)]
pub struct InitialContent {
    /// What Undo leads back to.
    pub document: Document,
    pub(super) destination: Destination,
}

pub fn fragment() -> String {
    window().location().hash().unwrap_or_default().trim_start_matches('#').into()
}

pub fn example() -> Document {
    let mut document = Document::new(Scenario::new(EXAMPLE));
    document.view.step = 0;
    document
}

impl Destination {
    pub async fn read(engine: Engine) -> Self {
        let (fragment, HistoryState { lesson, save }) = (fragment(), HistoryState::read());
        let place = lesson.unwrap_or_default();
        let named = fragment.strip_prefix(LESSON_PREFIX).map(|it| LessonSource::Named(it.into()));
        if let Some(source) = named.or(place.text.map(LessonSource::Text)) {
            let edit = match save.filter(|save| save.id != UNTOUCHED && place.page.is_some()) {
                Some(save) => Self::of_history(engine, save).await.opened(),
                None => None,
            };
            return Self::Lesson(source, LessonProgress { page: place.page, edit });
        }
        match save {
            Some(save) => Self::of_history(engine, save).await,
            None if fragment == NEW => Self::Example,
            None if fragment.is_empty() => Self::of_last_save(engine).await,
            None => Self::ask(engine, OpenLink(fragment), "The link").await,
        }
    }

    async fn of_history(engine: Engine, kept: Save) -> Self {
        // The history is written less often, and storage may be full.
        let stored = saves::find(kept.id);
        let own = Some(kept.id).filter(|id| *id != UNTOUCHED);
        let newest = stored.filter(|stored| stored.time >= kept.time).unwrap_or(kept);
        Self::of_save(engine, newest, own).await
    }

    async fn of_last_save(engine: Engine) -> Self {
        match saves::all().into_iter().next() {
            Some(save) => Self::of_save(engine, save, None).await,
            None => Self::Example,
        }
    }

    pub async fn of_save(engine: Engine, save: Save, own: Option<u64>) -> Self {
        let lacks_secrets = save.text.starts_with(SECRETS_LEFT_OUT);
        match Self::ask(engine, OpenFile(save.text), "The saved scenario").await {
            Self::Scenario(opened) => {
                Self::Scenario(Opened { own, lacks_secrets, ..*opened }.into())
            }
            other => other,
        }
    }

    pub async fn ask(engine: Engine, request: impl Request<Reply = Content>, what: &str) -> Self {
        match engine.ask(request).await {
            Ok(Content::Scenario(document)) => Self::Scenario(
                Opened { document: *document, own: None, lacks_secrets: false }.into(),
            ),
            Ok(Content::Lesson(text)) => Self::Lesson(LessonSource::Text(text), Default::default()),
            Err(error) => Self::Failed(format!("{what} was not opened. {}", error.message())),
        }
    }

    fn opened(self) -> Option<Box<Opened>> {
        if let Self::Scenario(opened) = self { Some(opened) } else { None }
    }
}

impl InitialContent {
    /// Waits for the worker only if there is something to open.
    pub async fn read(engine: Engine) -> Self {
        let is_from_elsewhere =
            HistoryState::read().save.is_none() && !["", NEW].contains(&&*fragment());
        let destination = Destination::read(engine).await;
        let earlier_work = match is_from_elsewhere {
            true => Destination::of_last_save(engine).await.opened(),
            false => None,
        };
        let opened = earlier_work.or_else(|| destination.clone().opened());
        Self { document: opened.map_or_else(example, |it| it.document), destination }
    }
}
