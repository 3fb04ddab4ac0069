//! The scenario as it ends on other seeds. Each is run once, for all workloads.

use crate::advice::fixes::Trial;
use crate::cluster::PodOrigin;
use crate::kubectl;
use crate::simulation::{Fork, Run, Scenario};

/// With the scenario's own. A rollout that sticks one time in four is missed once in 300.
pub const COUNT: usize = 20;
/// In node visits. A larger scenario keeps its placement, and only what follows gets the other seed.
const LARGEST_RERUN: usize = 10_000_000;

#[derive(Default)]
pub struct OtherSeeds {
    reruns: Vec<Run>,
}

/// The scenario's own seed is number 0.
pub fn nth(run: &Run, number: usize) -> u64 {
    run.scenario.seed.wrapping_add(number as u64)
}

fn is_rerun(run: &Run) -> bool {
    Trial::cost(run) <= LARGEST_RERUN
}

/// Whether the scenario, given another seed, ends as `OtherSeeds::fork` does.
pub fn can_replay(run: &Run) -> bool {
    let is_untouched = || {
        let mut pods = run.cluster().pods.iter();
        pods.all(|(_, pod)| pod.facts.origin == PodOrigin::Input && pod.status.attempts == 0)
    };
    is_rerun(run) || is_untouched()
}

impl OtherSeeds {
    /// Does the next thing and returns its cost, or `None` once that seed can be forked. Numbers
    /// start at 1 and are asked for in order.
    pub fn prepare(&mut self, run: &Run, number: usize) -> Option<usize> {
        if !is_rerun(run) {
            return None;
        }
        let Some(rerun) = self.reruns.get_mut(number - 1) else {
            let scenario = Scenario { seed: nth(run, number), ..run.whole_scenario() };
            self.reruns.push(kubectl::start_run(scenario));
            return Some(Trial::cost_of_reading(run));
        };
        (!rerun.advance(0)).then(|| Fork::cost_of_tick(run.cluster()))
    }

    pub fn fork(&self, run: &Run, number: usize) -> Fork {
        match self.reruns.get(number - 1) {
            Some(rerun) => Fork::of(rerun),
            None => Fork::of(run).with_seed(nth(run, number)),
        }
    }
}
