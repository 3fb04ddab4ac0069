//! Text from files, chosen or dropped anywhere on the page.

use gloo_file::FileList;
use gloo_file::futures::read_as_text;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};

use crate::browser::on_window;
use crate::widgets::{Icon, Toaster};

/// Checked before reading, because a larger text can end the tab before the engine can refuse it.
const MOST_MEGABYTES: u64 = 256;

#[component]
pub fn OpenButton(opened: Callback<String>) -> impl IntoView {
    let toaster = expect_context::<Toaster>();
    let picker = NodeRef::<html::Input>::new();
    let chosen = move |_| {
        if let Some(picker) = picker.get_untracked() {
            open(picker.files(), opened, toaster);
            // Otherwise choosing the same file again would be no change.
            picker.set_value("");
        }
    };
    view! {
        <button
            class="button quiet"
            on:click=move |_| _ = picker.get_untracked().map(|picker| picker.click())
        >
            <Icon name="open" />
            "Open"
        </button>
        <input type="file" multiple hidden node_ref=picker on:change=chosen />
    }
}

pub fn accept_drops(opened: Callback<String>) {
    let toaster = expect_context::<Toaster>();
    let with_files = |event: &ev::DragEvent| {
        let transfer =
            event.data_transfer().filter(|it| it.types().includes(&"Files".into(), 0))?;
        event.prevent_default();
        Some(transfer)
    };
    on_window(ev::dragover, move |event| _ = with_files(&event));
    on_window(ev::drop, move |event| {
        open(with_files(&event).and_then(|transfer| transfer.files()), opened, toaster);
    });
}

fn open(files: Option<web_sys::FileList>, opened: Callback<String>, toaster: Toaster) {
    let Some(files) = files.map(FileList::from).filter(|files| !files.is_empty()) else { return };
    spawn_local(async move {
        match read(&files).await {
            Ok(text) => {
                opened.run(text);
                let names: Vec<_> = files.iter().map(|file| file.name()).collect();
                toaster.say(format!("Opened {}.", names.join(", ")));
            }
            Err(reason) => toaster.warn(format!("Nothing was opened: {reason}")),
        }
    });
}

/// Several files become the documents of one text.
async fn read(files: &FileList) -> Result<String, String> {
    if files.iter().map(|file| file.size()).sum::<u64>() > MOST_MEGABYTES << 20 {
        return Err(format!("the limit is {MOST_MEGABYTES} MB."));
    }
    let mut documents = Vec::new();
    for file in files.iter() {
        let text = read_as_text(file).await;
        documents.push(text.map_err(|error| format!("{} cannot be read ({error}).", file.name()))?);
    }
    Ok(documents.join("\n---\n"))
}
