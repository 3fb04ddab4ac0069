//! Makes whole objects out of partial ones. A fragment is first framed as a Deployment; then one
//! routine fills what any object lacks.

mod fill;
mod fragment;
mod patch;

pub use fill::{Filler, Origin};
pub use fragment::{Fragment, fragments};

/// Enough to show a spread over three zones.
pub const ASSUMED_REPLICAS: u32 = 6;
