//! The middle pane, with a tab for each way of seeing the run.

use leptos::prelude::*;

use crate::advice::{AdviceState, AdviceTab};
use crate::cluster::Palette;
use crate::compare::CompareTab;
use crate::diagram::Diagram;
use crate::picture::{GroupByMenu, Picture, RunStatus};
use crate::resilience::Resilience;
use crate::state::{StageState, StageTab};
use crate::widgets::{TabList, TabPanel};

#[component]
pub fn Stage() -> impl IntoView {
    let current = expect_context::<StageState>().tab;
    let advice_state = expect_context::<AdviceState>();
    let badge = (StageTab::Advice, Memo::new(move |_| advice_state.warnings()));
    let shown = move |tab| Signal::from(Memo::new(move |_| current.get() == tab));
    view! {
        <section class="stage" aria-label="Placement">
            <div class="pane-bar">
                <TabList current label="View" badge />
                <GroupByMenu />
            </div>
            <TabPanel current tab=StageTab::Cluster>
                <Palette />
                <Picture />
            </TabPanel>
            <TabPanel current tab=StageTab::Diagram>
                <Diagram shown=shown(StageTab::Diagram) />
            </TabPanel>
            <TabPanel current tab=StageTab::Advice>
                <AdviceTab />
            </TabPanel>
            <TabPanel current tab=StageTab::Resilience>
                <Resilience shown=shown(StageTab::Resilience) />
            </TabPanel>
            <TabPanel current tab=StageTab::Compare>
                <CompareTab shown=shown(StageTab::Compare) />
            </TabPanel>
            <RunStatus />
        </section>
    }
}
