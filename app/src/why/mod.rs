//! What happens in this step, or to this pod, and why: first in a sentence, then with its working.

mod constraints;
mod filter;
mod headline;
mod pass_mark;
mod scores;
mod table;
mod working;

pub use headline::Headline;
pub use working::WorkingPanel;
