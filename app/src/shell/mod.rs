//! The two pages that are put together from the features: the playground and the embed.

mod embed;
mod embed_options;
mod header;
mod layout;
mod playground;
mod stage;
mod theme_switch;

use leptos::prelude::*;

pub fn mount() {
    crate::browser::keep_focus();
    match embed::is_embed() {
        true => mount_to_body(embed::Embed),
        false => mount_to_body(playground::Playground),
    }
}

#[component]
fn Loading() -> impl IntoView {
    view! { <p class="boot" role="status">"Skewlab shows where Kubernetes puts your pods, and why. Loading…"</p> }
}
