//! Advice, all made by running simulations.

mod concern;
mod diagnosis;
pub mod diff;
mod drills;
mod fixes;
mod lints;
pub mod resilience;
mod review;
mod study;
mod subject;
pub mod view;

pub use review::Review;
pub use subject::Subject;
