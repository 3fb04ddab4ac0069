//! A cluster of zones × racks × nodes.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use skewlab::playground::{ClusterSource, Recipe};

use super::presets::{recipe_title, replace_cluster};
use crate::state::Workspace;
use crate::widgets::{Dialog, Toaster, checkbox, count};

#[component]
pub fn Generator(open: RwSignal<bool>) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let toaster = expect_context::<Toaster>();
    let [zones, racks, nodes] = [3_u32, 2, 2].map(RwSignal::new);
    let (has_racks, has_gpus) = (RwSignal::new(true), RwSignal::new(true));
    let recipe = move || {
        let racks_per_zone = has_racks.get().then_some(racks.get());
        Recipe { zones: zones.get(), racks_per_zone, nodes: nodes.get(), has_gpus: has_gpus.get() }
    };
    let total = move || {
        let nodes = recipe().sizes().fold(1_u32, u32::saturating_mul);
        count(nodes, if has_gpus.get() { "H100 node" } else { "CPU node" })
    };
    let refusal = RwSignal::new(None::<String>);
    let field = |label: &'static str, size: RwSignal<u32>| {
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
        let recipe = recipe();
        if let Err(error) = recipe.check() {
            return refusal.set(Some(error.message));
        }
        refusal.set(None);
        replace_cluster(workspace, ClusterSource::Generated(recipe));
        toaster.say(format!("The cluster is now {}.", recipe_title(recipe)));
        open.set(false);
    };
    view! {
        <Dialog title="Generate a cluster" open>
            <form on:submit=generate>
                <div class="field recipe">
                    {field("Zones", zones)}
                    <Show when=move || has_racks.get() fallback=move || field("Nodes in a zone", nodes)>
                        {field("Racks in a zone", racks)}
                        {field("Nodes in a rack", nodes)}
                    </Show>
                </div>
                <div class="field">{checkbox("Group the nodes in racks", has_racks)}</div>
                <div class="field">{checkbox("Give each node 8 GPUs", has_gpus)}</div>
                {move || refusal.get().map(|reason| view! { <p class="refusal" role="alert">{reason}</p> })}
                <div class="dialog-foot">
                    <span class="muted">{total}</span>
                    <button class="button primary">"Generate"</button>
                </div>
            </form>
        </Dialog>
    }
}
