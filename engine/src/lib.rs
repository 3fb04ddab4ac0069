//! Shows where Kubernetes puts pods under topology spread constraints, and why.
//!
//! The public API is [`Simulation`] and [`Report`]. Data flows one way through the modules: model,
//! manifest, cluster, scheduler, controllers, simulation, editing, export.

mod advice;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cluster;
mod controllers;
mod editing;
mod export;
mod lesson;
mod manifest;
mod model;
#[doc(hidden)]
pub mod playground;
mod report;
mod scheduler;
mod simulation;
mod stored;

pub use report::{Report, Simulation};
