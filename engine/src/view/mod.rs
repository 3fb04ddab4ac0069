//! Plain data for drawing. Every Kubernetes rule and sentence is settled before it gets here.

mod build;
mod constraint;
mod fleet;
mod frame;
mod gpus;
mod outline;
mod why;

pub(crate) use build::*;
pub use constraint::*;
pub use fleet::*;
pub use frame::*;
pub use gpus::*;
pub use outline::*;
pub use why::*;
