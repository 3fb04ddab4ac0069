//! Lessons: pages of prose, each with a scenario and the results that it states. Any
//! scenario can state such results, and `Checklist` judges them.
//!
//! `docs/lessons.md` describes the format. Every later release must read format 1.

mod challenge;
mod checklist;
mod draft;
mod excerpt;
mod expectation;
mod file;
mod gallery;
mod goal;
mod link;
mod measure;
mod quiz;
mod read;
mod share;
mod sweep;
mod trial;
mod verify;
pub mod view;

pub use checklist::Checklist;
pub use draft::draft;
pub use expectation::Expectation;
pub use gallery::read_gallery;
pub use quiz::quiz;
pub use read::MOST_BYTES;
pub use share::share;

use trial::PageStep;
use view::PageView;

pub struct Lesson {
    title: String,
    is_quiz: bool,
    pages: Vec<LessonPage>,
    to_try: String,
}

struct LessonPage {
    view: PageView,
    /// Where watching it starts. `None` follows its commands.
    from: Option<PageStep>,
    /// What it shows, and where its expectations are measured.
    step: PageStep,
    /// For a challenge, its goal.
    expectations: Vec<Expectation>,
}
