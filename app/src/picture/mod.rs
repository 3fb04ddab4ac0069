//! The cluster at one step. It can be edited where `cluster::provide` was called.

mod count;
mod fit;
mod fleet;
mod folding;
mod gpus;
mod group;
mod heat;
mod key;
mod motion;
mod node;
mod pod;
mod skew;
mod status;
mod tray;
mod usage;
mod view_menu;
mod workloads;

use leptos::html;
use leptos::prelude::*;

pub use status::RunStatus;
pub use view_menu::ViewMenu;
pub use workloads::{WorkloadList, WorkloadMenu, is_listed_in_picture};

use crate::state::{DisplayOptions, RunState, Viewpoint, Workspace};

/// The most outermost groups that stand in one row.
const MOST_COLUMNS: usize = 8;

#[component]
pub fn Picture() -> impl IntoView {
    let run = expect_context::<RunState>();
    let view = expect_context::<Viewpoint>();
    let workspace = expect_context::<Workspace>();
    let options = expect_context::<DisplayOptions>();
    let (picture, scroller) = (NodeRef::<html::Div>::new(), NodeRef::<html::Div>::new());
    provide_context(heat::HeatRange::of(view));
    fit::keep_fitted(scroller);
    motion::follow_focus(scroller, view);
    motion::slide_pods(picture, view);
    let features = Memo::new(move |_| view.frame.read().features);
    let shows_scores = move || {
        let frame = view.frame.read();
        let shown = frame.constraints.get(options.shown_constraint(&frame) as usize);
        options.scores.get()
            || options.working.get()
            || frame.why.event.is_some()
            || shown.is_some_and(|constraint| !constraint.hard && !constraint.is_default)
    };
    let columns = move || {
        let groups = view.frame.read().root.groups.len();
        if (1..=MOST_COLUMNS).contains(&groups) { groups.to_string() } else { "auto-fit".into() }
    };
    view! {
        <div
            class="picture"
            node_ref=picture
            data-stale=move || run.is_stale()
            data-gpus=move || features.get().gpus || options.resources.get()
            data-cpu=move || features.get().cpu || options.resources.get()
            data-groups=move || features.get().groups
            data-regions=move || options.regions.get()
            data-scores=shows_scores
            aria-busy=move || (run.busy.get() || view.busy.get() || workspace.is_being_edited()).to_string()
            hidden=move || run.timeline.read().is_none()
        >
            <div class="picture-scroll" tabindex="-1" node_ref=scroller>
                <div
                    class="drawing"
                    style=("--columns", columns)
                    style:zoom=move || format!("{}%", options.zoom_percent.get())
                >
                    <skew::SkewChart />
                    {group::whole_cluster(Memo::new(move |_| view.frame.read().root.clone()))}
                </div>
            </div>
            <div class="picture-foot">
                <tray::Tray />
                <gpus::Queues />
                <gpus::GpuTotals />
                <Show when=move || is_listed_in_picture(view, workspace)>
                    <WorkloadList />
                </Show>
                <fleet::FleetSummary />
                <heat::HeatLegend />
                <key::PodKey />
            </div>
        </div>
    }
}
