//! The gallery of lessons, and the panel that leads through one.

mod classroom;
mod facts;
mod gallery;
mod library;
mod panel;
mod progress;
mod prose;

pub use classroom::provide;
pub use gallery::LessonsButton;
pub use panel::LessonPanel;
