//! Links, files and saves.

use serde::{Deserialize, Serialize};

use super::{Refusal, Request, Session};
use crate::model::words;
use crate::simulation::Scenario;
pub use crate::stored::privacy::Shared;
use crate::stored::{self, Read, link, privacy};
pub use crate::stored::{Document, FileKind, StageTab, StoredView};
use crate::view::FrameRequest;

impl StoredView {
    pub fn new(request: FrameRequest, tab: StageTab, boxes: Option<String>) -> Self {
        let FrameRequest { step, pod, group_by, unfolded, pages, all_workloads, .. } = request;
        Self { step, pod, group_by, unfolded, pages, all_workloads, tab, boxes }
    }

    pub fn frame_request(&self) -> FrameRequest {
        let Self { step, pod, group_by, unfolded, pages, all_workloads, .. } = self.clone();
        FrameRequest {
            step,
            pod,
            group_by,
            unfolded,
            pages,
            all_workloads,
            ..FrameRequest::default()
        }
    }
}

/// What a link, a file or a save holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Scenario(Box<Document>),
    /// The text of a lesson file.
    Lesson(String),
}

/// Takes a URL or its fragment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenLink(pub String);

impl Request for OpenLink {
    type Reply = Content;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        open(&about("", link::unpack(&self.0))?)
    }
}

/// Takes the text of a file or a save.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenFile(pub String);

impl Request for OpenFile {
    type Reply = Content;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        open(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    pub title: String,
    pub text: String,
}

/// Unlike `Share`, it leaves nothing out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save(pub Document);

impl Request for Save {
    type Reply = Saved;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(Saved { title: title(&self.0.scenario), text: self.0.write() })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share(pub Content);

impl Request for Share {
    type Reply = Shared;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        match self.0 {
            Content::Scenario(document) => about("", privacy::share_scenario(&document)),
            Content::Lesson(text) => about(&text, privacy::share_lesson(&text)),
        }
    }
}

fn open(text: &str) -> Result<Content, Refusal> {
    let content = match FileKind::of(text) {
        Some(FileKind::Lesson) => Ok(Content::Lesson(text.into())),
        _ => Document::read(text).map(|document| Content::Scenario(document.into())),
    };
    about(text, content)
}

fn about<T>(text: &str, result: Read<T>) -> Result<T, Refusal> {
    result.map_err(|diagnostic| Refusal(stored::describe(&diagnostic, text)))
}

/// The first name in the manifests, which need not be valid, and how many commands follow.
fn title(scenario: &Scenario) -> String {
    let is_name = |c: &char| c.is_alphanumeric() || "-._".contains(*c);
    let named = stored::values_of(&scenario.manifests, "name").next().unwrap_or_default();
    let name: String = named.chars().take_while(is_name).take(40).collect();
    let name = if name.is_empty() { "Unnamed".into() } else { name };
    match scenario.commands.len() {
        0 => name,
        commands => format!("{name}, {}", words::count(commands, "command")),
    }
}
