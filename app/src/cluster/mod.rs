//! Shaping the cluster by hand. Without `provide`, the picture's grips and targets do nothing.

use leptos::prelude::*;

mod autoscaling;
mod drag_payload;
mod drag_preview;
mod drag_state;
mod edits;
mod field;
mod generator;
mod handles;
mod inspector;
mod node_fields;
mod palette;
mod pins;
mod pointer;
mod presets;
mod selection;

pub use drag_payload::DropTarget;
pub use drag_preview::DragPreview;
pub use edits::Edits;
pub use handles::{Handles, drop_button, drop_target, pinnable, selectable};
pub use inspector::Inspector;
pub use palette::Palette;
pub use pins::PinControls;
pub use selection::Selection;

pub fn provide() {
    provide_context(Edits::new());
    provide_context(selection::Selection::new());
    provide_context(drag_state::DragState::new());
    provide_context(pointer::Pointer::listen());
}
