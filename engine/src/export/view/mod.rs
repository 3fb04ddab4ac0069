//! Plain data for drawing. Every Kubernetes rule and sentence is settled before it gets here.

mod frame;
mod outline;
mod rule;
mod why;

pub use frame::*;
pub use outline::*;
pub use rule::*;
pub use why::*;
