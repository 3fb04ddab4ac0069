//! The page's way into the engine. It changes with the page and is no part of the public API.

pub mod advice;
pub mod checklist;
pub mod dump;
pub mod help;
mod history;
pub mod lessons;
pub mod offers;
mod prompt;
mod reference;
mod request;
pub mod resilience;
mod run;
mod session;
pub mod sharing;

pub use history::{Change, History};
pub use prompt::{Prompt, PromptReply, Suggest};
pub use reference::{FieldHelp, GetReference, LabelKeys, PresetView, Reference};
pub use request::{AnyRequest, Refusal, Request};
pub use run::{
    Advance, EditScenario, Export, GetCharts, GetFrame, InspectGroups, InspectNodes, Load,
    RunProgress,
};
pub use session::Session;

pub use crate::diagram::figure::{FigureDetail, FigureTheme};
pub use crate::editing::{
    Edit, Edited, GroupSizes, Item, NodeChange, NodeDetails, Piece, SizeBound, set_manifests,
};
pub use crate::kubectl::with_manifests;
pub use crate::model::words::seconds;
pub use crate::model::{Code, Diagnostic, Location, Price, Severity, Source};
pub use crate::report::{DiagramGrouping, ExportFormat};
pub use crate::simulation::{
    Assume, AssumedKind, ClusterSource, Pin, Place, PlaceLabel, Recipe, Scenario, SharedText,
    Timing,
};
pub use crate::view::*;
