//! The gallery of lessons, and the panel that leads through one.

mod facts;
mod gallery;
mod library;
mod panel;
mod progress;
mod prose;
mod quiz;
mod state;

pub use gallery::LessonsButton;
pub use panel::{LessonButtons, LessonPanel};
pub use state::{LessonState, provide};
