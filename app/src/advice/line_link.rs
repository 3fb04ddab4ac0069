//! A link to a line in the editor.

use leptos::prelude::*;
use skewlab::playground::{Location, Source};

use crate::state::Highlights;

pub fn line_link(location: Location) -> AnyView {
    let destination = expect_context::<Highlights>().destination;
    let label = match location.source {
        Source::Manifests => format!("Line {}", location.line),
        Source::Nodes => format!("Nodes, line {}", location.line),
        Source::Command(index) => {
            return view! { <span class="tag">{format!("command {}", index + 1)}</span> }
                .into_any();
        }
    };
    view! {
        <button class="link" on:click=move |_| destination.set(Some(location))>
            {label}
        </button>
    }
    .into_any()
}
