//! Advice, all made by running simulations.

mod context;
mod diagnosis;
pub mod diff;
mod disruption_checks;
mod finding;
mod fixes;
mod groups;
mod lints;
pub mod resilience;
mod review;
mod reviewed_workload;
mod trials;
pub mod view;
mod waiting_jobs;
mod workload_analysis;

pub use context::LintContext;
pub use review::Review;
