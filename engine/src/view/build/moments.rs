//! The steps that tell a run in brief.

use std::collections::BTreeSet;
use std::ops::Range;

use super::frame::description_of;
use super::group_moves::group_moves;
use super::waits::waits;
use crate::controllers::ActionKind;
use crate::simulation::Run;

const OUTCOME: u32 = u32::MAX;
const MOST_MOMENTS: usize = 8;
const FEWEST_MOMENTS: usize = 4;
const MOST_FRAMES: usize = 48;

/// The key steps, each with a caption if the step's own headline would miss the point.
pub fn key_moments(run: &Run) -> Vec<(u32, Option<&'static str>)> {
    let ends_command =
        |step| run.commands.iter().any(|it| it.last_step == step && it.first_step < step);
    let caption = |step| match () {
        _ if step == run.placement_steps => Some("At the start"),
        _ if ends_command(step) => Some("The cluster is quiet"),
        _ => None,
    };
    key_steps(run).into_iter().map(|step| (step, caption(step))).collect()
}

/// The state before the commands, each command, the evictions after a long wait, and the outcome.
fn key_steps(run: &Run) -> Vec<u32> {
    let commands = run.commands.iter().filter(|command| !command.is_query);
    let mut steps: Vec<u32> = commands.clone().map(|command| command.first_step).collect();
    let autoscaling = autoscaling_steps(run);
    if steps.is_empty() && !autoscaling.is_empty() {
        return [&[0], &evenly(&autoscaling, MOST_MOMENTS - 2)[..], &[OUTCOME]].concat();
    }
    if steps.is_empty() {
        let placing: Vec<_> = stops(run, 1..run.placement_steps).chain([OUTCOME]).collect();
        return evenly(&placing, FEWEST_MOMENTS);
    }
    let is = |step: &u32, kinds: &[ActionKind]| {
        description_of(run, *step).is_some_and(|description| kinds.contains(&description.kind))
    };
    // Nodes that fail together are emptied one by one, so the last such step has them all.
    let after_waits = waits(run).into_iter().filter_map(|wait| {
        let later = wait.after_step + 1..=run.last_step();
        later.take_while(|step| is(step, &[ActionKind::Evict])).last()
    });
    let ends = commands.map(|command| command.last_step).filter(|step| *step < run.last_step());
    let mut lesser: Vec<_> = ends.collect();
    lesser.extend(after_waits);
    lesser.extend(autoscaling.into_iter().filter(|step| *step > run.placement_steps));
    if steps.len() + lesser.len() + 2 < FEWEST_MOMENTS {
        let kinds = [ActionKind::Ready, ActionKind::Evict];
        let middle: Vec<_> = (steps[0] + 1..run.last_step()).filter(|it| is(it, &kinds)).collect();
        lesser.extend(middle.get(middle.len() / 2));
    }
    lesser.sort();
    steps = evenly(&steps, MOST_MOMENTS - 2);
    steps.extend(evenly(&lesser, MOST_MOMENTS - 2 - steps.len()));
    steps.extend([run.placement_steps, OUTCOME]);
    steps.sort();
    steps.dedup();
    steps
}

/// Launches, removals and preemptions. Of several in a row, the last shows them all.
fn autoscaling_steps(run: &Run) -> Vec<u32> {
    let kind = |step| description_of(run, step).map(|description| description.kind);
    let is_key = |step: &u32| {
        matches!(kind(*step), Some(ActionKind::Launch | ActionKind::Remove | ActionKind::Preempt))
            && kind(step + 1) != kind(*step)
    };
    (1..run.last_step()).filter(is_key).collect()
}

/// Each step from `first`, or some of them if there are many, and the outcome.
pub fn animated_steps(run: &Run, first: u32) -> Vec<u32> {
    let first = if first > run.last_step() { 0 } else { first };
    let all: Vec<_> = stops(run, first..run.last_step() + 1).chain([OUTCOME]).collect();
    let mut steps = evenly(&all, MOST_FRAMES);
    steps.extend(key_steps(run).into_iter().filter(|step| *step >= first));
    steps.sort();
    steps.dedup();
    steps
}

/// Without the steps that leave a group half moved.
fn stops(run: &Run, steps: Range<u32>) -> impl Iterator<Item = u32> {
    let passed = group_moves(run).into_iter().flat_map(|own| *own.steps.start()..*own.steps.end());
    let passed: BTreeSet<_> = passed.collect();
    steps.filter(move |step| !passed.contains(step))
}

/// At most `most` of the steps, from the first to the last.
fn evenly(steps: &[u32], most: usize) -> Vec<u32> {
    if steps.len() <= most {
        return steps.to_vec();
    }
    (0..most).map(|index| steps[index * (steps.len() - 1) / (most - 1).max(1)]).collect()
}
