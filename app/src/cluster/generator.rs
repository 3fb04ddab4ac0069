//! A cluster of zones × racks × nodes.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use skewlab::playground::{ClusterSource, Recipe};

use super::presets::replace_cluster;
use crate::state::Workspace;
use crate::widgets::{Dialog, Toaster, count};

#[component]
pub fn Generator(open: RwSignal<bool>) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let toaster = expect_context::<Toaster>();
    let sizes = [3_u32, 2, 2].map(RwSignal::new);
    let nodes = move || sizes.iter().fold(1_u32, |nodes, size| nodes.saturating_mul(size.get()));
    let refusal = RwSignal::new(None::<String>);
    let labels = ["Zones", "Racks in a zone", "Nodes in a rack"];
    let field = |(label, size): (&'static str, RwSignal<u32>)| {
        view! {
            <label>
                <span>{label}</span>
                <input
                    type="number"
                    min="1"
                    max="9999"
                    required
                    value=size.get_untracked().to_string()
                    on:input=move |event| size.set(event_target_value(&event).parse().unwrap_or(0))
                />
            </label>
        }
    };
    let generate = move |event: SubmitEvent| {
        event.prevent_default();
        let [zones, racks_per_zone, nodes_per_rack] = sizes.map(|size| size.get());
        let recipe = Recipe { zones, racks_per_zone, nodes_per_rack };
        if let Err(error) = recipe.check() {
            return refusal.set(Some(error.message));
        }
        refusal.set(None);
        replace_cluster(workspace, ClusterSource::Generated(recipe));
        toaster.say(format!("The cluster is now {zones} × {racks_per_zone} × {nodes_per_rack}."));
        open.set(false);
    };
    view! {
        <Dialog title="Generate a cluster" open>
            <form on:submit=generate>
                <div class="field recipe">{labels.into_iter().zip(sizes).map(field).collect_view()}</div>
                {move || refusal.get().map(|reason| view! { <p class="refusal" role="alert">{reason}</p> })}
                <div class="dialog-foot">
                    <span class="muted">{move || count(nodes(), "H100 node")}</span>
                    <button class="button primary">"Generate"</button>
                </div>
            </form>
        </Dialog>
    }
}
