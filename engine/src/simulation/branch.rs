//! Tries commands on a copy of a finished run's cluster, without running the scenario again.

use super::run::PAUSE_MS;
use super::{Run, command};
use crate::cluster::Cluster;
use crate::controllers::ControlPlane;

/// Ends as the scenario would with the same commands added to it.
pub struct Branch {
    pub plane: ControlPlane,
    /// Why the last command could not finish.
    pub stuck: Option<String>,
}

impl Branch {
    pub fn of(run: &Run) -> Self {
        Self { plane: run.plane.fork(), stuck: None }
    }

    /// What copying this cluster costs, in node visits.
    pub fn cost_of_copy(cluster: &Cluster) -> usize {
        20 * cluster.nodes.len() + 4 * cluster.pods.len() + 1000
    }

    /// What one `tick` may cost, in node visits.
    pub fn cost_of_tick(cluster: &Cluster) -> usize {
        cluster.nodes.len() + 200
    }

    /// The cluster must be quiet.
    pub fn begin(&mut self, text: &str) {
        self.plane.set_clock(self.plane.cluster.now + PAUSE_MS);
        let action = command::resolve(text, &self.plane.cluster);
        match action.and_then(|action| command::perform(action, &mut self.plane)) {
            Ok(story) => {
                self.stuck = None;
                self.plane.tell(story);
            }
            Err(problem) => self.stuck = Some(problem.message),
        }
    }

    /// Does the next thing. Returns false once the cluster is quiet.
    pub fn tick(&mut self) -> bool {
        let is_busy = self.plane.tick();
        if !is_busy {
            self.stuck = self.plane.conclude().or(self.stuck.take());
        }
        is_busy
    }
}
