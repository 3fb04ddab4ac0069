//! Candidate changes, written into the text and judged by running it again.

pub mod candidates;
mod effects;
mod figures;
pub mod leaders;
mod live_patch;
pub mod new_node;
mod patch;
mod pod_names;
pub mod rollout;
mod text_edit;
mod trial;
pub mod waiting_job;

pub use candidates::CandidateFix;
pub use figures::Figures;
pub use patch::Patch;
pub use trial::{Trial, TrialResult};
