//! The state at any point of a run, rebuilt from its events.

use super::Run;
use crate::cluster::Cluster;
use crate::scheduler::Scheduler;

/// Going forward is cheap, and keeps the scheduler's counts.
#[derive(Default)]
pub struct Replay {
    pub cluster: Cluster,
    pub scheduler: Scheduler,
    position: usize,
}

impl Replay {
    pub fn at_step(run: &Run, step: u32) -> Self {
        let mut replay = Self::default();
        replay.seek(run, run.events_through(step));
        replay
    }

    /// Moves to the state after the run's first `events` events.
    pub fn seek(&mut self, run: &Run, events: usize) {
        let mut checkpoints = run.checkpoints.borrow_mut();
        let checkpoint = checkpoints.iter().rfind(|(position, _)| *position <= events);
        let is_far =
            events < self.position || events - self.position > self.cluster.pods.len() + 1000;
        match checkpoint {
            Some((position, cluster))
                if is_far && (events < self.position || *position > self.position) =>
            {
                *self = Self {
                    cluster: cluster.clone(),
                    scheduler: Scheduler::default(),
                    position: *position,
                };
            }
            None if events < self.position => *self = Self::default(),
            _ => {}
        }
        self.cluster.pods.reserve(run.cluster().pods.len() - self.cluster.pods.len());
        for event in run.events().after(self.position).take(events - self.position) {
            self.cluster.apply(event, &mut |change| self.scheduler.notice(change));
            self.position += 1;
            if self.position > checkpoints.last().map_or(0, |(at, _)| *at) + self.spacing() {
                checkpoints.push((self.position, self.cluster.clone()));
            }
        }
    }

    /// The events between checkpoints, so that replaying from one costs about as much as copying it.
    fn spacing(&self) -> usize {
        2 * (self.cluster.pods.len() + self.cluster.nodes.len()) + 32
    }
}
