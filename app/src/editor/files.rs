//! Text from files, chosen or dropped anywhere on the page.

use gloo_file::FileList;
use gloo_file::futures::read_as_text;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};

use super::text_input::TextOrigin;
use crate::browser::on_window;
use crate::widgets::{IconButton, Toaster};

/// Checked before reading, because a larger text can end the tab before the engine can refuse it.
const MOST_MEGABYTES: u64 = 256;

#[derive(Clone, Copy)]
pub struct Files {
    picker: NodeRef<html::Input>,
    /// What the picker was opened for.
    purpose: StoredValue<TextOrigin>,
    /// Takes the text, how it came, and the names of its files.
    opened: Callback<(String, TextOrigin, String)>,
    toaster: Toaster,
}

impl Files {
    pub fn accept(opened: impl Fn((String, TextOrigin, String)) + Send + Sync + 'static) -> Self {
        let files = Self {
            picker: NodeRef::new(),
            purpose: StoredValue::new(TextOrigin::Replacing),
            opened: Callback::new(opened),
            toaster: expect_context(),
        };
        let with_files = |event: &ev::DragEvent| {
            let transfer =
                event.data_transfer().filter(|it| it.types().includes(&"Files".into(), 0))?;
            event.prevent_default();
            Some(transfer)
        };
        on_window(ev::dragover, move |event| _ = with_files(&event));
        on_window(ev::drop, move |event| {
            let origin = if event.shift_key() { TextOrigin::Added } else { TextOrigin::Replacing };
            files.open(with_files(&event).and_then(|transfer| transfer.files()), origin);
        });
        files
    }

    pub fn choose(self, origin: TextOrigin) {
        self.purpose.set_value(origin);
        if let Some(picker) = self.picker.get_untracked() {
            picker.click();
        }
    }

    fn open(self, files: Option<web_sys::FileList>, origin: TextOrigin) {
        let Some(files) = files.map(FileList::from).filter(|it| !it.is_empty()) else { return };
        let names = files.iter().map(|file| file.name()).collect::<Vec<_>>().join(", ");
        self.toaster.say(format!("Reading {names}…"));
        spawn_local(async move {
            match read(&files).await {
                Ok(text) => self.opened.run((text, origin, names)),
                Err(reason) => self.toaster.warn(format!("Nothing was opened: {reason}")),
            }
        });
    }
}

#[component]
pub fn FileButtons(files: Files) -> impl IntoView {
    let chosen = move |_| {
        if let Some(picker) = files.picker.get_untracked() {
            files.open(picker.files(), files.purpose.get_value());
            // Otherwise choosing the same file again would be no change.
            picker.set_value("");
        }
    };
    view! {
        <IconButton icon="open" label="Open" action=move || files.choose(TextOrigin::Replacing) />
        <IconButton icon="add-file" label="Add a file" action=move || files.choose(TextOrigin::Added) />
        <input type="file" multiple hidden node_ref=files.picker on:change=chosen />
    }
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
    Ok(documents.into_iter().reduce(|all, text| all + "\n---\n" + &text).unwrap_or_default())
}
