//! A checkbox with its label.

use leptos::prelude::*;

pub fn checkbox(label: &'static str, checked: RwSignal<bool>) -> impl IntoView {
    view! {
        <label class="check">
            <input type="checkbox" bind:checked=checked />
            {label}
        </label>
    }
}
