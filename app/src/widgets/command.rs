//! A command line with a button that copies it.

use leptos::prelude::*;

use super::{IconButton, Toaster, breakable};

pub fn command(line: String) -> impl IntoView {
    let toaster = expect_context::<Toaster>();
    let shown = breakable(&line, &[',']);
    view! {
        <div class="command">
            <code>{shown}</code>
            <IconButton
                icon="copy"
                label="Copy the command"
                action=move || toaster.copy("the command", line.clone())
            />
        </div>
    }
}
