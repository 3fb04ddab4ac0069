//! The middle pane, with a tab for each way of seeing the run.

use crate::advice::{AdviceTab, Counsel};
use crate::cluster::Palette;
use crate::compare::CompareTab;
use crate::diagram::Diagram;
use crate::picture::{GroupByMenu, Picture, RunStatus};
use crate::resilience::Resilience;
use crate::sharing::{Staging, TABS};
use crate::ui::*;
use crate::widgets::{TabList, TabPanel, Tabs};

#[component]
pub fn Stage() -> impl IntoView {
    let mut tabs = Tabs::new(&TABS);
    tabs.current = expect_context::<Staging>().tab;
    let counsel = expect_context::<Counsel>();
    let badge = ("Advice", memo(move || counsel.warnings()));
    let shown = move |label| memo(move || tabs.shows(label));
    view! {
        <section class="stage" aria-label="Placement">
            <div class="pane-bar">
                <TabList tabs label="View" badge />
                <GroupByMenu />
            </div>
            <TabPanel tabs label="Cluster">
                <Palette />
                <Picture />
            </TabPanel>
            <TabPanel tabs label="Diagram">
                <Diagram shown=shown("Diagram") />
            </TabPanel>
            <TabPanel tabs label="Advice">
                <AdviceTab />
            </TabPanel>
            <TabPanel tabs label="Resilience">
                <Resilience shown=shown("Resilience") />
            </TabPanel>
            <TabPanel tabs label="Compare">
                <CompareTab shown=shown("Compare") />
            </TabPanel>
            <RunStatus />
        </section>
    }
}
