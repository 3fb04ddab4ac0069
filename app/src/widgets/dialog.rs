//! A modal dialog. The browser traps the focus, gives it back and closes on Escape.

use super::IconButton;
use crate::ui::*;

#[component]
pub fn Dialog(title: &'static str, open: RwSignal<bool>, children: Children) -> impl IntoView {
    let dialog = NodeRef::<web_sys::HtmlDialogElement>::new();
    effect(move || match dialog.get() {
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
            {children.run(())}
            <IconButton icon="cross" label="Close" action=move || open.set(false) />
        </dialog>
    }
}
