//! What the page knows, as typed context. Each piece follows from the one before:
//! `Workspace` (the scenario), `Run` (its outline), `Viewpoint` (the frame on show).

mod facts;
mod run;
mod spotlight;
mod viewpoint;
mod workspace;

use skewlab::playground::Scenario;

pub use facts::Facts;
pub use run::Run;
pub use skewlab::playground::Change;
pub use spotlight::{Spotlight, Taught};
pub use viewpoint::Viewpoint;
pub use workspace::Workspace;

use crate::engine::Engine;
use crate::ui::*;

/// Provides all that the picture, the player and the why panel need.
pub fn provide(engine: Engine, scenario: Scenario) {
    let workspace = Workspace::new(scenario, engine);
    let run = Run::follow(workspace, engine);
    provide_context(engine);
    provide_context(workspace);
    provide_context(run);
    provide_context(Facts::fetch(engine, run));
    provide_context(Viewpoint::follow(run, engine));
    provide_context(Spotlight::default());
}
