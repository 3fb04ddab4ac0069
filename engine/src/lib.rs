//! Shows where Kubernetes puts pods under topology spread constraints, and why.

mod editing;
mod export;
mod manifest;
#[doc(hidden)]
pub mod playground;
mod simulation;
