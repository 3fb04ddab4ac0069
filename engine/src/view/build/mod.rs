//! Builds the view's data from a run.

mod charts;
mod constraints;
mod decision;
mod features;
mod fleet;
mod frame;
mod gpus;
mod group_moves;
mod grouping;
mod moments;
mod outcome;
mod outline;
mod picture;
mod queues;
mod sentence;
mod status;
mod tables;
mod waits;
mod why;
mod working;

pub use charts::charts;
pub use frame::{description_of, frame, main_workload, newest_pod};
pub use moments::{animated_steps, key_moments};
pub use outline::outline;
pub use working::working;
