//! Scenarios, commands and the run loop, with the state at any step.

mod fork;
mod input;
mod interpreter;
#[cfg(test)]
mod karpenter_properties;
pub mod needs;
#[cfg(test)]
mod node_group_properties;
pub mod presets;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod queue_properties;
mod replay;
mod run;
mod scenario;
mod shared_text;

pub use fork::Fork;
pub use input::Input;
pub use input::options_of;
pub use interpreter::{CommandContext, CommandError, Interpreter, PreparedCommand, Update};
pub use replay::Replay;
pub use run::{CommandRun, Ending, Run};
pub use scenario::*;
pub use shared_text::SharedText;
