//! Names the workload of a dump that the editor shows, and says why an edit is not applied.

use leptos::prelude::*;

use super::dump::DumpState;
use crate::widgets::Icon;

#[component]
pub fn DumpBar() -> impl IntoView {
    let dump = expect_context::<DumpState>();
    let name = move || dump.object.read().as_ref().map(|it| it.object.to_string());
    let is_whole = dump.shows_whole;
    let title = move || if is_whole.get() { Some("The whole text".into()) } else { name() };
    view! {
        <Show when=move || dump.object.read().is_some()>
            <div class="text-bar dump-bar">
                <p title=title>{title}</p>
                <button class="link" on:click=move |_| is_whole.update(|it| *it = !*it)>
                    {move || if is_whole.get() { "One workload" } else { "Whole text" }}
                </button>
            </div>
        </Show>
    }
}

#[component]
pub fn DraftError() -> impl IntoView {
    let dump = expect_context::<DumpState>();
    let notice = move || {
        let error = dump.error()?;
        let line = error.location.map(|at| format!("Line {}: ", at.line));
        Some(view! {
            <div class="notice error offer">
                <Icon name="error" />
                <div>
                    <p class="message">{line} {error.message}</p>
                    {error.hint.map(|hint| view! { <p>{hint}</p> })}
                    <p>"The picture does not show this edit."</p>
                    <button class="button" on:click=move |_| dump.discard_draft()>
                        "Discard the edit"
                    </button>
                </div>
            </div>
        })
    };
    view! { <div role="status" aria-label="Edit">{notice}</div> }
}
