//! All that a link holds, gathered from the page's signals and put back into them.

use leptos::prelude::*;
use skewlab::playground::sharing::{Document, StoredView};
use skewlab::playground::{DiagramGrouping, Scenario};

use crate::state::{StageState, Viewpoint, Workspace};

#[derive(Clone, Copy)]
pub struct DocumentState {
    pub(super) workspace: Workspace,
    view: Viewpoint,
    stage: StageState,
    /// The scenario that was opened, until it is changed.
    opened: StoredValue<Option<Scenario>>,
}

impl DocumentState {
    pub fn new() -> Self {
        let document_state = Self {
            workspace: expect_context(),
            view: expect_context(),
            stage: expect_context(),
            opened: StoredValue::new(None),
        };
        Effect::new(move || {
            let scenario = document_state.workspace.scenario.read();
            if document_state.opened.write_value().take_if(|it| *it != *scenario).is_some() {
                document_state.view.is_restored.set(false);
            }
        });
        document_state
    }

    /// Reactive, except for the steps of a running player.
    pub fn document(self) -> Document {
        let request = self.view.request;
        let frame = if self.view.playing.get() { request.get_untracked() } else { request.get() };
        let boxes = match self.stage.grouping.get() {
            DiagramGrouping::Topology => None,
            DiagramGrouping::Revision => Some("revision".into()),
            DiagramGrouping::PodLabel(key) => Some(format!("label={key}")),
        };
        Document {
            scenario: self.workspace.scenario.get(),
            pinned: self.workspace.pinned.get(),
            view: StoredView::new(frame, self.stage.tab.get(), boxes),
        }
    }

    /// Undo brings back the scenario that was there.
    pub fn show(self, Document { scenario, pinned, view }: Document) {
        let (frame, tab, boxes) = (view.frame_request(), view.tab, view.boxes);
        self.opened.set_value(Some(scenario.clone()));
        self.workspace.open(scenario, pinned);
        self.view.playing.set(false);
        self.view.is_restored.set(true);
        self.view.request.set(frame);
        self.stage.tab.set(tab);
        let boxes = boxes.unwrap_or_default();
        self.stage.grouping.set(match boxes.strip_prefix("label=") {
            Some(key) => DiagramGrouping::PodLabel(key.into()),
            None if boxes == "revision" => DiagramGrouping::Revision,
            None => DiagramGrouping::Topology,
        });
    }

    pub fn play(self) {
        self.view.playing.set(true);
    }
}
