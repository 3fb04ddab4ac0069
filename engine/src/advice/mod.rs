//! Advice, all made by running simulations.

mod analysis;
mod checks;
mod context;
mod diagnosis;
pub mod diff;
mod finding;
mod fixes;
mod lints;
pub mod resilience;
mod review;
pub mod view;

pub use context::LintContext;
pub use review::Review;
