//! Candidate changes, written into the text and judged by running it again.

pub mod candidates;
mod figures;
pub mod new_node;
mod patch;
mod trial;

pub use candidates::CandidateFix;
pub use figures::Figures;
pub use patch::Patch;
pub use trial::{Trial, TrialResult};
