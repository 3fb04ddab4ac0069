//! A run as text, JSON and Markdown, and the choice among all formats.

mod export;
pub mod json;
pub mod markdown;
pub mod text;

pub use export::{DiagramGrouping, ExportFormat, export};
