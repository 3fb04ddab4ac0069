//! A run as view data, as kubectl's output, as JSON and text, and as diagrams. All of it is pure.

mod charts;
pub mod diagram;
pub mod frame;
pub mod json;
pub mod kubectl;
pub mod markdown;
pub mod outline;
pub mod text;
pub mod view;
