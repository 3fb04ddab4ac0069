//! Advice as `skewlab check` prints it and as the page gets it.
#![cfg(all(feature = "cli", not(target_arch = "wasm32")))]

mod command_line;
mod diagnosis;
mod edits;
mod endings;
mod expectations;
mod groups;
mod karpenter;
mod limits;
mod lints;
mod max_replicas;
mod node_groups;
mod pipeline;
mod properties;
mod resilience;
mod rollouts;
mod support;
mod survival;
mod waiting_jobs;
