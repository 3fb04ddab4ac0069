//! The keys of a lesson file, in format 1. A null value counts as absent.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::trial::PageStep;
use crate::stored::{Boolean, Position, Read, StoredScenario, WholeNumber};

pub const FORMAT: u32 = 1;

/// Read before the other keys, because a newer format may have different ones.
#[derive(Deserialize)]
#[serde(expecting = "a map that starts with \"lesson: 1\"")]
pub struct LessonFormat {
    pub lesson: Option<WholeNumber>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    pub lesson: WholeNumber,
    pub title: Option<String>,
    pub quiz: Option<Boolean>,
    pub scenario: Option<StoredScenario>,
    pub pages: Option<Vec<StoredPage>>,
    #[serde(rename = "try")]
    pub to_try: Option<String>,
}

/// Each measure with its stated value.
pub type StoredExpectations = IndexMap<String, Option<String>>;

#[skip_serializing_none]
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[serde(expecting = "a map, with keys such as title and text")]
pub struct StoredPage {
    pub title: Option<String>,
    pub text: Option<String>,
    pub scenario: Option<StoredScenario>,
    pub edit: Option<Vec<StoredEdit>>,
    // Only a draft is written, and it names no step.
    #[serde(skip_serializing)]
    pub from: Option<PageStep>,
    #[serde(skip_serializing)]
    pub step: Option<PageStep>,
    pub light: Option<Vec<String>>,
    pub lines: Option<String>,
    pub choices: Option<Vec<String>>,
    pub answer: Option<WholeNumber>,
    pub result: Option<String>,
    pub expect: Option<StoredExpectations>,
    pub expect_this_seed: Option<StoredExpectations>,
    pub compare: Option<Boolean>,
    pub goal: Option<StoredExpectations>,
    pub hint: Option<String>,
    pub solution: Option<Vec<StoredEdit>>,
    pub links: Option<Vec<StoredLink>>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with the keys title and url")]
pub struct StoredLink {
    pub title: Option<String>,
    pub url: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map, with keys such as replace and with")]
pub struct StoredEdit {
    pub replace: Option<String>,
    pub with: Option<String>,
    pub above: Option<String>,
    pub below: Option<String>,
    pub add: Option<String>,
    pub remove: Option<String>,
}

/// Prose that is left out is empty.
pub fn prose(text: Option<String>) -> String {
    text.unwrap_or_default().trim().into()
}

pub fn required(text: Option<String>, key: &str, position: Position) -> Read<String> {
    let text = prose(text);
    if text.is_empty() { Err(position.must_be(key, "given")) } else { Ok(text) }
}
