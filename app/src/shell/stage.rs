//! The middle pane, with a tab for each way of seeing the run.

use leptos::prelude::*;

use super::layout::Layout;
use crate::advice::{AdviceState, AdviceTab};
use crate::checklist::{ChecklistState, ChecklistTab};
use crate::cluster::Palette;
use crate::compare::CompareTab;
use crate::diagram::Diagram;
use crate::picture::{Picture, RunStatus, ViewMenu, WorkloadMenu};
use crate::resilience::Resilience;
use crate::state::{StageState, StageTab};
use crate::why::Headline;
use crate::widgets::{TabList, TabPanel};

#[component]
pub fn Stage() -> impl IntoView {
    let current = expect_context::<StageState>().tab;
    let (advice_state, layout) = (expect_context::<AdviceState>(), expect_context::<Layout>());
    let checklist = ChecklistState::follow();
    let badges = vec![
        (StageTab::Advice, Memo::new(move |_| advice_state.warnings())),
        (StageTab::Checklist, Memo::new(move |_| checklist.unmet())),
    ];
    let offered = (StageTab::Checklist, Memo::new(move |_| !checklist.is_empty()));
    let is_of_one_workload =
        move || matches!(current.get(), StageTab::Resilience | StageTab::Compare);
    let shown = move |tab| Signal::from(Memo::new(move |_| current.get() == tab));
    let has_headline = move || matches!(current.get(), StageTab::Cluster | StageTab::Diagram);
    view! {
        <section class="stage" aria-label="Placement">
            <div class="pane-bar" hidden=move || !layout.has_tools()>
                <button
                    class="button quiet editor-toggle"
                    aria-expanded=move || layout.editor_open.get().to_string()
                    on:click=move |_| layout.editor_open.update(|open| *open ^= true)
                >
                    "YAML"
                </button>
                <TabList current label="View" badges offered />
                <Show when=is_of_one_workload>
                    <WorkloadMenu />
                </Show>
                <Palette shown=shown(StageTab::Cluster) />
            </div>
            <Show when=has_headline>
                <Headline>
                    <WorkloadMenu />
                    <Show when=move || layout.has_tools()>
                        <ViewMenu />
                    </Show>
                </Headline>
            </Show>
            <TabPanel current tab=StageTab::Cluster>
                <Picture />
            </TabPanel>
            <TabPanel current tab=StageTab::Diagram>
                <Diagram shown=shown(StageTab::Diagram) />
            </TabPanel>
            <TabPanel current tab=StageTab::Advice>
                <AdviceTab />
            </TabPanel>
            <TabPanel current tab=StageTab::Checklist>
                <ChecklistTab state=checklist />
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
