//! A step as a flowchart, which is written as Mermaid or laid out and drawn as SVG, and the
//! figures for documents.

mod build;
pub mod figure;
mod layout;
pub mod mermaid;
pub mod svg;

pub use build::{by_pods, by_topology};

pub struct Flowchart {
    /// For those who cannot see it.
    pub description: String,
    /// What the step did, as the scheduler's box if the scheduler decided it.
    pub heading: Card,
    /// A line for each constraint in the manifests, and one for what autoscaled nodes cost.
    pub constraints: Vec<String>,
    pub cluster: Subgraph,
    /// Pending and waiting pods.
    pub apart: Vec<Subgraph>,
}

impl Flowchart {
    fn has_scheduler(&self) -> bool {
        self.heading.tone == Tone::Scheduler
    }
}

#[derive(Default)]
pub struct Subgraph {
    pub label: Card,
    pub subgraphs: Vec<Subgraph>,
    pub rows: Vec<Row>,
}

/// A node with its pods. Without a node, only the pods.
pub struct Row {
    pub node: Option<Card>,
    pub pods: Vec<Card>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Card {
    pub title: String,
    pub details: Vec<String>,
    pub tone: Tone,
    pub in_focus: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tone {
    #[default]
    Plain,
    Scheduler,
    /// A running pod, in one of the workload colours.
    Pod(usize),
    /// Old, leaving or not yet tried.
    Faded,
    Pending,
    Failed,
    /// A node on its way.
    Arriving,
}

pub const POD_COLOURS: usize = 6;

impl Tone {
    /// Fill, stroke and text.
    fn colours(self, dark: bool) -> [&'static str; 3] {
        const PODS: [&str; POD_COLOURS] =
            ["#2b59d9", "#b4470f", "#0b7568", "#8a3fc4", "#b8266b", "#5c6b12"];
        let [light, night] = match self {
            Self::Pod(colour) => return [PODS[colour], PODS[colour], "#ffffff"],
            Self::Plain => [["#ffffff", "#9aa5bb", "#192030"], ["#1d2430", "#5a6784", "#e7ebf3"]],
            Self::Scheduler | Self::Arriving => {
                [["#eaf0ff", "#2b59d9", "#192030"], ["#1d2a4a", "#8fb0ff", "#e7ebf3"]]
            }
            Self::Faded => [["#eef1f6", "#8793aa", "#414b5f"], ["#262e3d", "#77849f", "#c3cbdb"]],
            Self::Pending => [["#fff5dc", "#b07a12", "#6b4300"], ["#332a17", "#f2c366", "#f2c366"]],
            Self::Failed => [["#fdebe8", "#b3261a", "#8f1d14"], ["#3a1f22", "#ff9d92", "#ff9d92"]],
        };
        if dark { night } else { light }
    }

    fn is_dashed(self) -> bool {
        matches!(self, Self::Faded | Self::Pending | Self::Failed | Self::Arriving)
    }
}

impl Card {
    /// Labels are cut short and kept to one line each, whatever the names hold.
    fn new(title: &str, details: impl IntoIterator<Item = String>, tone: Tone) -> Self {
        Self {
            title: one_line(title),
            details: details.into_iter().map(|detail| one_line(&detail)).collect(),
            tone,
            in_focus: false,
        }
    }
}

fn one_line(text: &str) -> String {
    const LONGEST: usize = 64;
    let mut letters = text.chars().map(|letter| {
        if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') { ' ' } else { letter }
    });
    let kept: String = letters.by_ref().take(LONGEST).collect();
    if letters.next().is_some() { kept + "…" } else { kept }
}
