//! The way to the engine, which runs in a Web Worker.

mod client;
mod follow;

pub use client::{Engine, Failure};
pub use follow::{Superseded, follow};
