//! Makes whole objects out of partial ones. A fragment is first framed as a workload; then one
//! routine fills what any object lacks.

mod autoscaling;
mod fill;
mod fragment;
mod operators;
mod patch;
mod placeholder;
mod values;

pub use fill::{Filler, Origin};
pub use fragment::{Fragment, Fragments, fragments};
pub use operators::{Related, depends_on_others, dumped_namespaces};

/// Enough to show a spread over three zones.
pub const ASSUMED_REPLICAS: u32 = 6;

const SPREAD: &str = "topologySpreadConstraints";
/// Where a workload has them.
const POD_SPEC: [&str; 3] = ["spec", "template", "spec"];
const POD_LABELS: [&str; 4] = ["spec", "template", "metadata", "labels"];
