//! The left pane: the manifests and the cluster as text, with what the engine says of them.

mod code_mirror;
mod diagnostics;
mod files;
mod intake;
mod text;

use leptos::prelude::*;
use skewlab::playground::{Location, Source};

use crate::widgets::{TabList, TabPanel, Tabs};
use diagnostics::Diagnostics;
use files::OpenButton;
use intake::{Intake, PastedNodes};
use text::SourceText;

const MANIFESTS: &str = "Manifests";
const NODES: &str = "Nodes";

#[component]
pub fn Editors() -> impl IntoView {
    let tabs = Tabs::new(&[MANIFESTS, NODES]);
    let intake = Intake::new();
    // Where the user asked to go, until that text's editor has gone there.
    let destination = RwSignal::new(None::<Location>);
    let go_to = move |location: Location| {
        tabs.current.set(if location.source == Source::Nodes { NODES } else { MANIFESTS });
        destination.set(Some(location));
    };
    let opened = Callback::new(move |text| {
        let source = if tabs.shows(NODES) { Source::Nodes } else { Source::Manifests };
        intake.pasted(source, text);
    });
    files::accept_drops(opened);
    view! {
        <section class="editors" aria-label="Input">
            <div class="pane-bar">
                <TabList tabs label="Text" />
                <OpenButton opened />
            </div>
            <TabPanel tabs label=MANIFESTS>
                <SourceText source=Source::Manifests label="Manifests YAML" intake destination />
            </TabPanel>
            <TabPanel tabs label=NODES>
                <SourceText source=Source::Nodes label="Nodes YAML" intake destination />
            </TabPanel>
            <div class="remarks">
                <PastedNodes />
                <Diagnostics go_to />
            </div>
        </section>
    }
}
