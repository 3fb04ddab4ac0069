//! The two pages that are put together from the features: the playground and the embed.

mod embed;
mod embed_options;
mod header;
mod playground;
mod stage;
mod theme_switch;

use leptos::prelude::*;

pub use embed::{Embed, is_embed};
pub use playground::Playground;

#[component]
fn Loading() -> impl IntoView {
    view! { <p class="boot" role="status">"Loading Skewlab…"</p> }
}
