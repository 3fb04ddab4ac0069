//! Lessons as plain data for the page. All prose is text, never markup for a browser.

use serde::{Deserialize, Serialize};

use crate::model::Location;
use crate::simulation::Scenario;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LessonView {
    pub title: String,
    /// The learner's first guesses are added up to a score.
    pub is_quiz: bool,
    /// Never empty.
    pub pages: Vec<PageView>,
    pub to_try: String,
    /// Where the engine disagrees with the file.
    pub faults: Vec<String>,
}

/// Prose that the file leaves out is empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageView {
    pub title: String,
    pub text: String,
    pub result: String,
    pub scenario: Scenario,
    /// Watching the page plays from one step to the other. `u32::MAX` is the end of any run.
    pub from: u32,
    pub step: u32,
    /// Names of zones, racks, nodes and trays in the picture.
    pub light: Vec<String>,
    pub lines: Option<Location>,
    pub choices: Vec<String>,
    /// An index into `choices`.
    pub answer: u32,
    /// The page before is the "before" of this one.
    pub compare: bool,
    pub hint: String,
    /// Present on a challenge.
    pub solution: Option<Scenario>,
    pub links: Vec<Link>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub title: String,
    /// Always https.
    pub url: String,
    pub host: String,
}

/// One stated result, or one part of a goal, beside what the engine measured.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fact {
    pub label: String,
    pub wanted: String,
    /// The label and what is wanted, as one sentence.
    pub sentence: String,
    pub found: String,
    pub holds: bool,
    /// What the page before gives, on a page that compares.
    pub before: Option<String>,
    /// The seed on which a goal was missed, if the learner's own met it.
    pub seed: Option<u64>,
}

/// How one expectation of a scenario or a workload came out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// As written: `measure: value`.
    pub statement: String,
    pub sentence: String,
    pub state: VerdictState,
    /// The measured value, at its worst if several domains were played.
    pub found: Option<String>,
    /// How far that is on the wrong side of the stated value. It is 0 or less if it holds.
    pub shortfall: i64,
    /// "6 after losing zone-a", or why it is invalid.
    pub remark: String,
    /// The domain that gives the worst value, and the command that loses or drains it.
    pub domain: Option<String>,
    pub command: Option<String>,
    /// The workload that has the annotation, or the first whose pods it selects.
    pub workload: Option<u32>,
    /// The name of the workload that has the annotation.
    pub owner: Option<String>,
    /// In that annotation.
    pub location: Option<Location>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum VerdictState {
    #[default]
    Unfinished,
    Holds,
    False,
    /// It cannot be measured.
    Invalid,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GallerySection {
    pub title: String,
    pub about: String,
    pub lessons: Vec<Listing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// Its file, without `.yaml`.
    pub name: String,
    pub title: String,
    pub summary: String,
    /// How long it takes, if it is part of the course.
    pub minutes: Option<u32>,
}
