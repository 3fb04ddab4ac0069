//! A whole scenario file: the version, the scenario, and how it was being looked at.

use serde::{Deserialize, Serialize};

use super::scenario_file::ScenarioFile;
use super::{Read, StoredView};
use crate::model::{Code, Diagnostic};
use crate::simulation::Scenario;

pub(super) const FORMAT: u32 = 1;
pub(super) const MARKER: &str = "skewlab";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Document {
    pub scenario: Scenario,
    /// What the Compare tab sets beside it.
    pub pinned: Option<Scenario>,
    pub view: StoredView,
}

/// Which of Skewlab's own files a text is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Scenario,
    Lesson,
}

impl FileKind {
    /// `None` for manifests. It looks for the version's key without parsing, since a dump is large.
    pub fn of(text: &str) -> Option<Self> {
        let marked = |line: &str| {
            let (key, version) = line.get(..line.find(':')?).zip(line.split(':').nth(1))?;
            let version = version.trim_start().trim_start_matches(['"', '\'']);
            match key.trim_end().trim_matches('"') {
                _ if !version.starts_with(|c: char| c.is_ascii_digit()) => None,
                MARKER => Some(Self::Scenario),
                "lesson" => Some(Self::Lesson),
                _ => None,
            }
        };
        let text = text.trim_start_matches('\u{feff}');
        match text.trim_start().strip_prefix('{') {
            Some(json) => marked(json.trim_start()),
            None => text
                .split(['\n', '\r'])
                .filter(|line| line.starts_with(['s', 'l']))
                .find_map(marked),
        }
    }
}

pub(super) fn newer(what: &str, format: u64) -> Diagnostic {
    let message = format!(
        "This {what} is in format {format}, from a newer Skewlab. This one reads format {FORMAT}."
    );
    Diagnostic::error(Code::NewerFormat, message)
        .hint("Open it where it was made, or update Skewlab.")
}

impl Document {
    pub fn new(scenario: Scenario) -> Self {
        Self { scenario, pinned: None, view: StoredView::default() }
    }

    pub(super) fn scenarios_mut(&mut self) -> impl Iterator<Item = &mut Scenario> {
        std::iter::once(&mut self.scenario).chain(&mut self.pinned)
    }

    pub fn read(text: &str) -> Read<Self> {
        ScenarioFile::read(text)
    }

    pub fn write(&self) -> String {
        super::write(&ScenarioFile::new(self))
    }
}
