//! How an operator gets their own cluster into the page.

use leptos::prelude::*;

use super::files::Files;
use super::text_input::TextOrigin;
use crate::state::ReferenceData;
use crate::widgets::Dialog;
use crate::widgets::command;

#[component]
pub fn DebugDialog(open: RwSignal<bool>) -> impl IntoView {
    let files = expect_context::<Files>();
    let reference = expect_context::<ReferenceData>().0;
    let line = Memo::new(move |_| reference.read().dump_command.clone());
    let choose = move |_| {
        open.set(false);
        files.choose(TextOrigin::Replacing);
    };
    view! {
        <Dialog title="Debug my cluster" open>
            <div class="debug-steps">
                <p>"Dump what placement depends on. This only reads, and leaves out Secrets and ConfigMaps."</p>
                {move || command(line.get())}
                <p>
                    "Open the file here. It opens on a Pending pod, with the cluster's own message beside the simulated one."
                </p>
            </div>
            <div class="dialog-foot">
                <span class="muted">"The file stays in your browser."</span>
                <button class="button primary" on:click=choose>
                    "Open the dump"
                </button>
            </div>
        </Dialog>
    }
}
