//! A spread constraint with its working.

use serde::{Deserialize, Serialize};

use crate::model::Location;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ConstraintView {
    pub key: String,
    /// The short name of the key: "zone", "host".
    pub level: String,
    /// DoNotSchedule. For a soft constraint maxSkew is no threshold, so nothing passes or fails.
    pub hard: bool,
    pub max_skew: u32,
    /// "Counts pods with app=web in default."
    pub counts: String,
    /// Comes from the scheduler's defaults, not from the pod.
    pub is_default: bool,
    /// The constraint in the manifests.
    pub location: Option<Location>,
    /// Counts after the step, in the picture's order: "2-2-1".
    pub distribution: String,
    /// The global minimum that the scheduler saw.
    pub minimum: u32,
    /// The largest count less the minimum, after the step.
    pub skew: u32,
    /// "2 domains are fewer than minDomains 3, so the minimum is 0."
    pub note: Option<String>,
    pub domains: Vec<Domain>,
    /// Domains left out of `domains`.
    pub more_domains: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DomainId {
    /// An index into `Frame::constraints`.
    pub constraint: u32,
    pub domain: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Domain {
    pub id: DomainId,
    pub name: String,
    /// The count that the scheduler saw, so without the pod that this step places.
    pub count: u32,
    /// This step adds one to the count.
    pub gains: bool,
    pub holds_minimum: bool,
    /// How far the count is above the minimum, after the step.
    pub skew: u32,
    pub working: Working,
    /// Why none of its nodes can take the pod, in a few words: "tainted".
    pub obstacle: Option<String>,
    /// The working on one line: "2 + 1 − 1 = 2 > 1", "2 → score 33" or "not counted".
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Working {
    /// count + incoming − minimum = result, which passes when it is at most maxSkew.
    Hard { incoming: u32, minimum: u32, result: i32, passes: bool },
    /// The best spread score (0 to 100, before weighting) of a node in the domain, if any is scored.
    Soft { score: Option<u32> },
    /// None of its nodes is eligible, so it is no domain at all.
    NotCounted,
}
