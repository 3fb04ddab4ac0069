//! Stands in for a text that is too large for the editor.

use leptos::prelude::*;
use skewlab::playground::SharedText;

use crate::browser::save;
use crate::widgets::IconButton;

const MOST_BYTES: usize = 20_000;

/// Some of `text`, from the start of a line.
pub fn excerpt(text: &str, first_line: u32) -> &str {
    let rest = text.splitn(first_line.max(1) as usize, '\n').last().unwrap_or_default();
    &rest[..rest.floor_char_boundary(MOST_BYTES)]
}

#[component]
pub fn LargeText(text: Memo<SharedText>, #[prop(into)] clear: Callback<()>) -> impl IntoView {
    let words = move || {
        let tenths = (text.read().len() as u64 * 10) >> 20;
        format!("{}.{} MB is too large to edit here, so this is a part.", tenths / 10, tenths % 10)
    };
    let download = move || {
        let text = text.get();
        let name = if text.trim_start().starts_with('{') { "input.json" } else { "input.yaml" };
        save(name, &js_sys::Uint8Array::from(text.as_bytes()));
    };
    view! {
        <div class="text-bar" hidden=move || !text.read().is_large()>
            <p>{words}</p>
            <IconButton icon="download" label="Download the text" action=download />
            <IconButton icon="bin" label="Clear the text" action=clear />
        </div>
    }
}
