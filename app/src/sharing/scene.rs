//! All that a link holds, gathered from the page's signals and put back into them.

use skewlab::playground::sharing::{Document, View};
use skewlab::playground::{DiagramGrouping, Scenario};

use crate::diagram::Grouping;
use crate::state::{Change, Viewpoint, Workspace};
use crate::ui::*;

/// The stage's tabs. Links name them in lower case, so a label here must stay.
pub const TABS: [&str; 5] = ["Cluster", "Diagram", "Advice", "Resilience", "Compare"];

/// What the stage shows.
#[derive(Clone, Copy)]
pub struct Staging {
    /// One of `TABS`.
    pub tab: RwSignal<&'static str>,
    /// What the Compare tab sets beside the current scenario.
    pub pinned: RwSignal<Option<Scenario>>,
}

impl Staging {
    pub fn show_cluster(self) {
        self.tab.set(TABS[0]);
    }
}

#[derive(Clone, Copy)]
pub struct Scene {
    workspace: Workspace,
    view: Viewpoint,
    staging: Staging,
    grouping: Grouping,
    /// The scenario that was opened, until it is changed.
    opened: StoredValue<Option<Scenario>>,
}

impl Scene {
    /// Provides `Staging`.
    pub fn provide() -> Self {
        let scene = Self {
            workspace: expect_context(),
            view: expect_context(),
            staging: Staging { tab: RwSignal::new(TABS[0]), pinned: RwSignal::new(None) },
            grouping: expect_context(),
            opened: StoredValue::new(None),
        };
        provide_context(scene.staging);
        effect(move || {
            let scenario = scene.workspace.scenario.read();
            if scene.opened.update_value(|opened| opened.take_if(|it| *it != *scenario).is_some()) {
                scene.view.held.set(false);
            }
        });
        scene
    }

    /// Reactive, except for the steps of a running player.
    pub fn document(self) -> Document {
        let request = self.view.request;
        let frame = if self.view.playing.get() { request.get_untracked() } else { request.get() };
        let boxes = match self.grouping.0.get() {
            DiagramGrouping::Topology => None,
            DiagramGrouping::Revision => Some("revision".into()),
            DiagramGrouping::PodLabel(key) => Some(format!("label={key}")),
        };
        Document {
            scenario: self.workspace.scenario.get(),
            pinned: self.staging.pinned.get(),
            view: View { frame, tab: self.staging.tab.get().to_ascii_lowercase(), boxes },
        }
    }

    /// Undo brings back the scenario that was there.
    pub fn show(self, Document { scenario, pinned, view }: Document) {
        let View { frame, tab, boxes } = view;
        self.opened.set_value(Some(scenario.clone()));
        self.workspace.replace(Change::Alone, scenario);
        self.view.playing.set(false);
        self.view.held.set(true);
        self.view.request.set(frame);
        self.staging.pinned.set(pinned);
        let named = TABS.into_iter().find(|label| label.eq_ignore_ascii_case(&tab));
        self.staging.tab.set(named.unwrap_or(TABS[0]));
        let boxes = boxes.unwrap_or_default();
        self.grouping.0.set(match boxes.strip_prefix("label=") {
            Some(key) => DiagramGrouping::PodLabel(key.into()),
            None if boxes == "revision" => DiagramGrouping::Revision,
            None => DiagramGrouping::Topology,
        });
    }

    pub fn play(self) {
        self.view.playing.set(true);
    }
}
