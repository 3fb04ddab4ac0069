//! Candidate changes, written into the text and judged by running it again.

mod figures;
pub mod new_node;
mod patch;
pub mod remedy;
mod splice;
mod trial;

pub use figures::Figures;
pub use patch::Patch;
pub use remedy::Remedy;
pub use trial::{Trial, Tried};
