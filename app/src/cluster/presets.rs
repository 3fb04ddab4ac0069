//! The menu of ready-made clusters.

use leptos::prelude::*;
use skewlab::playground::{ClusterSource, PresetView, Recipe};

use super::generator::Generator;
use crate::state::{Change, ReferenceData, RunState, Workspace};
use crate::widgets::{Menu, MenuItem, Toaster};

#[component]
pub fn PresetMenu() -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let toaster = expect_context::<Toaster>();
    let outline = expect_context::<RunState>().outline;
    let reference = expect_context::<ReferenceData>().0;
    let presets = Memo::new(move |_| reference.read().presets.clone());
    let generating = RwSignal::new(false);

    let current = Memo::new(move |_| {
        let scenario = workspace.scenario.read();
        match &scenario.cluster {
            ClusterSource::Preset(name) => presets.get().into_iter().find(|it| it.name == *name),
            // The default comes first.
            ClusterSource::Unchosen
                if outline.with(|it| !it.has_pasted_nodes && !it.starts_empty) =>
            {
                presets.read().first().cloned()
            }
            _ => None,
        }
    });
    let label = Memo::new(move |_| {
        let scenario = workspace.scenario.read();
        match (current.get(), &scenario.cluster) {
            (Some(preset), _) => preset.title,
            (None, ClusterSource::Generated(recipe)) => recipe_title(*recipe),
            (None, ClusterSource::Nodes(_)) => "Your own".to_owned(),
            (None, _) if outline.read().has_pasted_nodes => "Pasted".to_owned(),
            (None, _) if outline.read().starts_empty => "Autoscaled".to_owned(),
            (None, _) => "None".to_owned(),
        }
    });
    let choice = move |preset: PresetView| {
        let (label, detail) = (preset.title.clone(), preset.description.clone());
        let checked = current.get_untracked().as_ref() == Some(&preset);
        let action = move || {
            replace_cluster(workspace, ClusterSource::Preset(preset.name.clone()));
            toaster.say(format!("Loaded the cluster “{}”.", preset.title));
        };
        view! { <MenuItem label detail checked action /> }
    };
    view! {
        <Menu label name="Cluster" class="to-left quiet">
            {move || presets.get().into_iter().map(choice).collect_view()} <hr />
            <MenuItem
                label="Generate…"
                detail="Zones × racks × nodes"
                icon="plus"
                action=move || generating.set(true)
            />
        </Menu>
        <Generator open=generating />
    }
}

/// Pins and empty places name parts of the old cluster, so they go with it.
pub fn replace_cluster(workspace: Workspace, cluster: ClusterSource) {
    workspace.change(Change::Alone, |scenario| {
        scenario.cluster = cluster;
        scenario.vacant.clear();
        scenario.pins.clear();
    });
}

/// "3 × 2 × 2", or "3 × 2 CPU".
pub fn recipe_title(recipe: Recipe) -> String {
    let sizes: Vec<_> = recipe.sizes().map(|size| size.to_string()).collect();
    sizes.join(" × ") + if recipe.has_gpus { "" } else { " CPU" }
}
