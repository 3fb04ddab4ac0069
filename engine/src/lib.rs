//! Shows where Kubernetes puts pods under topology spread constraints, and why.
//!
//! The public API is [`Simulation`] and [`Report`]. A module knows only those before it in
//! the order that `docs/architecture.md` gives.

mod advice;
mod api;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cluster;
mod controllers;
mod diagram;
mod editing;
mod kubectl;
mod lesson;
mod manifest;
mod model;
#[doc(hidden)]
pub mod playground;
mod report;
mod scheduler;
mod simulation;
mod stored;
mod view;

pub use api::{Report, ReportedDiagnostic, ReportedPod, Simulation};
pub use model::Severity;
