//! Links, files and saves.

use serde::{Deserialize, Serialize};

use crate::model::words;
use crate::simulation::Scenario;
pub use crate::stored::privacy::Shared;
use crate::stored::{self, Read, link, privacy};
pub use crate::stored::{Document, Kind, StoredTab, StoredView};
use crate::view::FrameRequest;

impl StoredView {
    pub fn new(request: FrameRequest, tab: StoredTab, boxes: Option<String>) -> Self {
        let FrameRequest { step, pod, group_by, unfolded, pages, all_workloads, all_rows: _ } =
            request;
        Self { step, pod, group_by, unfolded, pages, all_workloads, tab, boxes }
    }

    pub fn frame_request(&self) -> FrameRequest {
        let Self { step, pod, group_by, unfolded, pages, all_workloads, .. } = self.clone();
        FrameRequest { step, pod, group_by, unfolded, pages, all_workloads, all_rows: false }
    }
}

/// What a link, a file or a save holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Scenario(Box<Document>),
    /// The text of a lesson file.
    Lesson(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// A URL or its fragment. Answered by `Opened`.
    OpenLink(String),
    /// The text of a file or a save. Answered by `Opened`.
    OpenFile(String),
    /// Answered by `Saved`. Unlike `Share`, it leaves nothing out.
    Save(Box<Document>),
    /// Answered by `Shared`.
    Share(Content),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Opened(Content),
    Saved {
        title: String,
        text: String,
    },
    Shared(Shared),
    /// The reason, for the user.
    Refused(String),
}

pub fn answer(question: Question) -> Answer {
    match question {
        Question::OpenLink(link) => match link::unpack(&link) {
            Ok(text) => open(&text),
            Err(diagnostic) => Answer::Refused(stored::describe(&diagnostic, "")),
        },
        Question::OpenFile(text) => open(&text),
        Question::Save(document) => {
            Answer::Saved { title: title(&document.scenario), text: document.write() }
        }
        Question::Share(Content::Scenario(document)) => {
            about("", privacy::share_scenario(&document).map(Answer::Shared))
        }
        Question::Share(Content::Lesson(text)) => {
            about(&text, privacy::share_lesson(&text).map(Answer::Shared))
        }
    }
}

fn open(text: &str) -> Answer {
    let content = match Kind::of(text) {
        Some(Kind::Lesson) => Ok(Content::Lesson(text.into())),
        _ => Document::read(text).map(|document| Content::Scenario(document.into())),
    };
    about(text, content.map(Answer::Opened))
}

fn about(text: &str, answer: Read<Answer>) -> Answer {
    answer.unwrap_or_else(|diagnostic| Answer::Refused(stored::describe(&diagnostic, text)))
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
