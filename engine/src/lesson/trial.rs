//! Runs that are small enough to repeat over many seeds, and the moments in them.

use crate::kubectl;
use crate::simulation::{Run, Scenario};
use crate::stored::{Fields, Read};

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
pub enum Moment {
    Step(u32),
    BeforeCommands,
    /// Just before it.
    LastCommand,
    End,
}

impl Moment {
    pub fn read(fields: Fields, key: &str) -> Read<Option<Self>> {
        let what = "start, before commands, last command, end, or the number of a step";
        let Some(word) = fields.text(key)? else { return Ok(None) };
        Ok(Some(match word {
            "start" => Self::Step(0),
            "before commands" => Self::BeforeCommands,
            "last command" => Self::LastCommand,
            "end" => Self::End,
            _ => Self::Step(word.parse().map_err(|_| fields.must_be(key, what))?),
        }))
    }

    pub fn step_in(self, run: &Run) -> u32 {
        match self {
            Self::Step(step) => step.min(run.last_step()),
            Self::BeforeCommands => run.placement_steps,
            Self::LastCommand => run.commands.last().map_or(0, |last| last.first_step - 1),
            Self::End => run.last_step(),
        }
    }
}
