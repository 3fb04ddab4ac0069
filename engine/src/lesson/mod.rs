//! Lessons: pages of prose, each with a scenario and the results that it states.
//!
//! `docs/lessons.md` describes the format. Every later release must read format 1.

mod challenge;
mod claim;
mod draft;
mod excerpt;
mod gallery;
mod measure;
mod read;
mod trial;
mod verify;
pub mod view;

pub use draft::draft;
pub use gallery::read_gallery;
pub use read::MOST_BYTES;

use claim::Claim;
use trial::Moment;
use view::PageView;

pub struct Lesson {
    title: String,
    pages: Vec<Page>,
    to_try: String,
}

struct Page {
    view: PageView,
    /// Where watching it starts. `None` follows its commands.
    from: Option<Moment>,
    /// What it shows, and where its claims are measured.
    step: Moment,
    /// For a challenge, its goal.
    claims: Vec<Claim>,
}
