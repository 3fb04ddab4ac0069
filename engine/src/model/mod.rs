//! Kubernetes' nouns as small typed values.

mod admission;
mod affinity;
mod budget;
mod chance;
mod check_annotations;
mod code;
mod diagnostic;
mod diagnostics;
pub mod keys;
mod labels;
mod missing_storage;
pub mod names;
mod node;
mod objects;
mod pod;
mod pool;
mod price;
mod profile;
mod quantity;
mod replica_autoscaler;
mod requests;
mod resources;
mod selector;
mod span;
mod taint;
mod volume;
pub mod words;
mod workload;

pub use admission::*;
pub use affinity::*;
pub use budget::*;
pub use chance::*;
pub use check_annotations::CheckAnnotations;
pub use code::Code;
pub use diagnostic::*;
pub use diagnostics::Diagnostics;
pub use labels::*;
pub use missing_storage::MissingStorage;
pub use node::*;
pub use objects::*;
pub use pod::*;
pub use pool::Pool;
pub use price::Price;
pub use profile::*;
pub use quantity::*;
pub use replica_autoscaler::*;
pub use requests::*;
pub use resources::*;
pub use selector::*;
pub use span::*;
pub use taint::*;
pub use volume::*;
pub use workload::*;

/// A string that is cheap to clone.
pub type Text = smol_str::SmolStr;
