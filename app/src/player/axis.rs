//! Where each step lies between the start of the timeline and the outcome.

use skewlab::playground::{Timeline, Wait};

/// The waits together add at most this many times the room of the steps.
const MOST_WAIT_ROOM: f64 = 2.0;

/// A step has one unit of room, and a wait adds more.
#[derive(Clone, Default, PartialEq)]
pub struct Axis {
    last_step: u32,
    /// Each with the room that it and those before it add.
    waits: Vec<(Wait, f64)>,
}

/// How many steps a wait is worth. The logarithm keeps an hour within a few times a minute.
pub fn weight(wait: Wait) -> f64 {
    1.0 + (wait.duration_ms() as f64 / Wait::THRESHOLD_MS as f64).ln()
}

impl Axis {
    pub fn of(timeline: &Timeline) -> Self {
        let steps = f64::from(timeline.steps + 1);
        let total: f64 = timeline.waits.iter().copied().map(weight).sum();
        // In proportion to the steps, so that a band holds its name however many there are.
        let room_per_weight = (steps / 3.0).min(steps * MOST_WAIT_ROOM / total);
        let waits = timeline.waits.iter().scan(0.0, |added, &wait| {
            *added += weight(wait) * room_per_weight;
            Some((wait, *added))
        });
        Self { last_step: timeline.steps, waits: waits.collect() }
    }

    pub fn waits(self) -> impl Iterator<Item = Wait> {
        self.waits.into_iter().map(|(wait, _)| wait)
    }

    pub fn wait_after(&self, step: u32) -> Option<Wait> {
        let index = self.waits.binary_search_by_key(&step, |(wait, _)| wait.after_step).ok()?;
        Some(self.waits[index].0)
    }

    /// From 0 at the start to 1 at the outcome.
    pub fn share(&self, step: u32) -> f64 {
        (self.room_before(step) / self.room_before(self.last_step + 1)).min(1.0)
    }

    pub fn nearest_step(&self, share: f64) -> u32 {
        let is_nearer_than_next =
            |step: &u32| share < f64::midpoint(self.share(*step), self.share(step + 1));
        (0..=self.last_step).find(is_nearer_than_next).unwrap_or(self.last_step + 1)
    }

    fn room_before(&self, step: u32) -> f64 {
        let earlier = self.waits.partition_point(|(wait, _)| wait.after_step < step);
        f64::from(step) + self.waits[..earlier].last().map_or(0.0, |(_, added)| *added)
    }
}
