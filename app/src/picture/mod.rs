//! The cluster at one step. It can be edited where `cluster::provide` was called.

mod constraints;
mod domain;
mod folding;
mod group;
mod group_by;
mod heat;
mod key;
mod motion;
mod node;
mod pod;
mod status;
mod tray;
mod usage;

use leptos::html;
use leptos::prelude::*;

pub use domain::PassMark;
pub use group_by::GroupByMenu;
pub use status::RunStatus;

use crate::state::{RunState, Viewpoint, Workspace};

#[component]
pub fn Picture() -> impl IntoView {
    let run = expect_context::<RunState>();
    let view = expect_context::<Viewpoint>();
    let workspace = expect_context::<Workspace>();
    let repaired = Memo::new(move |_| {
        run.outline.with(|it| it.completion.as_ref().is_some_and(|it| it.repaired))
    });
    let picture = NodeRef::<html::Div>::new();
    motion::follow_focus(picture, view);
    motion::slide_pods(picture, view);
    let caption = Memo::new(move |_| view.frame.read().caption.clone());
    view! {
        <div
            class="picture"
            node_ref=picture
            data-stale=move || run.is_stale()
            aria-busy=move || (run.busy.get() || view.busy.get() || workspace.is_being_edited()).to_string()
            hidden=move || run.timeline.read().is_none()
        >
            <div class="picture-scroll" tabindex="-1">
                <p class="caption">
                    <span
                        class="tag repaired"
                        title="Kubernetes would refuse the manifests as they stand."
                        hidden=move || !repaired.get()
                    >
                        "repaired manifest"
                    </span>
                    <span>{caption}</span>
                    <heat::HeatLegend />
                    <key::PodKey />
                </p>
                {group::whole_cluster(Memo::new(move |_| view.frame.read().root.clone()))}
            </div>
            <div class="picture-foot">
                <tray::Tray />
                <constraints::Constraints />
            </div>
        </div>
    }
}
