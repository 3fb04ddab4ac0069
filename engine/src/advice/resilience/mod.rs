//! What a placement withstands.

pub mod capacity;
mod ending;
mod job_capacity;
pub mod odds;
pub mod outage;
pub mod outage_simulation;
pub mod skew_cost;
pub mod summary;
pub mod survival;
mod survival_row;
pub mod view;
pub mod zone_cost;

use crate::simulation::Run;
use view::ResilienceSection;

/// A question that takes many simulations to answer. Every call takes the same finished run.
pub trait Analysis {
    /// Does about `work` node visits. Returns true once there is no more to do.
    fn advance(&mut self, run: &Run, work: usize) -> bool;

    /// How many of its simulations are done, and how many there are.
    fn progress(&self) -> [u32; 2];

    /// What it has found so far.
    fn sections(&self, run: &Run) -> Vec<ResilienceSection>;
}

/// Gives `work` to a re-run. Returns true once that is over.
fn advance_rerun(rerun: &mut Run, work: &mut usize) -> bool {
    let tick = crate::simulation::Fork::cost_of_tick(rerun.cluster());
    while *work > 0 {
        *work = work.saturating_sub(tick);
        if rerun.advance(0) {
            return true;
        }
    }
    false
}
