//! How a scenario was being looked at.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use crate::simulation::Place;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredView {
    /// 0 is the start, and a step past the end is the last one.
    pub step: u32,
    /// The pod to explain instead of the step.
    pub pod: Option<String>,
    /// Node label keys, outermost first. `None` follows the manifests.
    pub group_by: Option<Vec<String>>,
    /// Groups of a large cluster to show node by node.
    pub unfolded: Vec<Place>,
    /// The page to show of a group with many members, if not the first.
    pub pages: Vec<(Place, u32)>,
    pub all_workloads: bool,
    pub tab: StageTab,
    /// The diagram's boxes, unless they follow the topology: `revision` or `label=KEY`.
    pub boxes: Option<String>,
}

impl StoredView {
    pub const LAST_STEP: u32 = u32::MAX;
}

impl Default for StoredView {
    fn default() -> Self {
        Self {
            step: Self::LAST_STEP,
            pod: None,
            group_by: None,
            unfolded: Vec::new(),
            pages: Vec::new(),
            all_workloads: false,
            tab: StageTab::default(),
            boxes: None,
        }
    }
}

/// The tab of the middle pane.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, EnumString, IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum StageTab {
    #[default]
    Cluster,
    Diagram,
    Advice,
    Checklist,
    Resilience,
    Compare,
}

impl StageTab {
    /// An unknown name gives the first tab, so that a link from a later release still opens.
    pub fn from_name(name: &str) -> Self {
        name.parse().unwrap_or_default()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}
