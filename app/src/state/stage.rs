//! What the middle pane shows.

use leptos::prelude::*;
use skewlab::playground::DiagramGrouping;
use skewlab::playground::sharing::StageTab;

use crate::widgets::Tab;

impl Tab for StageTab {
    const ALL: &'static [Self] = &[
        Self::Cluster,
        Self::Diagram,
        Self::Advice,
        Self::Checklist,
        Self::Resilience,
        Self::Compare,
    ];

    fn label(self) -> &'static str {
        match self {
            Self::Cluster => "Cluster",
            Self::Diagram => "Diagram",
            Self::Advice => "Advice",
            Self::Checklist => "Checklist",
            Self::Resilience => "Resilience",
            Self::Compare => "Compare",
        }
    }

    fn is_optional(self) -> bool {
        matches!(self, Self::Checklist | Self::Resilience | Self::Compare)
    }
}

#[derive(Clone, Copy, Default)]
pub struct StageState {
    pub tab: RwSignal<StageTab>,
    /// The Diagram tab, the exports and links share it.
    pub grouping: RwSignal<DiagramGrouping>,
}

impl StageState {
    pub fn show_cluster(self) {
        self.tab.set(StageTab::Cluster);
    }
}
