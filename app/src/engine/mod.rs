//! The way to the engine, which runs in a Web Worker.

mod client;
mod follow;
mod wire;
mod worker;

pub use client::{Engine, EngineError};
pub use follow::{Superseded, follow};
pub use worker::serve;
