//! A link to a line in the editor.

use leptos::prelude::*;
use skewlab::playground::{Location, Source};

use crate::state::Highlights;

pub fn line_link(location: Location) -> AnyView {
    if let Source::Command(index) = location.source {
        return view! { <span class="tag">{format!("command {}", index + 1)}</span> }.into_any();
    }
    let Highlights { destination, is_renumbered, .. } = expect_context();
    let label = move || match location.source {
        Source::Nodes => format!("Nodes, line {}", location.line),
        _ if is_renumbered.get() => "Go to the line".into(),
        _ => format!("Line {}", location.line),
    };
    view! {
        <button class="link" on:click=move |_| destination.set(Some(location))>
            {label}
        </button>
    }
    .into_any()
}
