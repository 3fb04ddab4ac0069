//! What the page asks of the engine, and the answers.

use serde::{Deserialize, Serialize};

use super::{advice, lessons, offers, resilience, sharing};
use crate::editing::{Edit, Edited, NodeDetails};
use crate::report::{DiagramGrouping, ExportFormat};
use crate::simulation::{Scenario, SharedText};
use crate::view::{Frame, FrameRequest, Outline};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Starts a run in place of any unfinished one. Answered like `Advance`.
    Load(Scenario),
    /// Does a bounded slice of the run. Answered by `Running`, or by `Loaded` at its end.
    Advance,
    Frame(FrameRequest),
    /// Answered by `Text`.
    Export {
        frame: FrameRequest,
        format: ExportFormat,
        grouping: DiagramGrouping,
    },
    /// Answered by `Edited` or `Refused`. It does not load the result.
    Edit {
        scenario: Scenario,
        edit: Edit,
    },
    /// Answered by `Nodes`.
    Inspect(Vec<String>),
    /// A line typed at the prompt. Answered by `Prompt`.
    Prompt {
        step: u32,
        line: String,
    },
    /// Ways to go on from a partly typed line, each a whole line. Answered by `Suggestions`.
    Suggest {
        step: u32,
        line: String,
    },
    /// The commands for a menu.
    Offers(offers::Subject),
    /// Answered by `Reference`.
    Reference,
    Advice(Box<advice::Question>),
    Resilience(Box<resilience::Question>),
    Sharing(Box<sharing::Question>),
    Lessons(Box<lessons::Question>),
}

impl Request {
    /// The scenario's manifests, so that a large text can travel apart from the rest.
    pub fn manifests_mut(&mut self) -> Option<&mut SharedText> {
        match self {
            Self::Load(scenario) | Self::Edit { scenario, .. } => Some(&mut scenario.manifests),
            Self::Advice(question) => match &mut **question {
                advice::Question::Apply { scenario, .. } => Some(&mut scenario.manifests),
                advice::Question::Review => None,
            },
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Response {
    Running {
        steps: u32,
        pods_left: u32,
    },
    Loaded(Box<Outline>),
    Frame(Box<Frame>),
    Text(String),
    Edited(Box<Edited>),
    Nodes(Vec<NodeDetails>),
    Prompt(PromptReply),
    Suggestions(Vec<String>),
    Offers(Vec<offers::Section>),
    Reference(Reference),
    Advice(Box<advice::Answer>),
    Resilience(Box<resilience::Answer>),
    Sharing(Box<sharing::Answer>),
    Lessons(Box<lessons::Answer>),
    /// The reason, for the user.
    Refused(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PromptReply {
    /// The line changes the cluster: add it to the scenario's commands.
    Append(String),
    /// The line only reads. `note` says what was left out, such as the rest of a pipe.
    Output { text: String, note: Option<String> },
    /// Each suggestion is a whole line to run instead.
    Refused { message: String, suggestions: Vec<String> },
}

/// Facts that no scenario changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub presets: Vec<PresetView>,
    pub fields: Vec<FieldHelp>,
    /// The kubectl line that dumps all that a placement depends on.
    pub dump_command: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PresetView {
    /// For `ClusterSource::Preset` and `--cluster`.
    pub name: String,
    pub title: String,
    pub description: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldHelp {
    pub name: String,
    /// The keys that it can stand under.
    pub parents: Vec<String>,
    pub text: String,
    /// "Kubernetes 1.27 or later".
    pub since: String,
    /// Each value with its meaning.
    pub values: Vec<(String, String)>,
    pub takes: Option<LabelKeys>,
}

/// Which of the outline's label keys a field takes as its value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LabelKeys {
    Node,
    Pod,
}
