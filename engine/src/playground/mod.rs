//! The page's way into the engine. It changes with the page and is no part of the public API.

pub mod advice;
mod exports;
pub mod help;
mod history;
pub mod lessons;
pub mod offers;
mod protocol;
mod reference;
pub mod resilience;
mod session;
pub mod sharing;

#[cfg(feature = "cli")]
pub(crate) use exports::export;
pub use history::{Change, History};
pub use protocol::*;
pub use session::Session;

pub use crate::editing::{Edit, Edited, Item, NodeChange, NodeDetails, Piece};
pub use crate::export::view::*;
pub use crate::manifest::{Diagnostic, Location, Severity};
pub use crate::model::words::seconds;
pub use crate::model::{Gather, Source};
pub use crate::simulation::command::with_manifests;
pub use crate::simulation::{
    Assume, AssumedKind, ClusterSource, Pin, Place, PlaceLabel, Recipe, Scenario, SharedText,
    Timing,
};
