//! Turns an edit of the manifests into an `apply` on the cluster as it was before the edit.

use leptos::prelude::*;
use skewlab::playground::{Scenario, with_manifests};

use super::Commands;
use crate::widgets::{Icon, Toaster};

/// The scenario before the edit.
#[derive(Clone)]
struct Baseline {
    scenario: Scenario,
    /// Its `Timeline::rollable`.
    workloads: Vec<String>,
}

impl Baseline {
    /// A command given since was given to the edited start, and other workloads are no edit.
    fn precedes(&self, now: &Self) -> bool {
        self.scenario.manifests != now.scenario.manifests
            && self.scenario.commands == now.scenario.commands
            && self.scenario.assume == now.scenario.assume
            && self.workloads.iter().take(100).any(|workload| now.workloads.contains(workload))
    }
}

#[component]
pub fn RollOutEdit() -> impl IntoView {
    let commands = use_context::<Commands>()?;
    let toaster = expect_context::<Toaster>();
    let baseline = StoredValue::new(None::<Baseline>);
    let offered = RwSignal::new(false);
    Effect::new(move || {
        let outline = commands.run.outline.read();
        let Some(timeline) = &outline.timeline else { return offered.set(false) };
        let scenario = commands.workspace.scenario.get_untracked();
        let now = Baseline { scenario, workloads: timeline.rollable.clone() };
        let is_edit = baseline.read_value().as_ref().is_some_and(|before| {
            before.precedes(&now)
                // A new cluster in the same change means that another scenario was opened.
                && (offered.get_untracked() || before.scenario.cluster == now.scenario.cluster)
        });
        offered.set(is_edit && !now.scenario.manifests.is_large());
        if !is_edit {
            baseline.set_value(Some(now));
        }
    });
    let roll_out = move |_| {
        let Some(before) = baseline.get_value() else { return };
        offered.set(false);
        commands.playback.play(commands.count(), |scenario| {
            let edited =
                std::mem::replace(&mut scenario.manifests, before.scenario.manifests.clone());
            scenario.commands.push(with_manifests("apply -f -", &edited));
        });
        toaster.say("The edit is now an apply command, and the start is as it was.");
    };
    Some(view! {
        <Show when=move || offered.get()>
            <p class="notice edit-offer">
                <Icon name="note" />
                <span>"Your edit restarted the run."</span>
                <button class="button" on:click=roll_out>
                    "Roll this edit out"
                </button>
            </p>
        </Show>
    })
}
