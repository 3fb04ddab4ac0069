//! The page's way into the engine. It changes with the page and is no part of the public API.

pub mod advice;
pub mod help;
mod history;
pub mod lessons;
pub mod offers;
mod protocol;
mod reference;
pub mod resilience;
mod session;
pub mod sharing;

pub use history::{Change, History};
pub use protocol::*;
pub use session::Session;

pub use crate::editing::{Edit, Edited, Item, NodeChange, NodeDetails, Piece};
pub use crate::kubectl::with_manifests;
pub use crate::model::words::seconds;
pub use crate::model::{Code, Diagnostic, Location, Severity, Source};
pub use crate::report::{DiagramGrouping, ExportFormat};
pub use crate::simulation::{
    Assume, AssumedKind, ClusterSource, Pin, Place, PlaceLabel, Recipe, Scenario, SharedText,
    Timing,
};
pub use crate::view::*;
