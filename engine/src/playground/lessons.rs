//! Lessons, their checks and their challenges. Each question brings its text, so that a restarted
//! worker can answer it.

use serde::{Deserialize, Serialize};

pub use crate::lesson::MOST_BYTES;
pub use crate::lesson::view::*;
use crate::lesson::{Lesson, draft, read_gallery};
use crate::simulation::Scenario;
use crate::stored;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// The text of the index. Answered by `Gallery`.
    Gallery(String),
    /// Checks certain expectations on this many more seeds. Answered by `Lesson`.
    Open { text: String, seeds: u32 },
    /// Answered by `Facts`. A challenge is passed when all of them hold.
    Check { text: String, page: u32, scenario: Scenario },
    /// Answered by `Text`.
    Draft(Scenario),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Gallery(Vec<Section>),
    Lesson(LessonView),
    Facts(Vec<Fact>),
    Text(String),
}

/// The error is for the user.
pub(super) fn answer(question: Question) -> Result<Answer, String> {
    let read = |text| Lesson::read(text).map_err(|diagnostic| stored::describe(&diagnostic, text));
    Ok(match &question {
        Question::Gallery(text) => Answer::Gallery(
            read_gallery(text).map_err(|diagnostic| stored::describe(&diagnostic, text))?,
        ),
        Question::Open { text, seeds } => Answer::Lesson(read(text)?.open(*seeds)?),
        Question::Check { text, page, scenario } => {
            Answer::Facts(read(text)?.check(*page as usize, scenario)?)
        }
        Question::Draft(scenario) => Answer::Text(draft(scenario)?),
    })
}
