//! What the picture says of the nodes that autoscalers launch and remove.

use serde::{Deserialize, Serialize};

use crate::model::{Price, words};

/// A node that belongs to an autoscaler.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MachineView {
    /// "m5.large", "m5.large spot", or the pool's name if it has no instance type.
    pub kind: String,
    pub price: Option<Price>,
    /// It is no part of the starting cluster, so it cannot be edited.
    pub is_launched: bool,
    pub is_leaving: bool,
    /// Present until it is Ready.
    pub arrival: Option<Arrival>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arrival {
    pub launched_ms: u64,
    pub ready_ms: u64,
    /// From then on the scheduler counts its domains.
    pub is_registered: bool,
}

impl Arrival {
    /// "ready in 0:48".
    pub fn countdown(self, now_ms: u64) -> String {
        let seconds = self.ready_ms.saturating_sub(now_ms).div_ceil(1000);
        format!("ready in {}:{:02}", seconds / 60, seconds % 60)
    }

    /// From 0 at the launch to 1 when it is Ready.
    pub fn progress(self, now_ms: u64) -> f64 {
        let whole = (self.ready_ms - self.launched_ms).max(1);
        now_ms.saturating_sub(self.launched_ms).min(whole) as f64 / whole as f64
    }
}

/// The autoscalers' nodes in a group, or in the whole cluster.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FleetView {
    /// With those that are on their way.
    pub nodes: u32,
    pub arriving: u32,
    /// Absent if none of them has a price.
    pub cost: Option<Price>,
    pub has_example_prices: bool,
    /// An autoscaler could launch a node here.
    pub can_grow: bool,
}

impl FleetView {
    /// "3 autoscaled nodes, 1 on its way, $0.29/h". `all` is the number of nodes, autoscaled or not.
    pub fn summary(self, all: u32) -> Option<String> {
        let noun = if all > self.nodes { "autoscaled node" } else { "node" };
        let way = words::agree(self.arriving as usize, "its", "their");
        let nodes = match self.arriving {
            _ if self.nodes == 0 => return None,
            0 => words::count(self.nodes, noun),
            every if every == self.nodes => format!("{} on {way} way", words::count(every, "node")),
            some => format!("{}, {some} on {way} way", words::count(self.nodes, noun)),
        };
        Some(self.cost.map_or(nodes.clone(), |cost| format!("{nodes}, {cost}")))
    }

    /// The same, and whether the prices are only examples.
    pub fn labelled_summary(self, all: u32) -> Option<String> {
        let label = if self.has_example_prices { " at example prices" } else { "" };
        Some(self.summary(all)? + label)
    }
}
