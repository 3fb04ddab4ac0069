//! What the current entry of the browser's history asks the page to show.

use leptos::prelude::*;
use skewlab::playground::sharing::{Content, Document, OpenFile, OpenLink};
use skewlab::playground::{Request, Scenario};

use super::autosave::UNTOUCHED;
use super::saves::{self, Save};
use crate::engine::Engine;

const EXAMPLE: &str = include_str!("../../../static/example.yaml");
pub const LESSON_PREFIX: &str = "lesson=";
/// The fragment that starts without anything saved.
const NEW: &str = "new";

#[derive(Clone)]
pub enum Destination {
    Example,
    NamedLesson(String),
    /// With the id of its save, if it is this tab's own work.
    Opened(Content, Option<u64>),
    Failed(String),
}

/// What the page is first drawn with.
#[derive(Clone)]
pub struct InitialContent {
    /// What Undo leads back to.
    pub scenario: Scenario,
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

fn in_history() -> Option<Save> {
    Save::read(&window().history().ok()?.state().ok()?.as_string()?)
}

impl Destination {
    pub async fn read(engine: Engine) -> Self {
        let fragment = fragment();
        if let Some(name) = fragment.strip_prefix(LESSON_PREFIX) {
            return Self::NamedLesson(name.into());
        }
        match in_history() {
            Some(kept) => {
                // The history is written less often, and storage may be full.
                let stored = saves::find(kept.id);
                let own = Some(kept.id).filter(|id| *id != UNTOUCHED);
                let newest = stored.filter(|stored| stored.time >= kept.time).unwrap_or(kept);
                Self::of_save(engine, newest, own).await
            }
            None if fragment == NEW => Self::Example,
            None if fragment.is_empty() => Self::of_last_save(engine).await,
            None => Self::ask(engine, OpenLink(fragment), "The link", None).await,
        }
    }

    async fn of_last_save(engine: Engine) -> Self {
        match saves::all().into_iter().next() {
            Some(save) => Self::of_save(engine, save, None).await,
            None => Self::Example,
        }
    }

    pub async fn of_save(engine: Engine, save: Save, own: Option<u64>) -> Self {
        Self::ask(engine, OpenFile(save.text), "The saved scenario", own).await
    }

    pub async fn ask(
        engine: Engine,
        request: impl Request<Reply = Content>,
        what: &str,
        own: Option<u64>,
    ) -> Self {
        match engine.ask(request).await {
            Ok(content) => Self::Opened(content, own),
            Err(error) => Self::Failed(format!("{what} was not opened. {}", error.message())),
        }
    }

    fn scenario(&self) -> Option<Scenario> {
        match self {
            Self::Opened(Content::Scenario(document), _) => Some(document.scenario.clone()),
            _ => None,
        }
    }
}

impl InitialContent {
    /// Waits for the worker only if there is something to open.
    pub async fn read(engine: Engine) -> Self {
        let is_from_elsewhere = in_history().is_none() && !["", NEW].contains(&&*fragment());
        let destination = Destination::read(engine).await;
        let earlier_work = match is_from_elsewhere {
            true => Destination::of_last_save(engine).await.scenario(),
            false => None,
        };
        let scenario = earlier_work.or_else(|| destination.scenario());
        Self { scenario: scenario.unwrap_or_else(|| example().scenario), destination }
    }
}
