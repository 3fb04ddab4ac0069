//! The left pane: the manifests and the cluster as text, with what the engine says of them.

mod assumptions;
mod code_mirror;
mod debug;
mod diagnostics;
mod excerpt;
mod files;
mod intake;
mod offers;
mod text;

use skewlab::playground::Source;
use skewlab::playground::sharing::Kind;

pub use diagnostics::{line_link, severity_name};

use crate::commands::RollOutEdit;
use crate::sharing::Address;
use crate::state::Spotlight;
use crate::ui::*;
use crate::widgets::{TabList, TabPanel, Tabs};
use assumptions::Assumptions;
use debug::DebugMyCluster;
use diagnostics::Diagnostics;
use files::{FileButtons, Files};
use intake::Intake;
use offers::Offers;
use text::SourceText;

const MANIFESTS: &str = "Manifests";
const NODES: &str = "Nodes";

#[component]
pub fn Editors() -> impl IntoView {
    let tabs = Tabs::new(&[MANIFESTS, NODES]);
    let intake = Intake::new();
    provide_context(intake);
    let destination = expect_context::<Spotlight>().destination;
    effect(move || {
        if let Some(location) = destination.get() {
            tabs.current.set(if location.source == Source::Nodes { NODES } else { MANIFESTS });
        }
    });
    let address = use_context::<Address>();
    // Whichever tab is open: Nodes find their own way to theirs.
    let files = Files::accept(move |(text, arrival): (String, _)| match address {
        Some(address) if Kind::of(&text).is_some() => address.open_file(text),
        _ => intake.take(Source::Manifests, text, arrival),
    });
    view! {
        <section class="editors" aria-label="Input">
            <div class="pane-bar">
                <TabList tabs label="Text" />
                <div class="input-tools">
                    <DebugMyCluster files />
                    <FileButtons files />
                </div>
            </div>
            <TabPanel tabs label=MANIFESTS>
                <SourceText source=Source::Manifests label="Manifests YAML" />
            </TabPanel>
            <TabPanel tabs label=NODES>
                <SourceText source=Source::Nodes label="Nodes YAML" />
            </TabPanel>
            <div class="remarks">
                <Offers />
                <Assumptions />
                <Diagnostics />
                <RollOutEdit />
            </div>
        </section>
    }
}
