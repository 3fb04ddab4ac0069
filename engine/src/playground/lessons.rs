//! Lessons, their checks and their challenges.

use serde::{Deserialize, Serialize};

use crate::simulation::Run;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {}

#[derive(Default)]
pub(super) struct Desk {}

impl Desk {
    /// `shown` is the last run that could be simulated.
    pub(super) fn answer(&mut self, _shown: Option<&Run>, question: Question) -> Answer {
        match question {}
    }
}
