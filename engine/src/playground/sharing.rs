//! Links, files and saves.

use serde::{Deserialize, Serialize};

use super::{Refusal, Request, Session};
use crate::lesson;
use crate::model::{keys, words};
use crate::simulation::{ClusterSource, Scenario};
pub use crate::stored::privacy::{SECRETS_LEFT_OUT, ShareOptions, Shared};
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

impl Saved {
    /// It leaves out only the values of Secrets.
    pub fn of(document: &Document) -> Self {
        Self { title: title(&document.scenario), text: privacy::save_text(document) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save(pub Document);

impl Request for Save {
    type Reply = Saved;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(Saved::of(&self.0))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share(pub Content, pub ShareOptions);

impl Request for Share {
    type Reply = Shared;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        match self.0 {
            Content::Scenario(document) => about("", privacy::share_scenario(&document, self.1)),
            Content::Lesson(text) => about(&text, lesson::share(&text, self.1)),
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

/// Enough to tell saves apart: "web, 6 replicas, zone maxSkew 1, eks, drain gpu-a1". The manifests
/// need not be valid.
fn title(scenario: &Scenario) -> String {
    let first = |key| {
        let is_word = |c: &char| c.is_alphanumeric() || "-._/".contains(*c);
        let value = stored::values_of(&scenario.manifests, key).next()?;
        Some(value.chars().take_while(is_word).take(40).collect::<String>())
            .filter(|it| !it.is_empty())
    };
    let constraint = first("topologyKey").map(|key| {
        let limit = match first("whenUnsatisfiable").as_deref() {
            Some("ScheduleAnyway") => "soft".into(),
            _ => format!("maxSkew {}", first("maxSkew").unwrap_or_else(|| "1".into())),
        };
        format!("{} {limit}", keys::level(&key))
    });
    let cluster = match &scenario.cluster {
        ClusterSource::Unchosen => None,
        ClusterSource::Preset(name) => Some(name.clone()),
        ClusterSource::Generated(recipe) => Some(recipe.to_string()),
        ClusterSource::Nodes(text) => {
            Some(words::count(stored::values_of(text, "kind").count(), "node"))
        }
    };
    let verbs = scenario.commands.iter().filter_map(|command| {
        command.split_whitespace().find(|word| !["$", "kubectl", "k"].contains(word))
    });
    let parts = [
        Some(first("name").unwrap_or_else(|| "Unnamed".into())),
        first("replicas").map(|count| words::count(count, "replica")),
        constraint,
        cluster,
        (!scenario.commands.is_empty()).then(|| format!("then {}", words::list(verbs))),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ").replace(char::is_control, " ")
}
