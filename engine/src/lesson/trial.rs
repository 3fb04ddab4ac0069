//! Runs that are small enough to repeat over many seeds, and the steps that a page names in them.

use serde::{Deserialize, Deserializer};

use crate::kubectl;
use crate::simulation::{Run, Scenario};
use crate::stored::parse_scalar;

const MOST_NODES: usize = 200;
/// Node visits, as `Run::advance` counts them. It is enough for several hundred pods.
const MOST_WORK: usize = 1_000_000;

/// The error is for the user.
pub fn run(scenario: &Scenario, seed: u64) -> Result<Run, String> {
    if scenario.manifests.len() <= super::read::MOST_BYTES {
        let mut run = kubectl::start_run(Scenario { seed, ..scenario.clone() });
        if run.cluster().nodes.len() <= MOST_NODES && run.advance(MOST_WORK) {
            return Ok(run);
        }
    }
    Err(format!(
        "This scenario is too large for a lesson, which has room for {MOST_NODES} nodes, \
        a few hundred pods and {} kB of manifests.",
        super::read::MOST_BYTES >> 10
    ))
}

/// The scenario's own seed, then 1 to `count`.
pub fn seeds(scenario: &Scenario, count: u32) -> impl Iterator<Item = u64> {
    let own = scenario.seed;
    [own].into_iter().chain((1..=count.into()).filter(move |seed| *seed != own))
}

#[derive(Clone, Copy)]
pub enum PageStep {
    Step(u32),
    BeforeCommands,
    /// Just before it.
    LastCommand,
    End,
}

impl<'de> Deserialize<'de> for PageStep {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = "start, before commands, last command, end, or the number of a step";
        parse_scalar(deserializer, expected, |word| match word {
            "start" => Some(Self::Step(0)),
            "before commands" => Some(Self::BeforeCommands),
            "last command" => Some(Self::LastCommand),
            "end" => Some(Self::End),
            _ => word.parse().ok().map(Self::Step),
        })
    }
}

impl PageStep {
    pub fn step_in(self, run: &Run) -> u32 {
        match self {
            Self::Step(step) => step.min(run.last_step()),
            Self::BeforeCommands => run.placement_steps,
            Self::LastCommand => run.commands.last().map_or(0, |last| last.first_step - 1),
            Self::End => run.last_step(),
        }
    }
}
