//! Values that a component hands down to those within it.

use leptos::prelude::{Owner, provide_context};

use super::View;

/// Unlike Leptos's own, it adds no file and line to the wasm for each caller.
pub fn expect_context<T: Clone + 'static>() -> T {
    leptos::prelude::expect_context()
}

/// Provides `value` to what `draw` makes, and to nothing else.
pub fn with_context<T: Copy + Send + Sync + 'static>(value: T, draw: &dyn Fn() -> View) -> View {
    View::owned(&Owner::current().unwrap_or_default(), &|| {
        provide_context(value);
        draw()
    })
}
