//! The middle pane, with a tab for each way of seeing the run.

use leptos::prelude::*;

use crate::cluster::Palette;
use crate::diagram::Diagram;
use crate::picture::{GroupByMenu, Picture, RunStatus};
use crate::sharing::{Staging, TABS};
use crate::widgets::{TabList, TabPanel, Tabs};

#[component]
pub fn Stage() -> impl IntoView {
    let mut tabs = Tabs::new(&TABS);
    tabs.current = expect_context::<Staging>().tab;
    view! {
        <section class="stage" aria-label="Placement">
            <div class="pane-bar">
                <TabList tabs label="View" />
                <GroupByMenu />
            </div>
            <TabPanel tabs label="Cluster">
                <Palette />
                <Picture />
            </TabPanel>
            <TabPanel tabs label="Diagram">
                <Diagram shown=Signal::derive(move || tabs.shows("Diagram")) />
            </TabPanel>
            <RunStatus />
        </section>
    }
}
