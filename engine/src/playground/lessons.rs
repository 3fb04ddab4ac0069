//! Lessons, their checks and their challenges. Each request brings its text, so that a restarted
//! worker can answer it.

use serde::{Deserialize, Serialize};

use super::{Refusal, Request, Session};
pub use crate::lesson::MOST_BYTES;
pub use crate::lesson::view::*;
use crate::lesson::{Lesson, draft, quiz, read_gallery};
use crate::simulation::Scenario;
use crate::stored;

/// Takes the text of the index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadGallery(pub String);

impl Request for ReadGallery {
    type Reply = Vec<GallerySection>;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        read_gallery(&self.0).map_err(|error| Refusal(stored::describe(&error, &self.0)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenLesson {
    pub text: String,
    /// On how many more seeds its results are checked.
    pub seeds: u32,
}

impl Request for OpenLesson {
    type Reply = LessonView;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        read(&self.text)?.open(self.seeds).map_err(Refusal)
    }
}

/// A challenge is passed when all the facts hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckPage {
    pub text: String,
    pub page: u32,
    pub scenario: Scenario,
}

impl Request for CheckPage {
    type Reply = Vec<Fact>;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        read(&self.text)?.check(self.page as usize, &self.scenario).map_err(Refusal)
    }
}

/// Gives the text of a lesson file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DraftLesson(pub Scenario);

impl Request for DraftLesson {
    type Reply = String;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        draft(&self.0).map_err(Refusal)
    }
}

/// Takes a seed, and gives the text of a lesson file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriteQuiz(pub u32);

impl Request for WriteQuiz {
    type Reply = String;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        quiz(self.0).map_err(Refusal)
    }
}

fn read(text: &str) -> Result<Lesson, Refusal> {
    Lesson::read(text).map_err(|error| Refusal(stored::describe(&error, text)))
}
