//! Puts typed, pasted and opened text into the scenario.

use leptos::prelude::*;
use skewlab::playground::{ClusterSource, Edit, Source};

use crate::cluster::Edits;
use crate::state::{Change, Run, Viewpoint, Workspace};
use crate::widgets::Icon;

#[derive(Clone, Copy)]
pub struct Intake {
    workspace: Workspace,
    view: Viewpoint,
    /// The manifests as the last paste left them, until their outline is in.
    awaited: StoredValue<Option<String>>,
}

impl Intake {
    pub fn new() -> Self {
        let intake = Self {
            workspace: expect_context(),
            view: expect_context(),
            awaited: StoredValue::new(None),
        };
        intake.adopt_pasted_nodes();
        intake
    }

    pub fn typed(self, source: Source, text: String) {
        self.put(Change::Typing(source), source, text);
    }

    pub fn pasted(self, source: Source, text: String) {
        self.awaited.set_value((source == Source::Manifests).then(|| text.clone()));
        self.put(Change::Alone, source, text);
        self.view.seek_end();
    }

    fn put(self, change: Change, source: Source, text: String) {
        self.workspace.change(change, |scenario| match source {
            Source::Nodes => scenario.cluster = ClusterSource::Nodes(text),
            _ => scenario.manifests = text,
        });
    }

    /// Only after a paste: a Node being typed must not vanish from under the cursor.
    fn adopt_pasted_nodes(self) {
        let outline = expect_context::<Run>().outline;
        let edits = expect_context::<Edits>();
        Effect::new(move || {
            let has_nodes = outline.read().has_pasted_nodes;
            if let Some(pasted) = self.awaited.try_update_value(Option::take).flatten()
                && has_nodes
                && pasted == self.workspace.scenario.read_untracked().manifests
            {
                edits.apply_as(Change::Consequence, Edit::AdoptNodes);
            }
        });
    }
}

#[component]
pub fn PastedNodes() -> impl IntoView {
    let outline = expect_context::<Run>().outline;
    let edits = expect_context::<Edits>();
    view! {
        <div class="notice note" hidden=move || !outline.read().has_pasted_nodes>
            <Icon name="note" />
            <span>"This text holds Nodes."</span>
            <button class="button" on:click=move |_| edits.apply(Edit::AdoptNodes)>
                "Move to Nodes tab"
            </button>
        </div>
    }
}
