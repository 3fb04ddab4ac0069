//! A modal dialog. The browser traps the focus, gives it back and closes on Escape.

use leptos::html;
use leptos::prelude::*;

use super::IconButton;

#[component]
pub fn Dialog(title: &'static str, open: RwSignal<bool>, children: Children) -> impl IntoView {
    let dialog = NodeRef::<html::Dialog>::new();
    Effect::new(move || match dialog.get() {
        Some(dialog) if open.get() => _ = dialog.show_modal(),
        Some(dialog) => dialog.close(),
        None => {}
    });
    view! {
        <dialog
            class="dialog"
            node_ref=dialog
            aria-label=title
            on:close=move |_| open.set(false)
        >
            <h2>{title}</h2>
            {children()}
            <IconButton icon="cross" label="Close" action=move || open.set(false) />
        </dialog>
    }
}
