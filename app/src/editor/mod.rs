//! The left pane: the manifests and the cluster as text, with what the engine says of them.

mod assumptions;
mod code_mirror;
mod debug;
mod diagnostics;
mod dump;
mod dump_bar;
mod excerpt;
mod files;
mod offers;
mod text;
mod text_input;

use leptos::prelude::*;
use skewlab::playground::Source;
use skewlab::playground::sharing::FileKind;

pub use debug::DebugDialog;

use crate::commands::RollOutEdit;
use crate::sharing::Navigation;
use crate::state::Highlights;
use crate::widgets::{Tab, TabList, TabPanel};
use assumptions::Assumptions;
use diagnostics::Diagnostics;
use dump::DumpState;
use dump_bar::{DraftError, DumpBar};
use files::{FileButtons, Files};
use offers::Offers;
use text::SourceText;
use text_input::{TextInput, TextOrigin};

#[derive(Clone, Copy, PartialEq)]
enum EditorTab {
    Manifests,
    Nodes,
}

impl Tab for EditorTab {
    const ALL: &'static [Self] = &[Self::Manifests, Self::Nodes];

    fn label(self) -> &'static str {
        match self {
            Self::Manifests => "Manifests",
            Self::Nodes => "Nodes",
        }
    }
}

pub fn provide() {
    let input = TextInput::new();
    provide_context(input);
    let dump = DumpState::new();
    provide_context(dump);
    let navigation = use_context::<Navigation>();
    // Whichever tab is open: Nodes find their own way to theirs.
    let files = Files::accept(move |(text, origin, names): (String, _, String)| match navigation {
        Some(navigation) if FileKind::of(&text).is_some() => navigation.open_file(text),
        _ => {
            if origin == TextOrigin::Replacing {
                dump.shows_whole.set(false);
            }
            input.take(Source::Manifests, text, origin);
            let verb = if origin == TextOrigin::Added { "Added" } else { "Opened" };
            input.announce_if_read(format!("{verb} {names}."));
        }
    });
    provide_context(files);
}

#[component]
pub fn Editors() -> impl IntoView {
    let current = RwSignal::new(EditorTab::Manifests);
    let destination = expect_context::<Highlights>().destination;
    Effect::new(move || {
        if let Some(location) = destination.get() {
            current.set(match location.source {
                Source::Nodes => EditorTab::Nodes,
                _ => EditorTab::Manifests,
            });
        }
    });
    view! {
        <section class="editors" aria-label="Input">
            <div class="pane-bar">
                <TabList current label="Text" />
                <div class="input-tools">
                    <FileButtons files=expect_context() />
                </div>
            </div>
            <TabPanel current tab=EditorTab::Manifests>
                <DumpBar />
                <SourceText source=Source::Manifests label="Manifests YAML" />
            </TabPanel>
            <TabPanel current tab=EditorTab::Nodes>
                <SourceText source=Source::Nodes label="Nodes YAML" />
            </TabPanel>
            <div class="remarks">
                <DraftError />
                <Offers />
                <Assumptions />
                <Diagnostics />
                <RollOutEdit />
            </div>
        </section>
    }
}
