//! The engine as its users see it. One binary, because each takes seconds to link.
#![cfg(not(target_arch = "wasm32"))]

mod admission;
mod articles;
mod autoscaled_picture;
mod autoscalers;
mod charts;
mod cluster_autoscaler;
#[cfg(feature = "cli")]
mod command_line;
mod commands;
mod controllers;
mod diagrams;
mod dump_editing;
mod dump_line;
mod dumped_faults;
mod dumps;
mod editing;
mod editing_node_groups;
mod edits_keep_the_rest;
mod figures;
mod fragments;
mod frames;
mod gangs;
mod groups;
mod karpenter;
mod kubectl;
mod kueue;
mod kueue_groups;
mod limits;
mod mutations;
mod operators;
mod outcome;
mod preemption;
mod recordings;
mod repairs;
mod replica_autoscalers;
#[cfg(feature = "cli")]
mod reported;
mod skipped;
mod support;
mod timeline;
mod validation;
mod volumes;
