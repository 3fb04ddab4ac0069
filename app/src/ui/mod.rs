//! Leptos behind a few plain types.
//!
//! Leptos compiles its signals, effects and views anew for each type and closure that they hold.
//! These wrappers give it one type of each, which halves the page's share of the download.

mod attribute;
mod callback;
mod context;
mod effects;
mod memo;
mod node_ref;
mod signal;
mod source;
mod template;
mod view;

pub use leptos::component;
pub use leptos::prelude::{
    TimeoutHandle, document, event_target, event_target_checked, event_target_value,
    provide_context, queue_microtask, request_animation_frame, set_interval_with_handle,
    set_timeout, set_timeout_with_handle, untrack, use_context, window,
};
pub use skewlab::playground::Gather;
pub use skewlab_macros::view;

pub use attribute::Attribute;
pub use callback::{Callback, Children};
pub use context::{expect_context, with_context};
pub use effects::{effect, on_cleanup, on_window, spawn_local};
pub use memo::{Memo, memo, part};
pub use node_ref::NodeRef;
pub use signal::{ReadSignal, RwSignal, StoredValue};
pub use source::Source as _;
pub use template::Template;
pub use view::{IntoView, View, each, keyed, mount_to_body};
