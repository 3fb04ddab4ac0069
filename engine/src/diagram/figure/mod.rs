//! Figures for documents: the picture of a step, a storyboard of a run, and the run as an animation.

mod animation;
mod canvas;
mod columns;
mod gpus;
mod legend;
mod picture;
mod snapshot;
mod storyboard;
mod tiles;

use serde::{Deserialize, Serialize};

pub use animation::animation;
pub use canvas::by_colour_scheme;
pub use picture::picture;
pub use snapshot::{BoxName, Snapshot};
pub use storyboard::{storyboard_mermaid, storyboard_svg};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum FigureTheme {
    #[default]
    Light,
    Dark,
    /// Follows the reader's colour scheme
    System,
}

/// How a node is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum FigureDetail {
    /// The richest level at which the figure is at most 440 px tall
    #[default]
    Fit,
    /// Its name, its numbered pods, and the GPUs or CPU that the scenario uses
    #[cfg_attr(feature = "cli", value(alias = "simple"))]
    Cards,
    /// Its name and small pods
    Compact,
    /// A dot for each pod
    Dots,
    /// A square that is darker the more pods it has
    Heat,
}
