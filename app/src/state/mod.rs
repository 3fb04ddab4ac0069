//! What the page knows, as typed context. Each piece follows from the one before:
//! `Workspace` (the scenario), `RunState` (its outline), `Viewpoint` (the frame on show).

mod display;
mod highlights;
mod playback;
mod reference;
mod run;
mod stage;
mod theme;
mod viewpoint;
mod workspace;

use leptos::prelude::*;
use skewlab::playground::sharing::Document;

pub use display::{ConstraintKey, Detail, DisplayOptions};
pub use highlights::{Highlights, LessonHighlight};
pub use playback::PendingPlayback;
pub use reference::ReferenceData;
pub use run::RunState;
pub use skewlab::playground::Change;
pub use skewlab::playground::sharing::StageTab;
pub use stage::StageState;
pub use theme::Theme;
pub use viewpoint::Viewpoint;
pub use workspace::Workspace;

use crate::engine::Engine;

/// Provides all that the picture, the player and the headline need.
pub fn provide(engine: Engine, document: Document) {
    let workspace = Workspace::new(document, engine);
    let run = RunState::follow(workspace, engine);
    let display = DisplayOptions::default();
    provide_context(engine);
    provide_context(workspace);
    provide_context(run);
    provide_context(ReferenceData::fetch(engine, run));
    provide_context(Viewpoint::follow(run, engine, display.working));
    provide_context(Highlights::default());
    provide_context(display);
    provide_context(StageState::default());
}
